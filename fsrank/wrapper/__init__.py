"""Key features: Boruta's candidates, cut down by a wrapper."""
