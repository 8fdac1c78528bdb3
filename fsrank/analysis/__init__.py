"""The automatic classifier, the whole analysis and the model file."""
