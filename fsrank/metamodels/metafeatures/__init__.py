"""Metafeatures."""
