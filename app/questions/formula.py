"""Questions whose answer is a formula, which is judged by its values at random points."""

import math
import random
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rung.app.questions.errors import Unreadable
from rung.app.questions.formula_values import (
    Estimate,
    Formula,
    OutOfReach,
    Point,
    Undefined,
    value_at,
)
from rung.app.questions.inputs import TextInput
from rung.app.questions.typed import TypedQuestion
from rung.app.questions.typed_formulas import read_formula
from rung.app.questions.verdict import Detail
from rung.content.model.cards import Tolerance

_POINTS_WANTED = 100
_POINTS_TRIED = 2000
_FEWEST_POINTS = 20
# Most points are near zero, where formulas differ most. Some are far off, for max(x, 100).
_SIZES = (1, 1, 1, 3, 3, 3, 10, 10, 100, 3000)
_EQUAL = Tolerance(relative=1e-9)
# The bound on a rounding error is only an estimate.
_MARGIN = 16
# An answer must be seen to agree at this share of the points, at least.
_SHARE_SEEN = 0.2


Samples = list[tuple[Point, Estimate]]


@dataclass(frozen=True)
class SampledFormula:
    """An author's formula, with its values at points where it has any."""

    text: str
    # At real points, and then at whole ones, which serve formulas such as (-1)^n. Those come
    # second, and only where there are gaps, since they would hit the hole in (x²-1)/(x-1).
    samples: list[Samples]
    has_gaps: bool

    @classmethod
    def of(cls, text: str, symbols: Sequence[str], seed: int) -> "SampledFormula":
        """Raises Unreadable."""
        formula = read_formula(text, symbols)
        real, has_gaps = _sampled(formula, _points(symbols, seed, whole=False))
        whole = _sampled(formula, _points(symbols, seed, whole=True))[0] if has_gaps else []
        samples = [found for found in (real, whole) if len(found) >= _FEWEST_POINTS]
        if not samples:
            raise Unreadable("It has a real value at too few points.")
        return cls(text, samples, has_gaps)


class FormulaQuestion(TypedQuestion[SampledFormula]):
    """A typed formula that is right when it has the answer's values."""

    @property
    def input(self) -> TextInput:
        symbols = self.card.symbols
        return TextInput(
            instruction=f"A formula in {', '.join(symbols)}", unit=self.card.unit, symbols=symbols
        )

    def matches(self, typed: str, answer: SampledFormula) -> bool:
        """Where the answer has a value everywhere, so must this: sqrt(x)^2 is not x.

        Where it has not, they are compared where both have one: log x + log y is log(xy).
        """
        formula = read_formula(typed, self.card.symbols)
        tolerance = self.card.tolerance or _EQUAL
        for samples in answer.samples:
            seen = 0
            for point, wanted in samples:
                try:
                    value, error = value_at(formula, point)
                except OutOfReach:
                    continue
                except Undefined:
                    if answer.has_gaps:
                        continue
                    return False
                rounding = _MARGIN * (error + wanted.error)
                if abs(value - wanted.value) > tolerance.around(abs(wanted.value)) + rounding:
                    return False
                seen += _is_sharp(error, wanted)
            if seen >= _SHARE_SEEN * len(samples):
                return True
        return False

    def solution(self) -> tuple[Detail, ...]:
        return (Detail("Answer", self.answers[0].text),)

    def places_of_the_answer(self, is_fixed: bool) -> set[int]:
        """Only the answer as it is written, and standing alone: 2x is no secret in x^2 + 2x."""
        letters = re.sub(r"[\s*]", "", self.answers[0].text.replace("**", "^"))
        # A lone symbol is in most prompts.
        if letters in self.card.symbols or len(letters) < 2:
            return set()
        pattern = r"[ *]*".join(map(re.escape, letters))
        alone = rf"(?<![-+*/^({{\w])(?<![-+*/^] ){pattern}(?!\w| ?[-+*/^(])"
        return (
            {0} if re.search(alone, self.prompt.replace("\\*", "*").replace("**", "^")) else set()
        )


def _sampled(formula: Formula, points: Iterator[Point]) -> tuple[Samples, bool]:
    """Also gives whether it had no value at some of the points."""
    samples: Samples = []
    has_gaps = False
    for point in points:
        try:
            estimate = value_at(formula, point)
        except Undefined:
            has_gaps = True
        except OutOfReach:
            continue
        else:
            if _is_sharp(estimate.error, estimate):
                samples.append((point, estimate))
        if len(samples) == _POINTS_WANTED:
            break
    return samples, has_gaps


def _points(symbols: Sequence[str], seed: int, whole: bool) -> Iterator[Point]:
    """In a third all are positive, and in half of those below 1, as probabilities are."""
    rng = random.Random(seed)
    for number in range(_POINTS_TRIED):
        signs = (1, -1) if number % 3 else (1,)
        sizes = _SIZES if number % 6 else (1,)
        point = {name: rng.choice(signs) * rng.choice(sizes) * rng.random() for name in symbols}
        yield (
            {name: math.copysign(math.ceil(3 * abs(x)), x) for name, x in point.items()}
            if whole
            else point
        )


def _is_sharp(error: float, wanted: Estimate) -> bool:
    """Whether so small an error lets a comparison mean something. (1e30 + x) - 1e30 fits all."""
    is_zero = abs(wanted.value) <= _MARGIN * wanted.error
    return error <= (1e-9 if is_zero else 1e-7 * abs(wanted.value))
