"""Cards answered by picking from a list."""

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.questions.errors import Unreadable
from rung.app.questions.questions import ChoiceQuestion
from rung.app.questions.verdict import Verdict
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, CardView
from rung.app.tui.options import Options
from rung.app.views.question_text import NOT_KNOWN


class ChoiceView(CardView[ChoiceQuestion]):
    BINDINGS = [Binding("enter", "commit", "Check"), NEXT, HINT, GIVE_UP, CONFIDENCE]

    def compose_input(self) -> ComposeResult:
        texts = [choice.text for choice in self.question.choices]
        self.options = Options(texts, self.question.multiple, self.question.instruction)
        yield self.options

    def keyboard_target(self) -> Widget:
        return self if self.verdict else self.options

    def action_commit(self) -> None:
        picked = self.options.picked
        try:
            # The list itself shows what was picked and what was right.
            verdict = self.question.grade(picked)._replace(details=())
        except Unreadable as error:
            self.complain(str(error))
            return
        self.conclude(verdict, self.question.texts(picked))
        self.options.mark(self.question.right)

    def action_give_up(self) -> None:
        self.conclude(Verdict(False, NOT_KNOWN))
        self.options.picked = set()
        self.options.mark(self.question.right)
