"""A screen of text to read and close."""

from textual.app import ComposeResult
from textual.binding import Binding

from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.page import Draw, Page
from rung.app.tui.pane import Pane


class ReaderScreen(RungScreen):
    """A screen with one scrolling page, such as the help."""

    SCOPED_CSS = False
    DEFAULT_CSS = "ReaderScreen Pane > Page { padding: 1 1 1 0; }"
    BINDINGS = [
        Binding("escape", "leave", "Close"),
        Binding("q,enter", "leave", show=False),
        Binding("space", "scroll_pane(0, 1)", "More"),
    ]

    def __init__(self, draw: Draw) -> None:
        super().__init__()
        self._draw = draw

    def compose(self) -> ComposeResult:
        yield Pane(Page(self._draw))
        yield KeyBar()
