"""Cards answered by picking from a list."""

from textual.binding import Binding

from rung.app.questions.inputs import ChoicesInput
from rung.app.questions.verdict import Verdict
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, OVERRIDE, CardView, Field
from rung.app.tui.options import Options


class ChoiceView(CardView[ChoicesInput]):
    """A card with a list, which afterwards marks what was picked and what was right."""

    BINDINGS = [Binding("enter", "commit", "Check"), NEXT, OVERRIDE, HINT, GIVE_UP, CONFIDENCE]

    @classmethod
    def field(cls, wanted: ChoicesInput, response: str) -> Field:
        picked = wanted.picked(response)
        options = Options(wanted.entries, wanted.multiple, wanted.instruction, picked)
        return Field(options, options, lambda: wanted.response_for(options.picked))

    def as_shown(self, verdict: Verdict) -> Verdict:
        return verdict._replace(details=())

    def close_input(self) -> None:
        options = self.query_one(Options)
        if not self.answering.given:
            options.picked = set()
        options.mark(self.wanted.picked(self.question.right_response()))
