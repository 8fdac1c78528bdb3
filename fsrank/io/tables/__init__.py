"""A table's layout, and the roles of its rows and columns."""
