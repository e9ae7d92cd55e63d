"""Where values fall along an axis, and its ticks."""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from rung.app.render.figure.numbers import extent, magnitude, number_text, rounded, typeset
from rung.app.render.figure.spec import Axis, Interval, distinct, drawable

TICK_WIDTH = 5
# How far past the middle of the last cell a value may lie.
_OVERHANG = 0.3
_FAR = 1e9


class Scale(NamedTuple):
    """A mapping from an axis's values to positions. Cell n covers those from n to n + 1."""

    cells: int
    start: float
    per_cell: float
    log: bool = False
    ticks: tuple[tuple[float, str], ...] = ()
    # What to do to the tick labels to get the values, such as "×1e−9".
    note: str = ""

    def position(self, value: float) -> float:
        """NaN for a gap."""
        if not drawable(value, self.log):
            return math.nan
        place = ((math.log10(value) if self.log else value) - self.start) / self.per_cell
        # Round values lie on the edge between two dots, and must all fall the same way.
        return place + 1e-6 if -_FAR < place < _FAR else math.copysign(_FAR, place)

    def cell(self, value: float) -> int | None:
        position = self.position(value)
        return int(position) if 0 <= position < self.cells else None

    def value(self, cell: int) -> float:
        middle = self.start + (cell + 0.5) * self.per_cell
        if not self.log:
            return rounded(middle, self.per_cell)
        value = 10 ** min(max(middle, -300), 300)
        return rounded(value, value * min(self.per_cell, 1))


def covering(axis: Axis, values: Iterable[float]) -> tuple[float, float]:
    if axis.limits:
        return axis.limits.low, axis.limits.high
    low, high = extent(values, axis.log) or ((1, 10) if axis.log else (0, 1))
    if distinct(low, high):
        return low, high
    if axis.log:
        return low / 10, max(high * 10, 1e-280)
    margin = abs(low) / 2 if abs(low) > 1e-280 else 1
    return low - margin, high + margin


def linear_scale(low: float, high: float, cells: int, spacing: int, on_edges: bool) -> Scale:
    """Ticks about `spacing` cells apart, each in the middle of its cell or on its lower edge.

    The range grows a little so that the ticks are evenly spaced and exactly where they say.
    """
    noted = None
    best_first = sorted(_fits(low, high, cells, spacing, on_edges), reverse=True)
    for _, step, per_cell, start in best_first:
        end = start + per_cell * (cells - 0.01)
        scale = _ticked(Scale(cells, start, per_cell), step, start, end)
        if not scale.note:
            return scale
        noted = noted or scale
    per_cell = (high - low) / max(cells - 1, 0.5)
    exact = Scale(cells, low - per_cell * (0.5 if cells > 1 else 0), per_cell)
    return noted or _ticked(exact, _tick_step(high - low), low, high)


def log_scale(low: float, high: float, cells: int, spacing: int) -> Scale:
    first, last = math.log10(low), math.log10(high)
    per_cell = (last - first) / max(cells - 1, 1)
    scale = Scale(cells, first - per_cell / 2, per_cell, log=True)
    if last - first < 1:
        return _ticked(scale, _tick_step(high - low), low, high)
    stride = math.ceil(0.7 * spacing * per_cell)
    digits = [1]
    if spacing * per_cell < 0.5:
        digits = [1, 2, 5]
    elif spacing * per_cell < 0.8:
        digits = [1, 3]
    powers = [n for n in range(math.floor(first), math.ceil(last) + 1) if n % stride == 0]
    values = [float(f"{digit}e{power}") for power in powers for digit in digits]
    return scale._replace(ticks=tuple((v, _log_label(v)) for v in values))


def within(scale: Scale, cell: int, limits: Interval) -> float:
    return limits.clamped(scale.value(min(max(cell, -1), scale.cells)))


def _fits(
    low: float, high: float, cells: int, spacing: int, on_edges: bool
) -> Iterator[tuple[float, float, float, float]]:
    """Each way to put a whole number of cells between round ticks, with its merit first."""
    span = high - low
    usable = cells if on_edges else cells - 1 + 2 * _OVERHANG
    for power in range(magnitude(span) - 2, magnitude(span) + 1):
        for digit, oddness in ((1, 0), (2, 0), (2.5, 0.07), (4, 0.12), (5, 0)):
            step = float(f"{digit}e{power}")
            widest = math.floor(usable * (step / span) + 1e-9)
            for apart in (widest, widest - 1):
                if apart < max(spacing * 0.6, 1):
                    continue
                per_cell = step / apart
                below, above = (1e-6, 1 - 1e-6) if on_edges else (_OVERHANG, _OVERHANG)
                first = math.floor(low / per_cell + below)
                spare = cells - 1 - (math.ceil(high / per_cell - above) - first)
                if not on_edges and low != 0:
                    # Spare cells go to both ends, but never beyond a zero.
                    first -= spare if high == 0 else spare // 2
                ticks = (first + cells - 1) // apart - (first - 1) // apart
                filled = span / per_cell / usable
                if spare >= 0 and ticks >= 2 and filled > 0.6:
                    merit = filled - oddness - 0.15 * abs(math.log(apart / spacing))
                    if ticks == 2:
                        merit -= 0.15
                    start = (first if on_edges else first - 0.5) * per_cell
                    yield merit, step, per_cell, start


def _tick_step(span: float) -> float:
    """The largest round step that is sure to give two ticks."""
    steps = (float(f"{digit}e{magnitude(span / 2)}") for digit in (5, 2, 1))
    return next(step for step in steps if step <= span / 2 * (1 + 1e-6))


def _ticked(scale: Scale, step: float, low: float, high: float) -> Scale:
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    values = [rounded(count * step, step) for count in counts]
    labels, note = _labels(values, step)
    return scale._replace(ticks=tuple(zip(values, labels, strict=True)), note=note)


def _labels(values: list[float], step: float) -> tuple[list[str], str]:
    """No wider than TICK_WIDTH, with a note of any factor or offset that it took."""
    largest = max(map(abs, values), default=0) or 1
    for power, suffix in ((0, ""), (3, "k"), (6, "M"), (9, "B")):
        labels = _decimals([value / 10**power for value in values], suffix)
        if labels and (power or largest < 10_000):
            return labels, ""
    offset = values[0] if largest > 50 * step else 0
    power = magnitude(max(abs(value - offset) for value in values) or step)
    scaled = [round((value - offset) / float(f"1e{power}"), 2) for value in values]
    factor = typeset(f"×1e{power}") if power else ""
    sign = "+" if offset > 0 else ""
    shift = sign + number_text(offset, 14) if offset else ""
    return [typeset(f"{value + 0.0:g}") for value in scaled], f"{factor} {shift}".strip()


def _decimals(values: list[float], suffix: str) -> list[str] | None:
    """All to the same number of places, if so few characters can show them exactly."""
    step = min((b - a for a, b in pairwise(values)), default=abs(sum(values)))
    for places in range(TICK_WIDTH - 1):
        if all(abs(round(value, places) - value) <= step * 1e-3 for value in values):
            labels = [typeset(f"{value:.{places}f}") + suffix if value else "0" for value in values]
            return labels if all(len(label) <= TICK_WIDTH for label in labels) else None
    return None


def _log_label(value: float) -> str:
    return typeset(f"{value:g}" if 0.001 <= value < 10_000 else f"{value:.0e}")
