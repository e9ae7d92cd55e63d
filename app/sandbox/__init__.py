"""Runs code apart and confined. It knows nothing of cards."""
