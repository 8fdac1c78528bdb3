"""The public functions, one a module."""
