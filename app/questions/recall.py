"""Recall and cloze cards, which the learner grades."""

from rung.app.common.errors import RungError
from rung.app.questions.errors import Unreadable
from rung.app.questions.inputs import RevealInput
from rung.app.questions.question import Question
from rung.app.questions.score import Score
from rung.app.questions.verdict import Detail, Verdict
from rung.content.model.cards import Card


class RecallQuestion(Question):
    """A question whose answer is revealed. In an exam it is written out, and a person marks it."""

    is_self_graded = True

    @property
    def input(self) -> RevealInput:
        return RevealInput(must_write=self.card.write)

    def read(self, response: str) -> None:
        if self.card.write and not response.strip():
            raise Unreadable("Write something first, however rough.")

    def grade(self, response: str) -> Verdict:
        raise RungError(f"A {self.card.kind} card is graded by the learner, not by Rung.")

    def solution(self) -> tuple[Detail, ...]:
        lines = [self.card.answer] if self.card.answer else []
        lines += [f"- {point}" for point in self.card.points]
        return (Detail("Answer", "\n".join(lines)),)

    def as_given(self, response: str) -> str:
        return response.strip()

    @property
    def back(self) -> str:
        # A cloze's answer is in its prompt, once that is revealed.
        return "" if self.card.revealed else self.card.answer or ""

    def score(self, response: str, as_built: Card) -> Score:
        share = None if response.strip() else 0.0
        return Score.of(share, self.prompt, response, self.solution()[0].text)
