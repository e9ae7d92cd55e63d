"""Questions whose answer is a vector or a matrix."""

import math
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import chain

from rung.app.questions.comparing.noise import NEAR_ZERO
from rung.app.questions.credit import share_of_places
from rung.app.questions.inputs import TextInput
from rung.app.questions.number import Real, is_near, tolerance_for, within, written
from rung.app.questions.question import Question
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_numbers import read_rows
from rung.app.questions.verdict import Detail
from rung.content.model.cards import Tolerance

# A vector is one row.
Matrix = list[list[Real]]


@dataclass
class MatrixQuestion(TypedQuestion[Matrix]):
    """Rows of typed numbers, each right within a tolerance. A vector may be a row or a column."""

    @property
    def input(self) -> TextInput:
        # How many numbers there are is part of the answer.
        what = "A vector (spaces between)"
        if len(self.answers[0]) > 1:
            what = "A matrix (; between rows)"
        closeness = within(self._tolerance, self.card.unit)
        instruction = f"{what}, to {closeness}" if closeness else what
        return TextInput(instruction=instruction, unit=self.card.unit, is_matrix=True)

    def matches(self, typed: str, answer: Matrix) -> bool:
        numbers = self._numbers_shaped_like(answer, typed)
        return bool(numbers) and all(map(self._is_near, numbers, chain(*answer)))

    def partial_share(self, response: str) -> float:
        right = list(chain(*self.answers[0]))
        numbers = self._numbers_shaped_like(self.answers[0], response)
        if not numbers:
            return 0.0
        # Each number stands for the entry that it is near, and for its own before any other.
        given = [
            next((entry for entry in (own, *right) if self._is_near(number, entry)), None)
            for number, own in zip(numbers, right, strict=True)
        ]
        return share_of_places(given, right)

    def solution(self) -> tuple[Detail, ...]:
        rows = [[written(entry, self._tolerance) for entry in row] for row in self.answers[0]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        lines = ("  ".join(map(str.rjust, row, widths)) for row in rows)
        return (Detail("Real value", "\n".join(lines)),)

    def repeats(self, again: Question) -> bool:
        if not isinstance(again, MatrixQuestion) or self.prompt != again.prompt:
            return False
        ours, theirs = list(chain(*self.answers[0])), list(chain(*again.answers[0]))
        # Summing in another order may move the last digits.
        return len(ours) == len(theirs) and all(
            math.isclose(a, b, abs_tol=NEAR_ZERO) for a, b in zip(ours, theirs, strict=True)
        )

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        return self.places_that_pass(re.findall(r"[\[(]*-?\d[-\d .,;\[\]()]*[\d\])]", self.prompt))

    @cached_property
    def _tolerance(self) -> Tolerance:
        return tolerance_for(self.card, chain(*self.answers[0]))

    @cached_property
    def _zero(self) -> float:
        """How far from zero is still zero. Where every entry is tiny, so is that."""
        largest = max(abs(float(other)) for other in chain(*self.answers[0]))
        return min(NEAR_ZERO, largest * 1e-6) if largest else NEAR_ZERO

    def _is_near(self, number: Fraction, entry: Real) -> bool:
        return is_near(number, entry, self._tolerance, self._zero)

    def _numbers_shaped_like(self, answer: Matrix, typed: str) -> list[Fraction]:
        """Row after row, or none if the shapes differ."""
        rows = read_rows(typed, self.card.unit)
        if len(answer) == 1 and len(rows[0]) == 1:
            rows = [list(chain(*rows))]
        return list(chain(*rows)) if list(map(len, rows)) == list(map(len, answer)) else []


class SetQuestion(MatrixQuestion):
    """A set of numbers, typed as a vector in any order."""

    def matches(self, typed: str, answer: Matrix) -> bool:
        numbers = sorted(self._numbers_shaped_like(answer, typed))
        return bool(numbers) and all(map(self._is_near, numbers, sorted(chain(*answer))))
