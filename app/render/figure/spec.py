"""A figure as plain data. Its worker is untrusted, so whatever decodes must be safe to draw."""

import math
from collections.abc import Iterable, Sized

from msgspec import Struct

MAX_PANELS = 6
MAX_SERIES = 100
MAX_POINTS = 60_000
# Fewer, since one point of a line can cost a stroke across the whole panel.
MAX_JOINED_POINTS = 15_000
MAX_CATEGORIES = 60
# One for each digit key.
MAX_CONTROLS = 9
MAX_READOUTS = 12
MAX_LABEL = 200
MAX_DESCRIPTION = 2000
# Larger numbers are gaps, as infinity is, so that no difference overflows.
HUGE = 1e300

Setting = bool | float | tuple[float, float]


def drawable(value: float, log: bool = False) -> bool:
    return (1 / HUGE if log else -HUGE) <= value <= HUGE


def distinct(low: float, high: float) -> bool:
    """Whether floats leave room for ticks between the two."""
    return high - low > max(abs(low) * 1e-11, abs(high) * 1e-11, 1e-290)


class Interval(Struct, frozen=True, array_like=True):
    """A range of values, on a linear or a log scale."""

    low: float
    high: float
    log: bool = False

    def __post_init__(self) -> None:
        if not (drawable(self.low) and drawable(self.high) and distinct(self.low, self.high)):
            raise ValueError(f"a range goes from low to high, not {self.low:g} to {self.high:g}")
        if not drawable(self.low, self.log):
            raise ValueError(f"a log range starts above zero, not at {self.low:g}")

    def __contains__(self, value: float) -> bool:
        return self.low <= value <= self.high

    def clamped(self, value: float) -> float:
        return min(max(value, self.low), self.high)

    def fraction(self, value: float) -> float:
        low, high, at = map(math.log if self.log else float, (self.low, self.high, value))
        return (at - low) / (high - low)

    def at(self, fraction: float) -> float:
        if not 0 < fraction < 1:
            return self.low if fraction <= 0 else self.high
        if self.log:
            return math.pow(self.low, 1 - fraction) * math.pow(self.high, fraction)
        return self.low + fraction * (self.high - self.low)


class Labelled(Struct, frozen=True, tag=True, array_like=True):
    """A series or a control."""

    label: str


class Points(Labelled, frozen=True):
    """A series of x and y values."""

    x: list[float]
    y: list[float]

    def __post_init__(self) -> None:
        _require_same_length(self.x, self.y)


class Line(Points, frozen=True):
    """Points that are joined in order."""


class Segments(Points, frozen=True):
    """Separate strokes: each two points in turn are the ends of one."""


class Scatter(Points, frozen=True):
    """Points that are drawn one by one."""

    # How many more were left out for lying on top of these.
    hidden: int = 0


class Contour(Points, frozen=True):
    """Every curve at one level, with gaps between them."""

    level: float


class Band(Labelled, frozen=True):
    """The shaded area between two curves."""

    x: list[float]
    low: list[float]
    high: list[float]

    def __post_init__(self) -> None:
        _require_same_length(self.x, self.low, self.high)


class Histogram(Labelled, frozen=True):
    """Counts in bins, with one more edge than there are counts."""

    edges: list[float]
    counts: list[float]

    def __post_init__(self) -> None:
        _require_same_length(self.edges[1:], self.counts)


class Bars(Labelled, frozen=True):
    """A value for each category."""

    categories: list[str]
    values: list[float]

    def __post_init__(self) -> None:
        _require_same_length(self.categories, self.values)
        _require_short(self.categories)


class Rule(Labelled, frozen=True):
    """A reference line across the whole plot."""

    vertical: bool
    at: float


Series = Line | Segments | Scatter | Contour | Band | Histogram | Bars | Rule


def coordinates(series: Series) -> tuple[list[float], list[float]]:
    """The x and the y values that the axes must cover."""
    match series:
        case Band():
            return series.x, series.low + series.high
        case Histogram():
            return series.edges, [0.0, *series.counts]
        case Bars():
            return [0.0, *series.values], []
        case Rule():
            return ([series.at], []) if series.vertical else ([], [series.at])
    return series.x, series.y


class Axis(Struct, frozen=True, array_like=True):
    """An axis's title and range. Without limits, it covers the data."""

    title: str = ""
    limits: Interval | None = None
    log: bool = False

    def __post_init__(self) -> None:
        if self.limits and self.limits.log != self.log:
            raise ValueError("an axis and its limits are both log or both linear")


