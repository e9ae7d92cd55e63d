"""Pictures on the screen. None of this is loaded until one is wanted."""
