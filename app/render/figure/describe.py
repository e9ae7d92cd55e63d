"""A figure in sentences, for screen readers."""

from itertools import groupby

from rung.app.render.figure import spec
from rung.app.render.figure.canvas import one_line
from rung.app.render.figure.controls import value_text
from rung.app.render.figure.numbers import extent, number_text


def describe(figure: spec.Figure) -> list[str]:
    sentences = [figure.description]
    for number, panel in enumerate(figure.panels, 1):
        name = f"Plot {number} of {len(figure.panels)}" if len(figure.panels) > 1 else "Plot"
        sentences.append(f"{name}: {panel.title}." if panel.title else f"{name}.")
        sentences += _axes(panel)
        for _, run in groupby(panel.series, lambda series: (type(series), series.label)):
            sentences += _alike(list(run))
    sentences += [_control(number, control) for number, control in enumerate(figure.controls, 1)]
    sentences += [f"{r.label}: {r.text}." if r.label else r.text for r in figure.readouts]
    return [line for line in map(one_line, sentences) if line]


def _axes(panel: spec.Panel) -> list[str]:
    if panel.bars:
        return [f"The bars show {panel.x.title}."] if panel.x.title else []
    return [_axis("x", panel.x), _axis("y", panel.y)]


def _axis(name: str, axis: spec.Axis) -> str:
    facts = [f"shows {axis.title}"] if axis.title else []
    if axis.limits:
        facts.append(f"runs {_interval(axis.limits)}")
    elif axis.log:
        facts.append("has a log scale")
    return f"The {name} axis {' and '.join(facts)}." if facts else ""


def _alike(run: list[spec.Series]) -> list[str]:
    """For neighbours of one kind with one label, such as the levels of a contour plot."""
    first = run[0]
    name = f", {first.label}" if first.label else ""
    if isinstance(first, spec.Contour):
        levels = ", ".join(number_text(s.level) for s in run if isinstance(s, spec.Contour))
        return [f"Contours{name}: at {levels}; {_ranges(run)}."]
    if isinstance(first, spec.Line) and len(run) > 3:
        return [f"{len(run)} lines{name}: {_ranges(run)}."]
    return [f"{kind}{name}: {facts}." for kind, facts in map(_series, run)]


def _series(series: spec.Series) -> tuple[str, str]:
    match series:
        case spec.Scatter():
            count = len(_points(series)) + series.hidden
            return _counted(count, "point"), _ranges([series])
        case spec.Segments():
            return _counted(len(series.x) // 2, "segment"), _ranges([series])
        case spec.Band():
            return "Band", f"x {_range(series.x)}, y {_range(series.low + series.high)}"
        case spec.Histogram():
            return "Histogram", _histogram(series)
        case spec.Bars():
            pairs = zip(series.categories, map(number_text, series.values), strict=True)
            return "Bars", "; ".join(f"{name} {value}" for name, value in pairs) or "none"
        case spec.Rule():
            return "Reference line", f"{'x' if series.vertical else 'y'} = {number_text(series.at)}"
    return "Line", _course(_points(series))


def _points(series: spec.Points) -> list[tuple[float, float]]:
    pairs = zip(series.x, series.y, strict=True)
    return [(x, y) for x, y in pairs if spec.drawable(x) and spec.drawable(y)]


def _course(points: list[tuple[float, float]]) -> str:
    if not points:
        return "nothing to show"
    ends = points[0], points[-1]
    facts = [f"from {_point(ends[0])} to {_point(ends[1])}"]
    for name, pick in (("lowest", min), ("highest", max)):
        turn = pick(points, key=lambda point: point[1])
        if turn[1] not in (ends[0][1], ends[1][1]):
            facts.append(f"{name} at {_point(turn)}")
    return ", ".join(facts)


def _histogram(histogram: spec.Histogram) -> str:
    bins = [(count, n) for n, count in enumerate(histogram.counts) if spec.drawable(count)]
    if not bins:
        return "nothing to show"
    count, n = max(bins)
    return (
        f"{_counted(len(histogram.counts), 'bin')} {_range(histogram.edges)}; "
        f"the tallest, {_range(histogram.edges[n : n + 2])}, reaches {number_text(count)}"
    )


def _control(number: int, control: spec.Control) -> str:
    if isinstance(control, spec.Slider):
        kind = f"a slider {_interval(control.range)}"
        if control.step:
            kind += f" in steps of {number_text(control.step, 6)}"
    elif isinstance(control, spec.Handle):
        kind = f"a movable point, x {_interval(control.x_range)}, y {_interval(control.y_range)}"
    else:
        kind = "a switch"
    return f"Control {number}, {control.label}: {kind}, now {value_text(control)}."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'' if count == 1 else 's'}"


def _point(point: tuple[float, float]) -> str:
    return f"({number_text(point[0])}, {number_text(point[1])})"


def _interval(interval: spec.Interval) -> str:
    return _range([interval.low, interval.high]) + (" on a log scale" if interval.log else "")


def _ranges(run: list[spec.Series]) -> str:
    plotted = (series for series in run if isinstance(series, spec.Points))
    points = [point for series in plotted for point in _points(series)]
    return f"x {_range([x for x, _ in points])}, y {_range([y for _, y in points])}"


def _range(values: list[float]) -> str:
    ends = extent(values)
    if not ends:
        return "empty"
    if ends[0] == ends[1]:
        return f"at {number_text(ends[0])}"
    digits = next(n for n in range(3, 18) if number_text(ends[0], n) != number_text(ends[1], n))
    return f"from {number_text(ends[0], digits)} to {number_text(ends[1], digits)}"
