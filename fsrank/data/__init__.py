"""A dataset, the roles of its columns, its outcome, and the problem that they pose."""
