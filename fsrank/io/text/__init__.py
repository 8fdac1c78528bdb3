"""Delimited text, from bytes to cells and numbers."""
