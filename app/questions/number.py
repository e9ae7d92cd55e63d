"""Questions whose answer is a number."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

from rung.app.questions.comparing.closeness import is_close, size_of
from rung.app.questions.comparing.noise import NEAR_ZERO
from rung.app.questions.inputs import TextInput
from rung.app.questions.question import Question
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_numbers import read_number
from rung.app.questions.verdict import Detail
from rung.content.model.cards import Card, Tolerance

Real = int | float | Fraction

_NUMBER = re.compile(r"(?<![\w.])[-−]?(?:\d*\.)?\d+(?:e-?\d+)?")
_LIST_OF_NUMBERS = re.compile(
    rf"{_NUMBER.pattern}(?:[\s,;$]+(?:(?:and|or)[\s$]+)?{_NUMBER.pattern}){{2,}}"
)


@dataclass
class NumberQuestion(TypedQuestion[Real]):
    """A typed number that is right within a tolerance."""

    # How far from zero is still zero, under a relative tolerance.
    zero: float = NEAR_ZERO

    @property
    def input(self) -> TextInput:
        closeness = within(self._tolerance, self.card.unit)
        wanted = f"A number, to {closeness}" if closeness else "The exact number"
        if self._tolerance.relative:
            wanted += " of the real value"
        return TextInput(instruction=wanted, unit=self.card.unit, is_number=True)

    def matches(self, typed: str, answer: Real) -> bool:
        return is_near(read_number(typed, self.card.unit), answer, self._tolerance, self.zero)

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Real value", self._written + _after_a_number(self.card.unit)),)

    def repeats(self, again: Question) -> bool:
        if not isinstance(again, NumberQuestion) or self.prompt != again.prompt:
            return False
        # Summing in another order may move the last digits.
        return math.isclose(self.answers[0], again.answers[0], abs_tol=NEAR_ZERO)

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        numbers = _NUMBER.findall(self.prompt)
        if not is_fixed:
            # The median of a sorted list is always in one place, and still has to be found.
            return self.places_that_pass(_NUMBER.findall(_LIST_OF_NUMBERS.sub(" ", self.prompt)))
        # A fixed answer can stand in a prompt by chance: as one of several numbers, or as a 0 or 2.
        places = self.places_that_pass(numbers)
        return places if len(places) == len(numbers) and len(self._written) > 1 else set()

    @property
    def _tolerance(self) -> Tolerance:
        return tolerance_for(self.card, self.answers)

    @property
    def _written(self) -> str:
        return written(self.answers[0], self._tolerance)


def tolerance_for(card: Card, numbers: Iterable[Real]) -> Tolerance:
    has_float = any(isinstance(number, float) for number in numbers)
    return card.tolerance or Tolerance(relative=0.01 if has_float else 0.0)


def within(tolerance: Tolerance, unit: str) -> str:
    """Such as "within 1%", or nothing where the answer must be exact."""
    if tolerance.relative:
        return f"within {tolerance.relative * 100:g}%"
    unit = " percentage points" if unit == "%" else _after_a_number(unit)
    return f"within ±{tolerance.absolute:g}{unit}" if tolerance.absolute else ""


def is_near(number: Fraction, answer: Real, tolerance: Tolerance, zero: float) -> bool:
    """`zero` is how far from zero is still zero, under a relative tolerance."""
    allowed = tolerance.around(size_of(answer))
    if not answer and tolerance.relative:
        allowed = max(allowed, zero)
    return is_close(float(number) if isinstance(answer, float) else number, answer, allowed)


def written(number: Real, tolerance: Tolerance) -> str:
    """In few digits, but enough that typing it back would be right."""
    if not isinstance(number, float):
        decimal = repr(float(number))
        is_decimal = number.denominator > 1 and Fraction(decimal) == number
        return decimal if is_decimal else str(number)
    texts = (f"{number:.{digits}g}" for digits in range(4, 18))
    readable = (text for text in texts if "e+" not in text or abs(number) >= 1e15)
    allowed = tolerance.around(abs(number))
    return next(text for text in readable if is_close(float(text), number, allowed))


def _after_a_number(unit: str) -> str:
    return unit if unit in ("", "%", "°") else f" {unit}"
