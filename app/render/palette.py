"""Styles by meaning. Nothing relies on colour alone, so NO_COLOR loses no information."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from rich.text import Text

from rung.content.model.links import Link

PictureSize = Literal["small", "usual"]
# Gives the lines of a course's picture, or of a plot's bytes, within a width. It gives none if it
# has no course to look in, and raises RungError for a picture that cannot be shown.
DrawPicture = Callable[[Link | bytes, int, PictureSize], list[Text]]


class Palette(NamedTuple):
    """The style for each meaning, on one sort of background."""

    accent: str
    muted: str
    code: str
    maths: str
    good: str
    bad: str
    warning: str
    syntax_theme: str
    # No box drawing or bullets, which a screen reader would spell out.
    plain: bool = False
    # Without this, a picture is shown as its description.
    draw_picture: DrawPicture | None = None

    @property
    def without_pictures(self) -> "Palette":
        return self._replace(draw_picture=None)

    @property
    def blank(self) -> str:
        return f"bold underline {self.warning}"


DARK = Palette(
    "#7cb7ff", "#8b95a7", "#e5c07b", "#9fdfe0", "#7fd88f", "#ff8585", "#ffc66d", "github-dark"
)
LIGHT = Palette(
    "#0b5cc4", "#626b7a", "#8a4b00", "#00696f", "#15722c", "#c0212b", "#9a5b00", "friendly"
)
# The terminal's own colours, for output whose background is unknown.
TERMINAL = Palette("blue", "dim", "cyan", "cyan", "green", "red", "yellow", "ansi_dark")
PLAIN = TERMINAL._replace(plain=True)
