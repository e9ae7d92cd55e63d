"""Jotting down a card without leaving Rung."""

from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widgets import TextArea

from rung.app.collection.courses import add_quick_card
from rung.app.render.markdown import render_markdown
from rung.app.tui.base import RungScreen
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.keybar import KeyBar
from rung.app.tui.page import Page
from rung.app.tui.pane import Pane

_ABOUT = """## Add a card

It goes into your own course, *My cards*. Markdown and `$maths$` work, and `{{c1::this}}` in the
question makes a blank to fill."""


class AddCardScreen(RungScreen):
    """A screen with two boxes, for the question and the answer of a new card."""

    CSS = "AddCardScreen Pane > Page { padding-top: 1; }"
    BINDINGS = [
        Binding("ctrl+s", "save", "Save"),
        Binding("tab,shift+tab", "app.focus_next", "Other box"),
        Binding("escape", "leave", "Close"),
    ]

    _warned = False

    def compose(self) -> ComposeResult:
        self._boxes = [AnswerBox(title, multiline=True) for title in ("Question", "Answer")]
        yield Pane(Page(partial(render_markdown, _ABOUT)), *self._boxes)
        yield KeyBar()

    def on_mount(self) -> None:
        self.set_focus(self._boxes[0].field)

    def action_save(self) -> None:
        add_quick_card(self.rung.collection, *(box.typed for box in self._boxes))
        for field in self.query(TextArea):
            field.clear()
        self.set_focus(self._boxes[0].field)
        self._warned = False
        self.rung.tell("Saved. It is among your new cards.")

    def action_leave(self) -> None:
        if any(box.typed.strip() for box in self._boxes) and not self._warned:
            self._warned = True
            self.rung.tell("This card is not saved. Esc again discards it.")
        else:
            self.app.pop_screen()
