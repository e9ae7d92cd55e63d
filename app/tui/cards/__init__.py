"""A widget for each type of input that a question can ask for."""
