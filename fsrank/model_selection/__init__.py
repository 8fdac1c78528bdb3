"""Splitters, the cross-validation, protocols, metrics and intervals."""
