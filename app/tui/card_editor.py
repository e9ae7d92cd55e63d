"""Editing a card inside Rung, above a preview or the faults of what has been typed."""

from pathlib import Path

from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.widgets import TextArea

from rung.app.common.safe_text import printable
from rung.app.render.lines import Lines, paragraph, stacked
from rung.app.render.palette import Palette
from rung.app.study.managing import CardEdit
from rung.app.tui.base import RungScreen
from rung.app.tui.keybar import KeyBar
from rung.app.tui.keys import settable
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.views.card_text import sides_lines
from rung.content.parsing.course_files import path_of


class CardEditor(RungScreen):
    """A card as it is written in its file."""

    CSS = """
    CardEditor > TextArea, CardEditor > TextArea:focus {
        height: 3fr;
        padding: 0;
        border: round $primary;
        scrollbar-size: 1 1;
    }
    CardEditor > Pane { height: 2fr; }
    """
    LARGEST_PICTURE = "small"
    BINDINGS = [settable("submit", "save", "Save"), Binding("escape", "leave", "Cancel")]

    def __init__(self, edit: CardEdit) -> None:
        super().__init__()
        self._edit = edit
        self._as_opened = printable(edit.text).rstrip("\n")
        self._area = TextArea(self._as_opened, show_line_numbers=True)
        self._area.cursor_blink = False
        self._area.border_title = Content(printable(f"{edit.place.course}: {edit.place.file}"))
        self._warned = False

    def source(self) -> tuple[Path, str]:
        place = self._edit.place
        return path_of(self.rung.collection.course(place.course).location), place.file

    def compose(self) -> ComposeResult:
        yield self._area
        yield Pane(Page(self._draw_preview))
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._area)
        self._area.move_cursor((1, 0))

    def on_text_area_changed(self) -> None:
        self._warned = False
        self.redraw_pages()

    def action_save(self) -> None:
        if self._area.text != self._as_opened:
            self.rung.tell(self._edit.save(self._area.text))
        self.app.pop_screen()

    def may_close(self, again: str) -> bool:
        if self._area.text == self._as_opened or self._warned:
            return True
        self._warned = True
        self.rung.tell(f"Your changes are not saved. {again} again discards them.")
        return False

    def action_leave(self) -> None:
        if self.may_close("Esc"):
            self.app.pop_screen()

    def _draw_preview(self, width: int, palette: Palette) -> Lines:
        document = self._edit.read(self._area.text)
        style = palette.warning if document.cards else palette.bad
        problems = [
            line
            for problem in document.problems
            for line in paragraph(f"Line {problem.line}: {problem.message}", width, style)
        ]
        return stacked(problems, *(sides_lines(c, width, palette) for c in document.cards[:1]))
