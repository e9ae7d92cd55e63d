"""A container that has nothing of its own to show."""

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


class Backdrop(Widget):
    """A borderless container that renders one blank row and repeats it.

    Textual would otherwise render every blank row anew at each layout.
    """

    def render_lines(self, crop: Region) -> list[Strip]:
        first_row = super().render_lines(Region(crop.x, crop.y, crop.width, 1))
        return first_row * crop.height
