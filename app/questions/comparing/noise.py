"""Tells rounding noise, such as a sum of residuals of 2e-16, from a real but tiny value.

The reference is run again with the processor rounding up, down and towards zero. Noise then
changes out of all proportion. A value that stays put may still be noise, as sin(pi) is, so
there the author must say.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

NEAR_ZERO = 1e-9
# Nothing larger is suspected of being noise.
SMALL = 1e-6
SAY_WHICH = (
    "Rung cannot tell whether {value:.2g} is rounding noise or a real value: write "
    'tolerance={relative} if it is real, or tolerance="{relative} 1e-9" if 0 would be right too'
)
# Another way of computing the same thing may be this much noisier, or quieter.
_MARGIN = 100


class Noise(NamedTuple):
    """The sizes at which a reference's floats are noise, and stand for zero."""

    low: float
    high: float
    # How far from zero an answer may be where zero is expected.
    zero: float = NEAR_ZERO

    @classmethod
    def around(cls, samples: Iterable[float]) -> "Noise":
        sizes = list(map(abs, samples))
        if not sizes:
            return NO_NOISE
        high = max(sizes) * _MARGIN
        return cls(min(sizes) / _MARGIN, high, max(high, NEAR_ZERO))

    def covers(self, size: Any) -> Any:
        """Takes a number, or an array of them."""
        return (self.low < size) & (size < self.high)


NO_NOISE = Noise(0.0, 0.0)
ANY_TINY_VALUE = Noise(0.0, NEAR_ZERO)


def is_small(value: Any) -> Any:
    """Takes a number, or an array of them."""
    return (value != 0) & (abs(value) < SMALL)


def has_moved(value: Any, rerun: Any) -> Any:
    """Whether rounding another way changed a small value as it would change noise."""
    return is_small(value) & (abs(rerun) < SMALL * _MARGIN) & (abs(rerun - value) > abs(value) / 4)
