"""The numbers in what a predict card's reference computed."""

import sys
from fractions import Fraction
from itertools import chain

from rung.app.questions.matrix import Matrix
from rung.app.questions.number import Real
from rung.app.questions.typed_numbers import MAX_ENTRIES
from rung.app.sandbox.worker.messages import Computed
from rung.app.sandbox.worker.values import Atom, Pairs, Value, number_in

# An entry this much smaller than a matrix's largest is rounding noise, and stands for zero.
_NOISE_IN_A_MATRIX = 1e-13


def matrix_in(computed: Computed) -> Matrix | None:
    """A row or a column comes as a vector. None for anything but rows of finite numbers."""
    items = [item for _, item in computed.items or ()]
    rows = [[entry for _, entry in item.items] for item in items if item.items is not None]
    if not rows:
        rows = [items]
    elif len(rows) < len(items):
        return None
    elif all(len(row) == 1 for row in rows):
        rows = [list(chain(*rows))]
    numbers = [
        [n for entry in row if (n := finite_number(entry.value)) is not None] for row in rows
    ]
    sizes = [abs(float(number)) for number in chain(*numbers)]
    is_whole = len({len(row) for row in rows} | {len(row) for row in numbers}) == 1
    if isinstance(computed.value, Pairs) or not is_whole or not 0 < len(sizes) <= MAX_ENTRIES:
        return None
    floor = max(sizes) * _NOISE_IN_A_MATRIX
    return [
        [0.0 if isinstance(n, float) and abs(n) <= floor else n for n in row] for row in numbers
    ]


def entry_in(answer: Computed | None, label: str | None, position: int) -> Value:
    """A number within an answer: in its part with this label, and counted row by row."""
    if answer and label is not None:
        answer = answer.part(label)
    leaves = _leaves(answer) if answer else []
    return leaves[position] if position < len(leaves) else None


def _leaves(computed: Computed) -> list[Value]:
    if computed.items is None:
        return [computed.value]
    return [leaf for _, item in computed.items for leaf in _leaves(item)]


def finite_number(value: Value) -> Real | None:
    number = number_in(value)
    if number is None or isinstance(number, complex):
        return None
    if not -sys.float_info.max <= number <= sys.float_info.max:
        return None
    is_decimal = isinstance(value, Atom) and value.kind == "decimal"
    # A Decimal of over 15 digits is a quotient cut short, and nobody could type it exactly.
    if is_decimal and Fraction(repr(float(number))) != number:
        return float(number)
    return number
