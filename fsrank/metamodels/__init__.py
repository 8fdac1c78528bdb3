"""Rank the pairs for a dataset from what other datasets showed."""
