"""The Textual interface, a module per screen."""

import os

# Textual waits for its next frame before each layout, and at its default of 60 a second that
# is felt. It reads this variable once, when it is imported.
os.environ.setdefault("TEXTUAL_FPS", "250")
