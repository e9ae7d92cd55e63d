"""The notes of Obsidian's spaced-repetition plugin."""
