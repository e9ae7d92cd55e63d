"""How close a number in a result must be to the reference's."""

import cmath
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from rung.app.questions.comparing.noise import ANY_TINY_VALUE, NEAR_ZERO, Noise
from rung.app.questions.comparing.slack import Slack
from rung.app.sandbox.worker.values import Number
from rung.content.model.cards import Tolerance

_FLOATS_RELATIVE = 1e-6
# A residual that happens to fall near zero keeps the rounding error of the numbers that made it,
# so a float may also be off by NEAR_ZERO, as long as that is no more than this share of it.
_SMALL_FLOATS_RELATIVE = 1e-4
_LAST_DIGITS = 1e-14
_TENTH_OF_A_CENT = 0.001
# Rounding must not fail an answer that lies exactly on the edge.
_EDGE = 1 + 1e-9
_LARGEST_EXACT_FLOAT = 2**53


class Closeness(NamedTuple):
    """The author's tolerance, if any, and what is known of the reference's rounding noise."""

    tolerance: Tolerance | None = None
    noise: Noise = ANY_TINY_VALUE
    # The large floats are all whole hundredths, as money and timestamps are.
    in_cents: bool = False
    # Only where the inputs hold float32s.
    slack: Slack = {}

    def accepts(self, got: Number, expected: Number) -> bool:
        if not self.tolerance and _is_exact(got) and _is_exact(expected):
            return got == expected
        return is_close(got, expected, self.allowed(expected))

    def allowed(self, expected: Number) -> float:
        """How far from `expected` an answer may be."""
        if isinstance(expected, bool) or self.tolerance == Tolerance():
            return 0.0
        try:
            size = size_of(expected)
        except OverflowError:
            return 0.0
        usual = self._usually_allowed(expected, size)
        if self.slack and not _is_exact(expected):
            return max(usual, self.slack.get(size, 0.0))
        return usual

    def _usually_allowed(self, expected: Number, size: float) -> float:
        tolerance = self.tolerance
        stands_for_zero = not expected or (not _is_exact(expected) and self.noise.covers(size))
        if stands_for_zero and not (tolerance and tolerance.absolute):
            return self.noise.zero
        if tolerance:
            return tolerance.around(size)
        if _is_exact(expected):
            # A reference may return a sum as an int, where a float's rounding is no fault.
            return max(NEAR_ZERO * min(size, 1), min(_LAST_DIGITS * size, _TENTH_OF_A_CENT))
        if self.in_cents and _FLOATS_RELATIVE * size > _TENTH_OF_A_CENT:
            return max(_LAST_DIGITS * size, _TENTH_OF_A_CENT)
        return max(_FLOATS_RELATIVE * size, min(NEAR_ZERO, _SMALL_FLOATS_RELATIVE * size))

    def surely_accepts(self, got: Any, expected: Any) -> Any:
        """For two arrays: true only where `accepts` would be, and nearly everywhere that it is."""
        if expected.dtype.kind == "b":
            return got == expected
        if expected.dtype.kind in "iu":
            # numpy would round a large integer in order to compare it with a float.
            is_safe = got.dtype == expected.dtype or abs(expected * 1.0) < _LARGEST_EXACT_FLOAT
            return (got == expected) & is_safe
        tolerance = self.tolerance or Tolerance(relative=_FLOATS_RELATIVE)
        with np.errstate(all="ignore"):
            size = abs(expected)
            allowed = np.maximum(tolerance.absolute, tolerance.relative * size)
            if self.in_cents and not self.tolerance:
                allowed = np.minimum(allowed, _TENTH_OF_A_CENT)
            if tolerance.relative and not tolerance.absolute:
                allowed = np.where((size == 0) | self.noise.covers(size), self.noise.zero, allowed)
            is_near = (abs(got - expected) < allowed) & np.isfinite(expected)
        return (got == expected) | is_near | (np.isnan(got) & np.isnan(expected))

    def for_labels(self) -> "Closeness":
        return self._replace(tolerance=None)


def closeness_for(
    tolerance: Tolerance | None, floats: Any, noise_samples: list[float]
) -> tuple[Closeness, float | None]:
    """For a reference that gave these floats. Also gives one that may be noise or real, if any."""
    noise, sizes = Noise.around(noise_samples), abs(floats)
    real = sizes[np.isfinite(sizes) & (sizes > 0) & ~noise.covers(sizes)]
    if not real.size:
        return Closeness(tolerance, noise), None
    # Where every result is tiny, so is the room around zero.
    room = min(NEAR_ZERO, float(real.max()) * _FLOATS_RELATIVE)
    noise = noise._replace(zero=max(noise.high, room))
    large = real[(real > 1000) & (real < 1e12)]
    in_cents = bool(large.size) and np.allclose(large, large.round(2), rtol=1e-13, atol=0)
    is_undecided = not tolerance and real.min() < NEAR_ZERO
    return Closeness(tolerance, noise, in_cents), float(real.min()) if is_undecided else None


def size_of(number: Number) -> float:
    """Raises OverflowError for an integer beyond any float."""
    return abs(complex(number))


def is_close(got: Number, expected: Number, allowed: float) -> bool:
    """Whether they differ by at most `allowed`. NaN matches NaN."""
    if got == expected:
        return True
    try:
        if not (cmath.isfinite(got) and cmath.isfinite(expected)):
            return cmath.isnan(got) and cmath.isnan(expected)
        if isinstance(got, float) and isinstance(expected, int | Fraction):
            # Otherwise the subtraction would round a large integer to a float first.
            got = Fraction(got)
        return bool(allowed) and size_of(got - expected) <= allowed * _EDGE
    except OverflowError:
        return False


def _is_exact(number: Number) -> bool:
    return isinstance(number, int | Fraction)
