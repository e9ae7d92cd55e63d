"""Cards answered by typing in a box."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.questions.inputs import TextInput
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, OVERRIDE, CardView, Field


def _box(wanted: TextInput, response: str = "") -> AnswerBox:
    return AnswerBox(wanted.instruction, wanted.unit, wanted.multiline, response)


class TypedView(CardView[TextInput]):
    """A card with a box. Enter checks one line; with several, it starts the next."""

    BINDINGS = [
        Binding("enter", "commit_line", "Check"),
        Binding("ctrl+s", "commit_lines", "Check"),
        NEXT,
        OVERRIDE,
        HINT,
        GIVE_UP,
        CONFIDENCE,
    ]

    @classmethod
    def field(cls, wanted: TextInput, response: str) -> Field:
        box = _box(wanted, response)
        return Field(box, box.field, lambda: box.typed)

    def compose_input(self) -> ComposeResult:
        self.box = _box(self.wanted)
        yield self.box

    def keyboard_target(self) -> Widget:
        return self.box.field if self.answering.is_open else self

    def available(self, action: str) -> bool:
        other_key = "commit_line" if self.wanted.multiline else "commit_lines"
        return action != other_key and super().available(action)

    def close_input(self) -> None:
        self.box.display = False

    def action_commit_line(self) -> None:
        self.answering.submit(self.box.typed)
        self.show_step()

    action_commit_lines = action_commit_line
