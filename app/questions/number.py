"""Questions whose answer is a number."""

import math
from dataclasses import dataclass
from fractions import Fraction

from rung.app.questions.comparing.closeness import is_close, size_of
from rung.app.questions.comparing.noise import NEAR_ZERO
from rung.app.questions.inputs import TextInput
from rung.app.questions.question import Question
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_numbers import read_number
from rung.app.questions.verdict import Detail
from rung.content.model.cards import Tolerance

Real = int | float | Fraction


@dataclass
class NumberQuestion(TypedQuestion[Real]):
    """A typed number that is right within a tolerance."""

    # How far from zero is still zero, under a relative tolerance.
    zero: float = NEAR_ZERO

    @property
    def input(self) -> TextInput:
        if self._tolerance.relative:
            wanted = f"A number, to within {self._tolerance.relative * 100:g}% of the real value"
        elif self._tolerance.absolute:
            unit = " percentage points" if self.card.unit == "%" else self._unit
            wanted = f"A number, to within ±{self._tolerance.absolute:g}{unit}"
        else:
            wanted = "The exact number"
        return TextInput(instruction=wanted, unit=self.card.unit, is_number=True)

    def matches(self, typed: str, answer: Real) -> bool:
        number = read_number(typed, self.card.unit)
        allowed = self._tolerance.around(size_of(answer))
        if not answer and self._tolerance.relative:
            allowed = max(allowed, self.zero)
        return is_close(float(number) if isinstance(answer, float) else number, answer, allowed)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Real value", self._written + self._unit),)

    def repeats(self, again: Question) -> bool:
        if not isinstance(again, NumberQuestion) or self.prompt != again.prompt:
            return False
        # Summing in another order may move the last digits.
        return math.isclose(self.answers[0], again.answers[0], abs_tol=NEAR_ZERO)

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        # A fixed 0 or 2 can stand in a prompt for reasons of its own.
        if is_fixed and len(self._written) < 2:
            return set()
        return self.places_that_pass(r"(?<![\w.])[-−]?\d*\.?\d+(?:e-?\d+)?")

    @property
    def _tolerance(self) -> Tolerance:
        is_float = isinstance(self.answers[0], float)
        return self.card.tolerance or Tolerance(relative=0.01 if is_float else 0.0)

    @property
    def _written(self) -> str:
        """The answer in few digits, but enough that typing it back would be right."""
        number = self.answers[0]
        if not isinstance(number, float):
            decimal = repr(float(number))
            is_decimal = number.denominator > 1 and Fraction(decimal) == number
            return decimal if is_decimal else str(number)
        texts = (f"{number:.{digits}g}" for digits in range(4, 18))
        readable = (text for text in texts if "e+" not in text or abs(number) >= 1e15)
        allowed = self._tolerance.around(abs(number))
        return next(text for text in readable if is_close(float(text), number, allowed))

    @property
    def _unit(self) -> str:
        return self.card.unit if self.card.unit in ("", "%", "°") else f" {self.card.unit}"
