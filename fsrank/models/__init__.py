"""The models that fsrank fits, their file, and prediction."""
