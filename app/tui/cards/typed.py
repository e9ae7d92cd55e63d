"""Cards answered by typing in a box."""

from textual.binding import Binding

from rung.app.questions.inputs import TextInput
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, OVERRIDE, CardView, Field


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
        box = AnswerBox(wanted.instruction, wanted.unit, wanted.multiline, response)
        return Field(box, box.field, lambda: box.typed)

    def available(self, action: str) -> bool:
        other_key = "commit_line" if self.wanted.multiline else "commit_lines"
        return action != other_key and super().available(action)

    action_commit_line = action_commit_lines = CardView.action_commit
