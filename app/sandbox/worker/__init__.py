"""What runs inside worker processes. Nothing here decides a verdict."""
