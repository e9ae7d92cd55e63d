"""A container that has nothing of its own to show."""

from textual.geometry import Region
from textual.strip import Strip
from textual.widget import Widget


class Backdrop(Widget):
    """For one without a border. Textual would render each of its blank rows anew, every layout."""

    def render_lines(self, crop: Region) -> list[Strip]:
        first_row = super().render_lines(Region(crop.x, crop.y, crop.width, 1))
        return first_row * crop.height
