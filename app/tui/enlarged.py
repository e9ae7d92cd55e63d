"""One picture at a time, as large as the terminal allows."""

from collections.abc import Sequence

from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.common.errors import RungError
from rung.app.render.lines import Lines, indented, paragraph
from rung.app.render.palette import Palette
from rung.app.render.pictures.reading import Source
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.keys import settable
from rung.app.tui.page import Page


class EnlargedScreen(RungScreen):
    """A screen that a picture fills. It does not name the picture, which could be the answer."""

    CSS = "EnlargedScreen { align-vertical: middle; overflow: hidden; }"
    BINDINGS = [
        Binding("right", "turn(1)", "Other pictures", key_display="←→"),
        Binding("left", "turn(-1)", show=False),
        Binding("escape", "app.pop_screen", "Close"),
        settable("enlarge", "app.pop_screen", "Close"),
        Binding("q,enter,space", "app.pop_screen", show=False),
    ]

    def __init__(self, pictures: Sequence[Source], position: int = 0) -> None:
        super().__init__()
        self._pictures, self._position = pictures, position
        self._page = Page(self._draw)

    def compose(self) -> ComposeResult:
        yield self._page
        yield KeyBar()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return action != "turn" or len(self._pictures) > 1

    def action_turn(self, step: int) -> None:
        self._position = (self._position + step) % len(self._pictures)
        self._page.redraw()

    def _draw(self, width: int, palette: Palette) -> Lines:
        picture = self._pictures[self._position]
        try:
            lines = self.rung.open_gallery().draw(self._page, picture, width, "whole")
        except RungError as error:
            return paragraph(f"This picture cannot be shown: {error}.", width, palette.warning)
        return indented(lines, " " * ((width - lines[0].cell_len) // 2))
