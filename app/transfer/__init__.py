"""Cards and progress coming in and going out: import, export, sync and shared courses."""
