"""Reading and writing Rung's own course files."""
