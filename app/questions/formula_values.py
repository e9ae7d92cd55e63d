"""A formula as a tree, and its value in real numbers, with a bound on the rounding error."""

import math
import operator
import sys
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

Operation = Callable[..., float]
Point = Mapping[str, float]

_EXACT_INTEGERS = 2**53
_LARGEST_ODD_ROOT = 15


class Call(NamedTuple):
    """An operator or a function, with what it is applied to."""

    operation: Operation
    arguments: tuple["Formula", ...]


# A number, a symbol, or a call.
Formula = float | str | Call


class Estimate(NamedTuple):
    """A value, and about how far rounding may have moved it."""

    value: float
    error: float = 0.0


class Undefined(Exception):
    """The formula has no real value at this point."""


class OutOfReach(Exception):
    """The formula may have a value at this point, but floats cannot tell it."""


def power(base: float, exponent: float) -> float:
    """An odd root of a negative number is real, as in (-8)^(1/3)."""
    if base < 0 and exponent % 1:
        ratio = Fraction(exponent).limit_denominator(_LARGEST_ODD_ROOT)
        if ratio.denominator % 2 and math.isclose(ratio, exponent, rel_tol=1e-14):
            return math.pow(-base, exponent) * (-1 if ratio.numerator % 2 else 1)
    return math.pow(base, exponent)


def factorial(n: float) -> float:
    return math.gamma(n + 1)


def _choose(n: float, k: float) -> float:
    return factorial(n) / factorial(k) / factorial(n - k)


CONSTANTS = {"pi": math.pi, "e": math.e}
OPERATORS: dict[str, Operation] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
}
_FROM_MATH = "sqrt cbrt exp log2 log10 sin cos tan sinh cosh tanh floor ceil gamma erf"
_INVERSES = ("sin", "cos", "tan", "sinh", "cosh", "tanh")
_OF_ONE: dict[str, Operation] = {
    **{name: getattr(math, name) for name in _FROM_MATH.split()},
    **{arc + name: getattr(math, f"a{name}") for name in _INVERSES for arc in ("a", "arc")},
    "ln": math.log,
    "abs": abs,
    "sign": lambda x: (x > 0) - (x < 0),
    "sec": lambda x: 1 / math.cos(x),
    "csc": lambda x: 1 / math.sin(x),
    "cot": lambda x: 1 / math.tan(x),
    "factorial": factorial,
}
# Each with the numbers of arguments that it takes.
FUNCTIONS: dict[str, tuple[Operation, Sequence[int]]] = {
    **{name: (operation, [1]) for name, operation in _OF_ONE.items()},
    **dict.fromkeys(("choose", "binomial", "comb"), (_choose, [2])),
    "log": (math.log, [1, 2]),
    "pow": (power, [2]),
    "min": (min, range(2, 10)),
    "max": (max, range(2, 10)),
}


def value_at(formula: Formula, point: Point) -> Estimate:
    """Raises Undefined or OutOfReach. All is in floats, so no power can take long."""
    if not isinstance(formula, Call):
        return Estimate(point[formula] if isinstance(formula, str) else formula)
    arguments = [value_at(argument, point) for argument in formula.arguments]
    values = [argument.value for argument in arguments]
    try:
        value = float(formula.operation(*values))
    except OverflowError:
        raise OutOfReach from None
    except (ValueError, ZeroDivisionError):
        # Rounding alone may have pushed an argument over the edge, as in log(exp(-900)).
        if any(True for way in (1, -1) for _ in _nudged(formula.operation, arguments, way)):
            raise OutOfReach from None
        raise Undefined from None
    error = sum(abs(other - value) for other in _nudged(formula.operation, arguments, 1))
    if not math.isfinite(value + error):
        raise OutOfReach
    if not all(x.is_integer() and abs(x) < _EXACT_INTEGERS for x in (value, *values)) or not value:
        error += abs(value) * sys.float_info.epsilon + sys.float_info.min
    return Estimate(value, error)


def _nudged(operation: Operation, arguments: list[Estimate], way: int) -> Iterator[float]:
    """The result with each argument in turn moved by its error, where there is a result."""
    for at, (value, error) in enumerate(arguments):
        if error:
            values = [argument.value for argument in arguments]
            values[at] = value + way * error
            with suppress(ArithmeticError, ValueError):
                yield operation(*values)
