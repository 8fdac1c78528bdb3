"""Methods for an outcome that is a number, or a time with an event."""
