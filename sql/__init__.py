"""Migrations, views and saved queries."""
