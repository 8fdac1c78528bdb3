"""Sample sheets, and how they join a table."""
