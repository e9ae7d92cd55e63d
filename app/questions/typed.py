"""What the questions that are answered by typing have in common."""

from abc import abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from rung.app.questions.errors import Unreadable
from rung.app.questions.inputs import TextInput
from rung.app.questions.question import Question
from rung.app.questions.verdict import Detail, Verdict

Answer = TypeVar("Answer")


@dataclass
class TypedQuestion(Question, Generic[Answer]):
    """A question that is right when what was typed matches any of its answers."""

    answers: list[Answer]
    # The author's message for each known wrong answer.
    mistakes: list[tuple[str, Answer]] = field(default_factory=list)

    can_be_overridden = True

    @property
    @abstractmethod
    def input(self) -> TextInput: ...

    @abstractmethod
    def matches(self, typed: str, answer: Answer) -> bool:
        """Raises Unreadable where it cannot tell."""

    def read(self, response: str) -> None:
        if not response.strip():
            raise Unreadable("Type an answer first.")

    def grade(self, response: str) -> Verdict:
        self.read(response)
        correct = any(self.matches(response, answer) for answer in self.answers)
        advice = next((text for text, wrong in self.mistakes if self.matches(response, wrong)), "")
        label = "Your guess" if self.card.is_prediction else "You typed"
        return Verdict.of(correct, (Detail(label, response.strip("\n")), *self.solution()), advice)

    def places_that_pass(self, candidates: Sequence[str]) -> set[int]:
        """Of these parts of the prompt, which would be accepted."""
        places = set()
        for place, text in enumerate(candidates):
            with suppress(Unreadable):
                if self.grade(text).correct:
                    places.add(place)
        return places
