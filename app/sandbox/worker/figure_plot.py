"""One panel of a figure, as an author's script fills it."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from rung.app.render.figure.numbers import round_step, rounded
from rung.app.render.figure.spec import (
    HUGE,
    Axis,
    Band,
    Bars,
    Contour,
    Handle,
    Histogram,
    Line,
    Panel,
    Rule,
    Scatter,
    Segments,
    Series,
    distinct,
)
from rung.app.sandbox.worker.figure_data import (
    Floats,
    column,
    columns,
    floats,
    number,
    thin_line,
    thin_scatter,
    words,
)

_MAX_LEVELS = 30


class Plot:
    """What `fig.plot()` returns. Its methods add series to one panel."""

    def __init__(
        self, title: str, x: Axis, y: Axis, index: int, add_handle: Callable[[Handle], Handle]
    ) -> None:
        self._panel = Panel(title, x, y, [])
        self._axes = x, y
        self._index = index
        self._add_handle = add_handle

    def line(self, x: Any, y: Any, label: str = "") -> None:
        self._add(Line(words(label), *self._thinned(*columns(x=x, y=y))))

    def scatter(self, x: Any, y: Any, label: str = "") -> None:
        x, y = columns(x=x, y=y)
        kept = thin_scatter(x, y, *self._axes)
        hidden = np.isfinite(x) & np.isfinite(y)
        hidden[kept] = False
        self._add(Scatter(words(label), x[kept].tolist(), y[kept].tolist(), int(hidden.sum())))

    def band(self, x: Any, low: Any, high: Any, label: str = "") -> None:
        x, low, high = columns(x=x, low=low, high=high)
        order = np.argsort(x, kind="stable")
        across, *edges = self._thinned(x[order], low[order], high[order])
        self._add(Band(words(label), across, *edges))

    def segments(self, x0: Any, y0: Any, x1: Any, y1: Any, label: str = "") -> None:
        x0, y0, x1, y1 = columns(x0=x0, y0=y0, x1=x1, y1=y1)
        x, y = np.c_[x0, x1].ravel(), np.c_[y0, y1].ravel()
        self._add(Segments(words(label), x.tolist(), y.tolist()))

    def bars(self, labels: Any, values: Any, label: str = "") -> None:
        names = [words(name) for name in ([labels] if isinstance(labels, str) else labels)]
        _, values = columns(labels=range(len(names)), values=values)
        if repeated := [name for name, count in Counter(names).items() if count > 1]:
            raise ValueError(f"two bars are named {repeated[0]!r}; to group, call bars() again")
        self._add(Bars(words(label), names, values.tolist()))

    def histogram(self, values: Any, bins: Any = 20, label: str = "") -> None:
        """`bins` is their edges, or how many; they span xlim if there is one."""
        across = self._panel.x
        values = column(values, "values").ravel()
        values = values[np.isfinite(values) & ((values > 0) | (not across.log))]
        if np.ndim(bins):
            edges = column(bins, "bins")
        else:
            warp = np.log10 if across.log else np.asarray
            span = warp([across.limits.low, across.limits.high]).tolist() if across.limits else None
            edges = np.histogram_bin_edges(warp(values), bins, span)
            if across.log:
                # Not a hair inside the outermost values, which would drop them.
                edges = 10**edges * np.linspace(1 - 1e-12, 1 + 1e-12, len(edges))
        counts = np.histogram(values, edges)[0].astype(float)
        self._add(Histogram(words(label), edges.tolist(), counts.tolist()))

    def contour(self, x: Any, y: Any, z: Any, levels: Any = 6, label: str = "") -> None:
        """`z[row, column]` is at `(x[column], y[row])`. `levels` is a list, or a rough count."""
        from contourpy import contour_generator  # noqa: PLC0415 (slow, and seldom used)

        x, y, z = floats(x, "x"), floats(y, "y"), floats(z, "z")
        grids = x.shape == y.shape == z.shape
        if z.ndim != 2 or not (grids or y.shape + x.shape == z.shape):
            raise ValueError(
                f"z needs a row for each y and a column for each x, but the shapes are "
                f"x {x.shape}, y {y.shape} and z {z.shape}"
            )
        tracer = contour_generator(x, y, np.ma.masked_invalid(z), line_type="ChunkCombinedNan")
        for level in _levels(z, levels):
            traced: Any = tracer.lines(level)[0][0]
            points = np.empty((0, 2)) if traced is None else traced
            across, up = self._thinned(points[:, 0], points[:, 1])
            self._add(Contour(words(label), across, up, level))

    def hline(self, y: float, label: str = "") -> None:
        self._add(Rule(words(label), False, number(y, "y")))

    def vline(self, x: float, label: str = "") -> None:
        self._add(Rule(words(label), True, number(x, "x")))

    def handle(self, label: str, x: float, y: float) -> tuple[float, float]:
        across, up = self._panel.x.limits, self._panel.y.limits
        if across is None or up is None:
            raise ValueError("a handle needs xlim and ylim on its plot, so the axes hold still")
        start = across.clamped(number(x, "x")), up.clamped(number(y, "y"))
        return self._add_handle(Handle(words(label), start, self._index, across, up)).value

    def finish(self) -> Panel:
        return self._panel

    def _add(self, series: Series) -> None:
        # Checked now, so that an error points at the script's line.
        self._panel = Panel(self._panel.title, *self._axes, [*self._panel.series, series])

    def _thinned(self, x: Floats, *ys: Floats) -> list[list[float]]:
        kept = thin_line(x, list(ys), *self._axes)
        return [values[kept].tolist() for values in (x, *ys)]


def _levels(z: Floats, levels: Any) -> list[float]:
    counted = isinstance(levels, int | np.integer)
    chosen: list[float] = [] if counted else column(levels, "levels").ravel().tolist()
    if not 0 < (levels if counted else len(chosen)) <= _MAX_LEVELS:
        raise ValueError(f"a contour plot has 1 to {_MAX_LEVELS} levels; for one, write [0.0]")
    if not counted:
        return chosen
    heights = z[np.abs(z) <= HUGE]
    low, high = (float(heights.min()), float(heights.max())) if len(heights) else (0.0, 0.0)
    if not distinct(low, high):
        return [low]
    step = round_step((high - low) / (levels + 1))
    inside = range(int(low // step) + 1, int(-(-high // step)))
    return [rounded(n * step, step) for n in inside] or [(low + high) / 2]
