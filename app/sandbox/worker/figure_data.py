"""An author's lists, arrays and columns, checked and cut down to what a terminal can show."""

from collections.abc import Iterator, MappingView
from typing import Any

import numpy as np
from numpy.typing import NDArray

from rung.app.render.figure.spec import HUGE, Axis, Interval
from rung.app.sandbox.worker.convert import clean

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Shorter series are left alone.
_LONG = 600
# About as fine as the dots of a large panel.
_COLUMNS, _ROWS = 200, 100
# From the number of one square of that grid to the number of the one beside it.
_STRIDE = 4 * _ROWS


def words(text: Any) -> str:
    return clean(str(text))


def floats(values: Any, name: str) -> Floats:
    if isinstance(values, Iterator | MappingView):
        values = list(values)  # type: ignore[arg-type]
    try:
        # Dates would turn into nanoseconds, complex numbers into their real parts.
        if values is None or np.asarray(values).dtype.kind in "mMcUS":
            raise TypeError
        if hasattr(values, "to_numpy"):
            values = values.to_numpy(dtype=float, na_value=np.nan)
        return np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        raise TypeError(f"{name} must be real numbers, not {values!r:.40}") from None


def number(value: Any, name: str) -> float:
    array = floats(value, name)
    if array.size != 1:
        raise ValueError(f"{name} must be one number, not {array.size}")
    return float(array.item())


def column(values: Any, name: str) -> Floats:
    array = floats(values, name)
    if sum(size != 1 for size in array.shape) > 1:
        raise ValueError(f"{name} must have one dimension, but its shape is {array.shape}")
    return array.ravel() if array.ndim else array


def columns(**named: Any) -> list[Floats]:
    """Of one length. A single number stands for a column of it."""
    arrays = {name: column(values, name) for name, values in named.items()}
    lengths = {name: len(array) for name, array in arrays.items() if array.ndim}
    if len(set(lengths.values())) > 1:
        counts = ", ".join(f"{name} has {length}" for name, length in lengths.items())
        raise ValueError(f"the lengths differ: {counts}")
    return [np.broadcast_to(array, max(lengths.values(), default=1)) for array in arrays.values()]


def limits(pair: Any, name: str, log: bool = False) -> Interval | None:
    if pair is None:
        return None
    ends = floats(pair, name)
    if ends.shape != (2,):
        raise ValueError(f"{name} must be a pair, (low, high)")
    return Interval(float(ends[0]), float(ends[1]), log)


def thin_scatter(x: Floats, y: Floats, across: Axis, up: Axis) -> Indices:
    """One point for each dot that any would ink, and the outermost ones."""
    if len(x) <= _LONG:
        return np.arange(len(x))
    squares = _squares(x, y, across, up)
    shown = np.flatnonzero(~np.isnan(squares))
    kept = shown[np.unique(squares[shown], return_index=True)[1]]
    return np.union1d(kept, _extremes(shown, x, y))


def thin_line(x: Floats, ys: list[Floats], across: Axis, up: Axis) -> Indices:
    """Keeps the ends, the gaps and every spike."""
    if len(x) <= _LONG:
        return np.arange(len(x))
    strips = _strips(x, across, _COLUMNS)
    strips[~np.all(np.abs(ys) <= HUGE, axis=0)] = np.nan
    changes = np.diff(strips[~np.isnan(strips)])
    # A curve that doubles back has to be followed in both directions.
    if len(ys) == 1 and (changes < 0).any() and (changes > 0).any():
        places = _squares(x, ys[0], across, up)
        moves = np.abs(np.diff(np.nan_to_num(places, nan=HUGE)))
        leaps = ~np.isin(moves, (0, 1, _STRIDE - 1, _STRIDE, _STRIDE + 1))
        return np.flatnonzero(np.r_[True, moves > 0] | np.r_[leaps, True])
    # Scattered gaps are finer than a dot, so only whole strips of them are kept.
    shown = np.flatnonzero(~np.isnan(strips))
    kept = [shown[:0]]
    for run in np.split(shown, np.flatnonzero(changes) + 1) if len(shown) else []:
        kept += [run[[0, -1]], _extremes(run, *ys)]
    gaps = shown[:-1][(np.diff(shown) > 1) & (np.abs(changes) > 1)] + 1
    return np.union1d(np.concatenate(kept), gaps)


def _extremes(among: Indices, *arrays: Floats) -> Indices:
    if not len(among):
        return among
    return among[[pick(array[among]) for array in arrays for pick in (np.argmin, np.argmax)]]


def _squares(x: Floats, y: Floats, across: Axis, up: Axis) -> Floats:
    return _strips(x, across, _COLUMNS) * _STRIDE + _strips(y, up, _ROWS)


def _strips(values: Floats, axis: Axis, count: int) -> Floats:
    """Which of `count` equal strips of the axis each value is in, or NaN for a gap."""
    warp = np.log10 if axis.log else np.asarray
    with np.errstate(all="ignore"):
        places = np.array(warp(values), dtype=float)
        places[~(np.abs(places) <= HUGE)] = np.nan
        if np.isnan(places).all():
            return places
        low, high = np.nanmin(places), np.nanmax(places)
        if axis.limits:
            low, high = warp([axis.limits.low, axis.limits.high])
        # The axis may show somewhat more than its limits.
        fractions = np.clip((places - low) / (high - low or 1), -0.7, 1.7)
        return np.asarray(np.floor(fractions * count), dtype=float)
