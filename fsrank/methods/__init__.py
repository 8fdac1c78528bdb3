"""Selectors and classifiers, and the forest that several of them use."""
