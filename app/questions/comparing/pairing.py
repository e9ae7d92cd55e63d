"""Pairs off two collections whose order does not count and whose numbers need only be close."""

import cmath
from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.show import elements
from rung.app.sandbox.errors import CannotGrade
from rung.app.sandbox.worker.values import Array, Atom, Items, Number, Pairs, Value, number_in

Matches = Callable[[Value, Value], bool]

_MAX_CANDIDATE_PAIRS = 5_000_000


def find_unpaired(
    got: Sequence[Value], expected: Sequence[Value], closeness: Closeness, matches: Matches
) -> tuple[Value, Value] | None:
    """One of each that is left without a partner, or None. The two are of one length."""
    # Rounding seldom changes the order, so sorting nearly always pairs them.
    in_order = zip(sorted(got, key=order), sorted(expected, key=order), strict=True)
    if all(matches(*pair) for pair in in_order):
        return None
    alike: dict[object, tuple[list[Value], list[Value]]] = defaultdict(lambda: ([], []))
    for side, values in enumerate((got, expected)):
        for value in values:
            alike[_outline(value)][side].append(value)
    spare, wanted = [], []
    for ours, theirs in alike.values():
        partners = _partners(ours, theirs, closeness)
        pairs = {at: partner for at, partner in partners if matches(ours[partner], theirs[at])}
        taken = set(pairs.values())
        spare += [value for at, value in enumerate(ours) if at not in taken]
        wanted += [value for at, value in enumerate(theirs) if at not in pairs]
    return (min(spare, key=order), min(wanted, key=order)) if wanted else None


def order(value: Value) -> tuple[int, Any]:
    """A key that sorts any mix of values, and is equal only for equal ones."""
    number = number_in(value)
    if number is not None:
        return (0, (number.real, number.imag)) if number == number else (1, 0)
    match value:
        case None | str():
            return (2, 0) if value is None else (3, value)
        case Atom(kind, text):
            return 4, (kind, text)
        case Items("set", items):
            return 5, tuple(sorted(map(order, items)))
        case Items() | Array():
            return 6, tuple(map(order, elements(value)))
        case Pairs():
            return 7, tuple(map(order, _parts(value)))
    return 8, id(value)


def _parts(value: Array | Items | Pairs) -> list[Value]:
    if isinstance(value, Pairs):
        return [part for pair in sorted(value.pairs, key=lambda p: order(p[0])) for part in pair]
    is_set = isinstance(value, Items) and value.kind == "set"
    return sorted(elements(value), key=order) if is_set else elements(value)


def _finite(value: Value) -> Number | None:
    number = number_in(value)
    try:
        return number if number is not None and cmath.isfinite(number) else None
    except OverflowError:
        return None


def _outline(value: Value) -> object:
    """All but its finite numbers. Only values with the same outline can match."""
    if isinstance(value, Array | Items | Pairs):
        return tuple(map(_outline, _parts(value)))
    return order(value) if _finite(value) is None else None


def _numbers(value: Value) -> list[Number]:
    if isinstance(value, Array | Items | Pairs):
        return [number for part in _parts(value) for number in _numbers(part)]
    number = _finite(value)
    return [] if number is None else [number]


def _partners(
    got: list[Value], expected: list[Value], closeness: Closeness
) -> list[tuple[int, int]]:
    """As many pairs of positions, in `expected` and in `got`, as can be close at once."""
    if not got or not expected or not _numbers(expected[0]):
        return [(at, at) for at in range(min(len(got), len(expected)))]
    wanted = list(map(_numbers, expected))
    ours, theirs = np.array(list(map(_numbers, got)), complex), np.array(wanted, complex)
    # A little wide, for rounding here. The caller tests each pair again.
    allowed = np.array([list(map(closeness.allowed, row)) for row in wanted]) * (1 + 1e-9)
    pairs = _by_first_close_one(ours, theirs, allowed)
    if len(pairs) < min(len(got), len(expected)):
        pairs = max(pairs, _by_largest_matching(ours, theirs, allowed), key=len)
    return pairs


def _by_first_close_one(ours: Any, theirs: Any, allowed: Any) -> list[tuple[int, int]]:
    """Walks both in sorted order, where numbers that differ only by rounding sort as equal."""

    def coarse(table: Any) -> list[tuple[list[float], int]]:
        fractions, exponents = np.frexp(table.real)
        rows = np.ldexp(fractions.round(6), exponents).tolist()
        return sorted(zip(rows, range(len(rows)), strict=True))

    waiting, pairs = coarse(ours)[::-1], []
    for row, at in coarse(theirs):
        while waiting:
            their_row, partner = waiting[-1]
            if (abs(ours[partner] - theirs[at]) <= allowed[at]).all():
                pairs.append((at, waiting.pop()[1]))
                break
            if their_row > row:
                break
            waiting.pop()
    return pairs


def _by_largest_matching(ours: Any, theirs: Any, allowed: Any) -> list[tuple[int, int]]:
    """Lists the pairs that are close, by way of the column that rules out most."""

    def windows(column: int) -> tuple[Any, Any, Any]:
        by_size = np.argsort(ours[:, column].real)
        sizes, middle, reach = (
            ours[by_size, column].real,
            theirs[:, column].real,
            allowed[:, column],
        )
        starts = np.searchsorted(sizes, middle - reach, "left")
        return by_size, starts, np.searchsorted(sizes, middle + reach, "right") - starts

    by_size, starts, counts = min(map(windows, range(ours.shape[1])), key=lambda w: w[2].sum())
    if counts.sum() > _MAX_CANDIDATE_PAIRS:
        if ours.shape[1] == 1 or not counts.all():
            # Sorting has paired single numbers as well as can be, or one has no partner at all.
            return []
        raise CannotGrade("Too many rows of the result are nearly equal for Rung to pair them.")
    rows = np.repeat(np.arange(len(theirs)), counts)
    within_window = np.arange(len(rows)) - np.repeat(counts.cumsum() - counts, counts)
    partners = by_size[starts[rows] + within_window]
    for column in range(ours.shape[1]):
        close = abs(ours[partners, column] - theirs[rows, column]) <= allowed[rows, column]
        rows, partners = rows[close], partners[close]
    if len(np.unique(rows)) < len(theirs):
        # The answer is wrong whatever is done here, and scipy is slow to load.
        return []
    from scipy.sparse import csgraph, csr_array  # noqa: PLC0415 (slow)

    graph = csr_array((np.ones(len(rows), bool), (rows, partners)), (len(theirs), len(ours)))
    chosen = csgraph.maximum_bipartite_matching(graph, perm_type="column").tolist()
    return [(at, partner) for at, partner in enumerate(chosen) if partner >= 0]
