"""Transforming, imputing and scaling, learned from training samples alone."""
