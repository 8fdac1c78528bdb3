"""Migrations, views, the store's statements and saved queries."""
