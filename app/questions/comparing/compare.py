"""Compares two results by value, and says where they first differ."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from rung.app.common.words import counted, shared_start
from rung.app.questions.comparing.closeness import Closeness
from rung.app.questions.comparing.pairing import find_unpaired, order
from rung.app.questions.comparing.show import brief, elements, kind_of, scalar, shape_of
from rung.app.sandbox.worker.convert import as_numpy
from rung.app.sandbox.worker.values import (
    NONE_IN_A_COLUMN,
    Array,
    Atom,
    Form,
    Frame,
    Items,
    Opaque,
    Pairs,
    Rows,
    Series,
    Value,
    number_in,
)


class Difference(NamedTuple):
    """The first way in which two results differ."""

    what: str
    # Such as [2]['total'].
    where: str = ""

    def under(self, step: str) -> "Difference":
        return Difference(self.what, step + self.where)

    def __str__(self) -> str:
        return f"At {self.where}: {self.what}." if self.where else f"{_capital(self.what)}."


class Comparison:
    """Compares values of any shape, with one rule for the numbers in them."""

    def __init__(self, closeness: Closeness, ordered_rows: bool = False) -> None:
        self._closeness = closeness
        self._ordered_rows = ordered_rows

    def difference(self, got: Value, expected: Value) -> Difference | None:
        got_number, expected_number = number_in(got), number_in(expected)
        if got_number is not None and expected_number is not None:
            is_close = self._closeness.accepts(got_number, expected_number)
            return None if is_close else _unlike(got, expected)
        if got == expected and not isinstance(expected, Opaque):
            return None
        match got, expected:
            case (None, other) | (other, None) if other == NONE_IN_A_COLUMN:
                return None
            case Items("set" | "view"), Items("set" | "view") if _either_is_a_set(got, expected):
                return self._unordered(got.items, expected.items, "element")
            case (Items("set"), _) | (_, Items("set")):
                return _unlike(got, expected)
            case Items(), Items(form=Form("Interval")):
                return self._sequences(got, expected) and _unlike(got, expected)
            case Array() | Items() | Series() | Frame(), Array() | Items():
                return self._sequences(got, expected)
            case Pairs(), Pairs():
                return self._dicts(got, expected)
            case Series(), Series():
                return self._labels(got.index, expected.index, "index") or self._column(
                    got.values, expected.values, expected.index
                )
            case Frame(), Frame():
                return self._frames(got, expected)
            case Rows(), Rows():
                return self._rows(got, expected)
        return _unlike(got, expected)

    def _of_labels(self) -> "Comparison":
        """The author's tolerance is for values, and not for the keys and labels that name them."""
        return Comparison(self._closeness.for_labels())

    def _sequences(
        self, got: Array | Items | Series | Frame, expected: Array | Items
    ) -> Difference | None:
        got_shape, expected_shape = shape_of(got), shape_of(expected)
        # Lists of one length may be ragged, so their fault is best found item by item.
        both_lists = isinstance(got, Items) and isinstance(expected, Items)
        is_column = got_shape == (*expected_shape, 1)
        if got_shape != expected_shape and (
            got_shape[0] != expected_shape[0] or is_column or not both_lists
        ):
            if len(got_shape) == len(expected_shape) == 1:
                return Difference(
                    f"expected {counted(expected_shape[0], 'item')}, got {got_shape[0]:,}"
                )
            return Difference(f"expected shape {expected_shape}, got shape {got_shape}")
        for position, difference in self._mismatches(got, expected):
            return difference.under(f"[{position}]")
        return None

    def _mismatches(
        self, got: Array | Items | Series | Frame, expected: Array | Items
    ) -> Iterator[tuple[str, Difference]]:
        got = got.values if isinstance(got, Series) else got
        if isinstance(got, Array) and isinstance(expected, Array):
            ours, theirs = as_numpy(got), as_numpy(expected)
            # numpy narrows the search; the rule itself is the one for single numbers.
            for position in map(tuple, np.argwhere(~self._closeness.surely_accepts(ours, theirs))):
                pair = scalar(ours[position].item()), scalar(theirs[position].item())
                if difference := self.difference(*pair):
                    yield ", ".join(map(str, position)), difference
            return
        for index, pair in enumerate(zip(elements(got), elements(expected), strict=True)):
            if difference := self.difference(*pair):
                yield str(index), difference

    def _column(
        self, got: Array | Items, expected: Array | Items, index: Array | Items
    ) -> Difference | None:
        if isinstance(got, Array) and isinstance(expected, Array) and got.shape != expected.shape:
            return self._sequences(got, expected)
        for position, difference in self._mismatches(got, expected):
            return difference.under(f"[{brief(elements(index)[int(position.split(',')[0])])}]")
        return None

    def _frames(self, got: Frame, expected: Frame) -> Difference | None:
        labels = Items("list", got.labels), Items("list", expected.labels)
        difference = self._labels(*labels, "columns")
        if difference := difference or self._labels(got.index, expected.index, "index"):
            return difference
        for label, ours, theirs in zip(expected.labels, got.columns, expected.columns, strict=True):
            if difference := self._column(ours, theirs, expected.index):
                return difference.under(f"[{brief(label)}]")
        return None

    def _dicts(self, got: Pairs, expected: Pairs) -> Difference | None:
        keys = [[key for key, _ in side.pairs] for side in (got, expected)]
        if difference := self._of_labels()._unordered(keys[0], keys[1], "key"):
            return difference
        in_key_order = (sorted(side.pairs, key=lambda p: order(p[0])) for side in (got, expected))
        for (_, ours), (key, theirs) in zip(*in_key_order, strict=True):
            if difference := self.difference(ours, theirs):
                return difference.under(f"[{brief(key)}]")
        return None

    def _rows(self, got: Rows, expected: Rows) -> Difference | None:
        if len(got.labels) != len(expected.labels):
            wanted = counted(len(expected.labels), "column")
            return Difference(f"expected {wanted}, got {len(got.labels)}")
        if got.rows == expected.rows:
            return None
        difference = self._unordered(got.rows, expected.rows, "row")
        if difference or not self._ordered_rows:
            return difference
        rows = Items("list", list(got.rows)), Items("list", list(expected.rows))
        for position, _ in self._mismatches(*rows):
            return Difference(f"the rows are right, but out of order from row {int(position) + 1}")
        return None

    def _unordered(
        self, got: Sequence[Value], expected: Sequence[Value], noun: str
    ) -> Difference | None:
        """Each must have a partner of its own, so duplicates count."""
        if len(got) != len(expected):
            spare, wanted = _without(got, expected), _without(expected, got)
            counts = f"expected {counted(len(expected), noun)}, got {len(got):,}"
            if spare and wanted:
                return Difference(counts)
            fault = "is one too many" if spare else "is missing"
            return Difference(f"{counts}: {brief((spare or wanted)[0])} {fault}")
        unpaired = find_unpaired(got, expected, self._closeness, self._matches)
        if not unpaired:
            return None
        ours, theirs = unpaired
        return Difference(f"expected the {noun} {brief(theirs)}, got {brief(ours)}")

    def _matches(self, got: Value, expected: Value) -> bool:
        return not self.difference(got, expected)

    def _labels(self, got: Array | Items, expected: Array | Items, name: str) -> Difference | None:
        if not (first := self._of_labels().difference(got, expected)):
            return None
        ours, theirs = elements(got), elements(expected)
        if name == "index" and len(ours) != len(theirs):
            return Difference(f"expected {counted(len(theirs), 'row')}, got {len(ours):,}")
        shuffled = not self._of_labels()._unordered(ours, theirs, "label")
        fault = "the right labels in another order" if shuffled else "other labels"
        # Both are cut short before they differ.
        if brief(expected) == brief(got):
            return Difference(f"{fault} in the {name}: at {first.where}: {first.what}")
        return Difference(f"{fault} in the {name}: expected {brief(expected)}, got {brief(got)}")


