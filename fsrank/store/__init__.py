"""The DuckDB repository."""
