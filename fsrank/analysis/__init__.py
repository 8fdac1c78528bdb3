"""One module for each question that a study raises."""