def find_opaque(value: Value) -> Opaque | None:
    """The first part of a result that cannot be compared."""
    if isinstance(value, Opaque):
        return value
    return next(filter(None, map(find_opaque, _parts_of(value))), None)


def floats_in(value: Value) -> list[float]:
    """Every float of a result, in an order that rounding does not change."""
    match value:
        case float():
            return [value]
        case Atom("complex", text):
            return [abs(complex(text))]
        case Array("float64"):
            return list(as_numpy(value).ravel().tolist())
        case Array("complex128"):
            return list(abs(as_numpy(value)).ravel().tolist())
        case Items("set", items):
            parts = sorted(items, key=order)
        case _:
            parts = _parts_of(value)
    return [number for part in parts for number in floats_in(part)]


def _parts_of(value: Value) -> list[Value]:
    match value:
        case Items(_, items):
            return items
        case Pairs(pairs):
            return [part for pair in pairs for part in pair]
        case Series(index, values):
            return [index, values]
        case Frame(index, labels, columns):
            return [index, *labels, *columns]
        case Rows(_, rows):
            return list(rows)
    return []


def _unlike(got: Value, expected: Value) -> Difference:
    if isinstance(got, str) and isinstance(expected, str) and brief(got) == brief(expected):
        same = shared_start(got, expected)
        rest = _unlike(got[same:], expected[same:])
        return Difference(f"from character {same + 1:,}: {rest.what}")
    kinds = {kind_of(got), kind_of(expected)}
    # Midnight passes for a date, so those two kinds would not say what is wrong.
    if len(kinds) == 1 or kinds == {"a date", "a time"} or any(map(_is_missing, (got, expected))):
        return Difference(f"expected {brief(expected)}, got {brief(got)}")
    return Difference(f"expected {kind_of(expected)}, got {kind_of(got)}")


def _is_missing(value: Value) -> bool:
    number = number_in(value)
    return value is None or number != number


def _either_is_a_set(got: Items, expected: Items) -> bool:
    return "set" in (got.kind, expected.kind) or got.kind == expected.kind


def _without(values: Sequence[Value], others: Sequence[Value]) -> list[Value]:
    unmatched = Counter(map(order, others))
    kept = []
    for value in values:
        key = order(value)
        unmatched[key] -= 1
        if unmatched[key] < 0:
            kept.append(value)
    return kept


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]
