"""Cards answered with text, a number or a program's output."""

from typing import Any

from textual.app import ComposeResult
from textual.binding import Binding
from textual.widget import Widget

from rung.app.questions.errors import Unreadable
from rung.app.questions.questions import TypedQuestion
from rung.app.questions.verdict import Verdict
from rung.app.tui.cards.answer_box import AnswerBox
from rung.app.tui.cards.view import CONFIDENCE, GIVE_UP, HINT, NEXT, CardView
from rung.app.tui.keys import settable
from rung.app.views.question_text import NOT_KNOWN


class TypedView(CardView[TypedQuestion[Any]]):
    BINDINGS = [
        Binding("enter", "commit_line", "Check"),
        Binding("ctrl+s", "commit_lines", "Check"),
        NEXT,
        settable("override", "override", "I was right"),
        HINT,
        GIVE_UP,
        CONFIDENCE,
    ]

    can_override = False

    def compose_input(self) -> ComposeResult:
        question = self.question
        self.box = AnswerBox(question.instruction, question.card.unit, question.multiline)
        yield self.box

    def keyboard_target(self) -> Widget:
        return self if self.verdict else self.box.field

    def available(self, action: str) -> bool:
        if action == "override":
            return self.can_override
        if action.startswith("commit") and (action == "commit_lines") != self.question.multiline:
            return False
        return super().available(action)

    def key_label(self, action: str, description: str) -> str:
        return super().key_label("commit" if action.startswith("commit") else action, description)

    def action_commit_line(self) -> None:
        try:
            verdict = self.question.grade(self.box.typed)
        except Unreadable as error:
            self.complain(str(error))
            return
        self.conclude(verdict, self.box.typed)
        self.can_override = not verdict.correct
        self.box.display = False

    action_commit_lines = action_commit_line

    def action_give_up(self) -> None:
        self.conclude(Verdict(False, NOT_KNOWN, self.question.solution()))
        self.box.display = False

    def action_override(self) -> None:
        assert self.verdict
        self.turn.override()
        self.can_override = False
        self.verdict = Verdict(True, "Counted as right.", self.verdict.details)
        self.post_message(self.Answered())
        self.show_result()
