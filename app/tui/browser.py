"""The browser: search as you type, a preview with history, and managing cards."""

from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import Input

from rung.app.collection.collection import decode_card
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.app.render.lines import Lines, indented, paragraph
from rung.app.render.palette import Palette
from rung.app.study.browsing import Search
from rung.app.study.journal import Journal, describe_undo
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.editor_key import CardFiles
from rung.app.tui.keybar import KeyBar
from rung.app.tui.links import LinkingScreen
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane
from rung.app.views.card_text import card_lines, row_line
from rung.content.parsing.course_files import path_of
from rung.db.cards import StoredCard
from rung.scheduler.events import EventKind


class BrowserScreen(LinkingScreen):
    """A search box, the cards that match, and the chosen card with its history."""

    CSS = """
    BrowserScreen > AnswerBox { margin: 0 1; max-width: 100%; }
    BrowserScreen > #cards { padding: 0 1; border-bottom: solid $panel; }
    """
    LARGEST_PICTURE = "small"
    BINDINGS = [
        Binding("down", "move(1)", "Choose", key_display="↑↓"),
        Binding("up", "move(-1)", show=False),
        Binding("ctrl+t,ctrl+p", "practise", "Practise these"),
        Binding("ctrl+s", "suspend", "Suspend"),
        Binding("ctrl+l", "change('SKIP')", "Bury"),
        Binding("ctrl+r", "change('RESET')", "Reset"),
        Binding("ctrl+b,ctrl+g", "undo", "Undo"),
        Binding("f4", "edit", "Edit"),
        # Not settable here, or the keys from the settings would take ^R from Reset.
        Binding("p,f8", "play", "Play"),
        Binding("escape", "leave", "Close"),
    ]

    def __init__(self, query: str = "") -> None:
        super().__init__()
        self._box = AnswerBox("Search: words, course:, lesson:, tag:, kind:, is:", text=query)
        self._list = Page(self._draw_list, id="cards")
        self._search: Search | None = None
        self._found: list[int] = []
        self._cursor = self._top = 0
        self._complaint = ""
        self._card_files = CardFiles(self)

    @property
    def _rows(self) -> int:
        return max(3, (self.size.height - 6) * 2 // 5)

    @property
    def _card(self) -> StoredCard | None:
        if not self._found:
            return None
        return self.rung.collection.card_numbered(self._found[self._cursor])

    def source(self) -> tuple[Path, str]:
        return (path_of(card.location), card.file) if (card := self._card) else super().source()

    def visible_texts(self) -> list[str]:
        card = decode_card(stored.body) if (stored := self._card) else None
        return [card.prompt, card.answer or ""] if card else []

    def compose(self) -> ComposeResult:
        yield self._box
        yield self._list
        yield Pane(Page(self._draw_card))
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._box.field)

    def on_screen_resume(self) -> None:
        self._search = Search(self.rung.collection)
        self._find(keep_place=True)

    def on_resize(self) -> None:
        self.action_move(0)

    def on_input_changed(self, event: Input.Changed) -> None:
        self._find(keep_place=False)

    def on_click(self, event: events.Click) -> None:
        row = event.screen_y - self._list.region.y
        if 0 <= row < self._rows:
            self.action_move(self._top + row - self._cursor)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        if self._list.region.contains_point(event.screen_offset):
            self.action_move(1)

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        if self._list.region.contains_point(event.screen_offset):
            self.action_move(-1)

    def key_label(self, action: str, description: str) -> str:
        card = self._card if action == "suspend" else None
        return "Resume" if card and card.schedule.suspended else description

    def action_move(self, step: int) -> None:
        self._cursor = max(0, min(self._cursor + step, len(self._found) - 1))
        self._top = max(min(self._top, self._cursor), self._cursor - self._rows + 1)
        self.leave_sounds()
        self.redraw_pages()
        self.refresh_bindings()

    def action_suspend(self) -> None:
        if card := self._card:
            self.action_change("RESUME" if card.schedule.suspended else "SUSPEND")

    def action_change(self, kind: str) -> None:
        if card := self._card:
            Journal(self.rung.collection).manage(card.number, EventKind[kind])
            self.action_move(0)

    def action_undo(self) -> None:
        collection = self.rung.collection
        self.rung.tell(describe_undo(collection, Journal(collection).undo()))
        self.action_move(0)

    def action_practise(self) -> None:
        self.rung.review(self._box.typed, ahead=True)

    def action_edit(self) -> None:
        if card := self._card:
            self._card_files.edit(card)

    def action_take_in_edits(self) -> None:
        self.rung.collection.refresh()
        self.on_screen_resume()

    def _find(self, keep_place: bool) -> None:
        if self._search is None:
            return
        try:
            self._found, self._complaint = self._search.find(self._box.typed), ""
        except RungError as error:
            self._found, self._complaint = [], str(error)
        self._box.border_subtitle = counted(len(self._found), "card")
        self.action_move(0 if keep_place else -self._cursor)

    def _draw_list(self, width: int, palette: Palette) -> Lines:
        collection, lines = self.rung.collection, []
        in_view = self._found[self._top : self._top + self._rows]
        for position, number in enumerate(in_view, self._top):
            stored = collection.card_numbered(number)
            line = row_line(stored, collection.today, width - 2, palette) if stored else Text()
            if position == self._cursor:
                line.stylize_before(f"bold {palette.accent}")
            pointer = Text("› " if position == self._cursor else "  ", palette.accent)
            lines += indented([line], pointer)
        lines = lines or paragraph(self._complaint or "No cards match.", width, palette.muted)
        return (lines + [Text()] * self._rows)[: self._rows]

    def _draw_card(self, width: int, palette: Palette) -> Lines:
        card = self._card
        return card_lines(self.rung.collection, card, width, palette) if card else []
