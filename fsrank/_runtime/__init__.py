"""Threads, compiling, vector lanes, plain arithmetic and atomic files."""
