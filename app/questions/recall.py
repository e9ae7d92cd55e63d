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
        answer = self.filled(self.card.answer or "")
        return (Detail("Answer", "\n".join(filter(None, [answer, _points(self.card)]))),)

    def as_given(self, response: str) -> str:
        return response.strip()

    @property
    def back(self) -> str:
        # A cloze's answer is in its prompt, once that is revealed.
        return "" if self.card.revealed else self.side(self.card.answer or "")

    @property
    def filled_texts(self) -> list[str]:
        return [*super().filled_texts, self.back]

    def score(self, response: str, as_built: Card) -> Score:
        share = None if response.strip() else 0.0
        return Score.of(share, self.prompt, response, self.solution()[0].text)


def without_points(solution: str, card: Card) -> str:
    """The model answer alone, as one student's variant has it."""
    return solution.removesuffix(_points(card)).rstrip()


def _points(card: Card) -> str:
    return "\n".join(f"- {point}" for point in card.points)
