"""A scrolling column of readable width."""

from itertools import takewhile
from typing import TYPE_CHECKING

from textual.containers import VerticalScroll
from textual.widget import Widget

from rung.app.tui.backdrop import Backdrop

if TYPE_CHECKING:
    from textual.widgets import TextArea


class Pane(VerticalScroll, Backdrop, can_focus=False, inherit_bindings=False):
    """A centred column that scrolls.

    It never has the focus: the screen sends it the scrolling keys, wherever the cursor is.
    """

    DEFAULT_CSS = """
    Pane {
        padding: 0 0 0 2;
        align-horizontal: center;
        scrollbar-size-vertical: 1;
        scrollbar-gutter: stable;
        & > * { max-width: 97; padding-right: 1; }
    }
    """

    def scroll_by(self, lines: int = 0, pages: int = 0) -> None:
        self.scroll_relative(
            y=lines + pages * max(1, self.size.height - 2), animate=False, immediate=True
        )

    def on_text_area_selection_changed(self, event: "TextArea.SelectionChanged") -> None:
        """An editor grows as it is typed in, and would take its cursor out of sight."""
        editor = event.text_area

        def follow() -> None:
            if editor.has_focus:
                row = editor.cursor_screen_offset.y - editor.region.y
                self.reveal(self.row_of(editor) + row, 2)

        self.call_after_refresh(follow)

    def row_of(self, widget: Widget) -> int:
        """Where a widget's outer edge is in the scrolled text, whether in view or not."""
        holders = takewhile(lambda node: node is not self, widget.ancestors_with_self)
        rows = (w.virtual_region.y + w.gutter.top for w in holders if isinstance(w, Widget))
        return sum(rows) - widget.gutter.top

    def reveal(self, top: int, rows: int) -> None:
        """Scroll as little as shows these rows, or their start if they do not fit."""
        lowest = min(top, top + rows - self.size.height)
        self.scroll_to(y=min(max(self.scroll_y, lowest), top), animate=False, immediate=True)
