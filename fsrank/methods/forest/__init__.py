"""The compiled random forest: arrays in, arrays out."""
