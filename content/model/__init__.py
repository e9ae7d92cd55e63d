"""Cards, lessons and their problems, as typed data."""
