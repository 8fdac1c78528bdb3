"""Folds, protocols, metrics and nested estimates."""
