"""Cards answered by picking from a list."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.questions.inputs import ChoicesInput
from rung.app.questions.verdict import Verdict
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, OVERRIDE, CardView, Field
from rung.app.tui.options import Options


def _options(wanted: ChoicesInput, response: str = "") -> Options:
    return Options(wanted.entries, wanted.multiple, wanted.instruction, wanted.picked(response))


class ChoiceView(CardView[ChoicesInput]):
    """A card with a list, which afterwards marks what was picked and what was right."""

    BINDINGS = [Binding("enter", "commit", "Check"), NEXT, OVERRIDE, HINT, GIVE_UP, CONFIDENCE]

    @classmethod
    def field(cls, wanted: ChoicesInput, response: str) -> Field:
        options = _options(wanted, response)
        return Field(options, options, lambda: wanted.response_for(options.picked))

    def compose_input(self) -> ComposeResult:
        self.options = _options(self.wanted)
        yield self.options

    def keyboard_target(self) -> Widget:
        return self.options if self.answering.is_open else self

    def as_shown(self, verdict: Verdict) -> Verdict:
        return verdict._replace(details=())

    def close_input(self) -> None:
        if not self.answering.given:
            self.options.picked = set()
        self.options.mark(self.wanted.picked(self.question.right_response()))

    def action_commit(self) -> None:
        self.answering.submit(self.wanted.response_for(self.options.picked))
        self.show_step()
