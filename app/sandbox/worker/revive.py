"""Tagged values as ordinary objects again, with their dtypes and indexes, for an author's `check`.

The learner's own objects cannot be handed over: unpickling them would run the learner's code in
the process that gives the verdict.
"""

import datetime as dt
import math
from decimal import Decimal
from typing import Any

import numpy as np

from rung.app.sandbox.worker.convert import as_numpy
from rung.app.sandbox.worker.numpy_times import in_python_units
from rung.app.sandbox.worker.values import (
    Array,
    Atom,
    Form,
    Frame,
    Items,
    Pairs,
    Rows,
    Series,
    Value,
)


def revive(value: Value, hashable: bool = False) -> Any:
    match value:
        case Array(form=Form() as form) | Items(form=Form() as form):
            return _with_form(value, form)
        case Array() | Items():
            return _plain(value, hashable)
        case Pairs(pairs):
            return {revive(key, hashable=True): revive(item) for key, item in pairs}
        case Rows(_, rows):
            return [revive(row) for row in rows]
        case Series(index, values):
            return _series(values).set_axis(_index(index))
        case Frame():
            return _frame(value)
        case Atom():
            return _atom(value)
    return value


def shaped_like(got: Any, expected: Any) -> Any:
    """A list will do for an array and the reverse, so a check need allow only for its own."""
    if not _is_sequence(got) or not _is_sequence(expected):
        return got
    if isinstance(expected, np.ndarray):
        return np.asarray(got)
    if isinstance(expected, tuple) and len(got) == len(expected):
        return tuple(map(shaped_like, got, expected))
    if isinstance(expected, list | tuple):
        return type(expected)(in_python_units(got).tolist() if hasattr(got, "tolist") else got)
    pd = _pandas()
    if isinstance(got, list | tuple | np.ndarray):
        return pd.Index(got) if isinstance(expected, pd.Index) else pd.array(got)
    return got


def _pandas() -> Any:
    import pandas  # noqa: PLC0415 (slow, and most checks never meet it)

    return pandas


def _is_sequence(thing: Any) -> bool:
    is_from_pandas = type(thing).__module__.startswith("pandas")
    is_index_or_array = is_from_pandas and hasattr(thing, "take") and not hasattr(thing, "iloc")
    return isinstance(thing, list | tuple | np.ndarray) or is_index_or_array


def _atom(atom: Atom) -> Any:
    match atom:
        case Atom("bytes", text):
            return bytes.fromhex(text)
        case Atom("duration", text):
            return dt.timedelta(seconds=float(text))
        case Atom("time", text):
            return (dt.datetime if text[4] == "-" else dt.time).fromisoformat(text)
        case Atom("period", text):
            return text
        case Atom("decimal", text):
            return Decimal(text)
        case Atom("numpy", text):
            return np.dtype(text.partition(" ")[0]).type(atom.number())
    return atom.number()


def _plain(sequence: Array | Items, hashable: bool = False) -> Any:
    if isinstance(sequence, Array):
        return as_numpy(sequence).copy()
    things = [revive(item, hashable or sequence.kind == "set") for item in sequence.items]
    if sequence.kind == "set":
        return frozenset(things) if hashable else set(things)
    return tuple(things) if hashable or sequence.kind == "tuple" else things


def _with_form(sequence: Array | Items, form: Form) -> Any:
    if form.container == "Interval":
        pd = _pandas()
        return pd.Interval(*_plain(sequence))
    if form.container == "column":
        return _series(sequence).array
    if form.container != "ndarray":
        return _index(sequence)
    things = _plain(sequence)
    # A record's fields are not sent, so records stay lists.
    if form.dtype.startswith(("[", "(", "{")):
        return things
    if form.dtype == "object" and len(form.shape) == 1:
        return np.fromiter(things, object)
    if form.dtype.startswith(("datetime", "timedelta")):
        things = [None if _is_gap(thing) else thing for thing in things]
    return np.array(things, form.dtype).reshape(form.shape)


def _series(sequence: Array | Items) -> Any:
    pd = _pandas()
    things, form = _plain(sequence), sequence.form
    if not form:
        return pd.Series(things)
    name = revive(form.names[0], hashable=True) if form.names else None
    if form.dtype == "category":
        return pd.Series(pd.Categorical(things, _index(form.parts[0]), form.ordered), name=name)
    return pd.Series(things, dtype=form.dtype, name=name)


def _index(sequence: Array | Items) -> Any:
    pd = _pandas()
    form = sequence.form
    if not form:
        return pd.Index(_plain(sequence))
    names = [revive(name, hashable=True) for name in form.names]
    if form.container == "MultiIndex":
        return pd.MultiIndex.from_arrays(list(map(_index, form.parts)), names=names)
    series = _series(sequence)
    if form.container == "RangeIndex":
        start = series[0] if len(series) else 0
        step = series[1] - start if len(series) > 1 else 1
        return pd.RangeIndex(start, start + step * len(series), step, name=series.name)
    index = pd.Index(series, dtype=series.dtype)
    if form.frequency and isinstance(index, pd.DatetimeIndex | pd.TimedeltaIndex):
        index.freq = form.frequency
    return index


def _frame(frame: Frame) -> Any:
    pd = _pandas()
    index = _index(frame.index)
    columns = dict(enumerate(map(_series, frame.columns)))
    table = pd.DataFrame(columns, pd.RangeIndex(len(index))).set_axis(index)
    if frame.header:
        return table.set_axis(_index(frame.header), axis=1)
    return table.set_axis([revive(label, hashable=True) for label in frame.labels], axis=1)


def _is_gap(thing: Any) -> bool:
    return isinstance(thing, float) and math.isnan(thing)