class Panel(Struct, frozen=True, array_like=True):
    """One plot of a figure."""

    title: str
    x: Axis
    y: Axis
    series: list[Series]

    def __post_init__(self) -> None:
        _require_short([self.title, self.x.title, self.y.title, *(s.label for s in self.series)])
        _require_at_most(len(self.series), MAX_SERIES, "series in a plot")
        _require_at_most(len(self.categories), MAX_CATEGORIES, "categories in a plot")
        if self.y.log:
            raise ValueError("only x can have a log scale")
        others = (s for s in self.series if not isinstance(s, Bars))
        if self.bars and (self.x.log or any(not (type(s) is Rule and s.vertical) for s in others)):
            raise ValueError("bars need a linear plot, which they share only with bars and vlines")

    @property
    def bars(self) -> list[Bars]:
        return [series for series in self.series if isinstance(series, Bars)]

    @property
    def categories(self) -> list[str]:
        return list(dict.fromkeys(name for bars in self.bars for name in bars.categories))


class Slider(Labelled, frozen=True):
    """A control for a number."""

    value: float
    range: Interval
    # Without one, it stops at round values.
    step: float | None = None

    def __post_init__(self) -> None:
        _require_within(self.value, self.range)
        span = self.range.high - self.range.low
        if self.step is not None and not span * 1e-15 <= self.step <= span * (1 + 1e-9):
            raise ValueError("a slider's step is positive, and no larger than its range")


class Toggle(Labelled, frozen=True):
    """A control that is on or off."""

    value: bool


class Handle(Labelled, frozen=True):
    """A point that can be dragged about in one panel."""

    value: tuple[float, float]
    panel: int
    x_range: Interval
    y_range: Interval

    def __post_init__(self) -> None:
        _require_within(self.value[0], self.x_range)
        _require_within(self.value[1], self.y_range)


Control = Slider | Toggle | Handle


class Readout(Struct, frozen=True, array_like=True):
    """A labelled value that is shown under the plots."""

    label: str
    text: str
    numeric: bool = True


class Figure(Struct, frozen=True):
    """Plots, with the controls and readouts under them."""

    panels: list[Panel]
    controls: list[Control] = []
    readouts: list[Readout] = []
    description: str = ""

    def __post_init__(self) -> None:
        _require_at_most(len(self.panels), MAX_PANELS, "plots")
        _require_at_most(len(self.controls), MAX_CONTROLS, "controls")
        _require_at_most(len(self.readouts), MAX_READOUTS, "readouts")
        _require_at_most(len(self.description), MAX_DESCRIPTION, "characters of description")
        _require_short(control.label for control in self.controls)
        _require_short(text for readout in self.readouts for text in (readout.label, readout.text))
        sizes = [(s, max(map(len, coordinates(s)))) for p in self.panels for s in p.series]
        joined = sum(size for series, size in sizes if not isinstance(series, Scatter))
        _require_at_most(sum(size for _, size in sizes), MAX_POINTS, "points")
        _require_at_most(joined, MAX_JOINED_POINTS, "points outside scatter plots")
        if len({control.label for control in self.controls}) < len(self.controls):
            raise ValueError("each control needs a label of its own")
        for control in self.controls:
            if isinstance(control, Handle) and not self._holds(control):
                raise ValueError("a handle needs a plot with xlim and ylim, and without bars")

    def _holds(self, handle: Handle) -> bool:
        if not 0 <= handle.panel < len(self.panels):
            return False
        panel = self.panels[handle.panel]
        limits = panel.x.limits, panel.y.limits
        return not panel.bars and limits == (handle.x_range, handle.y_range)


def _require_same_length(*columns: Sized) -> None:
    if len(set(map(len, columns))) > 1:
        raise ValueError("the lengths differ")


def _require_at_most(count: int, limit: int, what: str) -> None:
    if count > limit:
        raise ValueError(f"a figure can have at most {limit:,} {what}, not {count:,}")


def _require_short(labels: Iterable[str]) -> None:
    _require_at_most(max(map(len, labels), default=0), MAX_LABEL, "characters in a label")


def _require_within(value: float, interval: Interval) -> None:
    if value not in interval:
        raise ValueError(f"{value:g} is not between {interval.low:g} and {interval.high:g}")
