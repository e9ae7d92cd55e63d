"""Each kind of series, drawn inside the axes."""

import math
from itertools import pairwise

from rich.cells import cell_len

from rung.app.render.figure import spec
from rung.app.render.figure.area import BRAILLE, Area, Cell, dots_by_cell
from rung.app.render.figure.canvas import one_line
from rung.app.render.figure.looks import FINE, Look, Looks, is_cloud
from rung.app.render.figure.numbers import number_text

_EIGHTHS = " ▁▂▃▄▅▆▇█"
_BACKGROUND = 0.01
_QUARTERS = " ▘▝▀▖▌▞▛▗▚▐▜▄▙▟█"
# Upper left, upper right, lower left and lower right.
_DOTS_OF_QUARTERS = (0x03, 0x18, 0x44, 0xA0)
_TOP_DOTS, _BOTTOM_DOTS = 0x09, 0xC0
_HIGH_AND_LOW = {"×": ("ˣ", "ₓ"), "+": ("⁺", "₊"), "○": ("°", "ₒ")}


def draw_marks(area: Area, everything: list[spec.Series], looks: Looks) -> None:
    levels: list[tuple[spec.Contour, list[Cell]]] = []
    for series in in_layers(everything, looks):
        look = looks.of(series)
        match series:
            case spec.Band():
                _band(area, series, look)
            case spec.Histogram() if look.glyph:
                _columns(area, series, look)
            case spec.Histogram():
                _outline(area, series, look)
            case spec.Rule():
                _rule(area, series, look)
            case spec.Scatter():
                _scatter(area, series, look)
            case spec.Segments():
                ends = area.places(series.x, series.y)
                sticks = (area.stroke(ends[n : n + 2], look.dashes) for n in range(0, len(ends), 2))
                area.ink(set().union(*sticks), look.colour)
            case spec.Line() | spec.Contour():
                dots = area.stroke(area.places(series.x, series.y), look.dashes)
                cells = area.ink(dots, look.colour)
                if isinstance(series, spec.Contour) and series.label in looks.numbered:
                    levels.append((series, cells))
    for contour, cells in levels:
        text = number_text(contour.level)
        starts = [(x - len(text) // 2, y) for x, y in sorted(cells, reverse=True)]
        area.note(text, looks.of(contour).colour, starts, at_most=len(text) + 2)
    for series in everything:
        if isinstance(series, spec.Rule) and series.label:
            _name_rule(area, series, looks.of(series))


def in_layers(everything: list[spec.Series], looks: Looks) -> list[spec.Series]:
    return sorted(everything, key=lambda series: _layer(series, looks.of(series)))


def _layer(series: spec.Series, look: Look) -> int:
    """Higher layers are drawn later, and so on top."""
    if isinstance(series, spec.Band | spec.Histogram) and look.glyph:
        return 0
    if isinstance(series, spec.Scatter):
        return 2 if is_cloud(series) else 5
    if isinstance(series, spec.Rule):
        return 1
    return 4 if isinstance(series, spec.Line) else 3


def _scatter(area: Area, scatter: spec.Scatter, look: Look) -> None:
    width, height = area.box.width * 2, area.box.height * 4
    places = area.places(scatter.x, scatter.y)
    dots = {(int(x), int(y)) for x, y in places if 0 <= x < width and 0 <= y < height}
    for cell, bits in dots_by_cell(dots).items():
        # A lone point is there to be seen, more than to be compared with others.
        glyph = look.glyph if len(places) == 1 else _placed(look.glyph, bits)
        area.put(cell, glyph, look.colour, 3)


def _placed(marker: str, bits: int) -> str:
    """The form of a marker that shows where in its cell these Braille dots are."""
    if marker == FINE:
        return chr(BRAILLE + bits)
    if marker == "•":
        return _QUARTERS[sum(2**n for n, dots in enumerate(_DOTS_OF_QUARTERS) if bits & dots)]
    high, low = _HIGH_AND_LOW.get(marker, (marker, marker))
    if not bits & ~_TOP_DOTS:
        return high
    return marker if bits & ~_BOTTOM_DOTS else low


def _band(area: Area, band: spec.Band, look: Look) -> None:
    spans: dict[int, tuple[float, float]] = {}
    edges = zip(area.places(band.x, band.low), area.places(band.x, band.high), strict=True)
    for ((x0, low0), (_, high0)), ((x1, low1), (_, high1)) in pairwise(edges):
        if math.isnan(x0 + x1 + low0 + low1 + high0 + high1):
            continue
        left, right = math.floor(min(x0, x1)), math.floor(max(x0, x1))
        for column in range(max(left, 0), min(right + 1, area.box.width * 2)):
            along = min(max((column + 0.5 - x0) / (x1 - x0), 0), 1) if x1 != x0 else 0
            ends = low0 + (low1 - low0) * along, high0 + (high1 - high0) * along
            both = ends + spans.get(column, ends)
            spans[column] = min(both), max(both)
    rows = {
        column: range(max(math.floor(low), 0), min(math.floor(high) + 1, area.box.height * 4))
        for column, (low, high) in spans.items()
    }
    inside = dots_by_cell((column, row) for column in rows for row in rows[column])
    for cell, bits in inside.items():
        if bits.bit_count() >= 4:
            area.fills[cell] = look.fill
            area.put(cell, look.glyph, look.colour, _BACKGROUND)
        elif cell not in area.fills:
            area.put(cell, chr(BRAILLE + bits), look.colour, _BACKGROUND)


def _columns(area: Area, histogram: spec.Histogram, look: Look) -> None:
    tops: dict[int, float] = {}
    edges = map(area.x.position, histogram.edges)
    for (left, right), count in zip(pairwise(edges), histogram.counts, strict=True):
        top = area.y.position(count)
        if count > 0 and not math.isnan(left + right + top):
            # A bin narrower than a cell shares one, and the taller shows.
            first, end = round(left - 0.01), round(right - 0.01)
            if first == end:
                first = math.floor((left + right) / 2)
            for column in range(max(first, 0), min(max(end, first + 1), area.box.width)):
                tops[column] = max(top, tops.get(column, top))
    base = max(round(area.y.position(0)), 0)
    for column, top in tops.items():
        for row in range(base, min(math.ceil(top), area.box.height)):
            eighths = min(round((top - row) * 8), 8)
            if row == base:
                # No count is too small to see.
                eighths = max(eighths, 1)
            if eighths:
                area.put((column, row), _EIGHTHS[eighths], look.colour)
            if eighths > 4:
                area.fills[column, row] = look.fill


def _outline(area: Area, histogram: spec.Histogram, look: Look) -> None:
    xs: list[float] = []
    ys: list[float] = []
    steps = pairwise([0, *histogram.counts, 0])
    for edge, (before, after) in zip(histogram.edges, steps, strict=False):
        xs += [edge, edge, edge]
        # Empty bins are left blank.
        ys += [before, after, after or math.nan] if before or after else [math.nan] * 3
    area.ink(area.stroke(area.places(xs, ys), look.dashes), look.colour)


def _rule(area: Area, rule: spec.Rule, look: Look) -> None:
    for cell in filter(area.hides_little, _cells_along(area, rule)):
        area.put(cell, "┊" if rule.vertical else "┈", look.colour, _BACKGROUND)


def _name_rule(area: Area, rule: spec.Rule, look: Look) -> None:
    text = one_line(rule.label)
    starts = cells = _cells_along(area, rule)[::-1]
    if rule.vertical:
        starts = [(x + shift, y) for x, y in cells for shift in (1, -cell_len(text))]
    area.note(text, look.colour, starts)


def _cells_along(area: Area, rule: spec.Rule) -> list[Cell]:
    at = (area.x if rule.vertical else area.y).cell(rule.at)
    if at is None:
        return []
    if rule.vertical:
        return [(at, row) for row in range(area.box.height)]
    return [(column, at) for column in range(area.box.width)]
