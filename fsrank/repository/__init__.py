"""A lab's DuckDB repository, and the jobs that fill it."""
