"""The inside of a plot in real pixels. Its axes, notes and controls stay text."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from PIL import Image, ImageDraw

from rung.app.render.figure import spec
from rung.app.render.figure.area import Area
from rung.app.render.figure.looks import FINE, HANDLE, Look, Looks, is_cloud
from rung.app.render.figure.marks import in_layers
from rung.app.render.pictures.fitting import Graphics, Patch

Point = tuple[float, float]

# Pillow's shapes have hard edges, so they are drawn this many times too large and then shrunk.
_SMOOTHING = 2
# Sizes, as shares of a row's height.
_LINE, _THIN_LINE, _MARKER, _SPECK, _DASH = 0.1, 0.055, 0.19, 0.08, 0.17
_BAND_OPACITY = "50"
# A figure of many dashed lines has some drawn solid, and stays quick.
_MOST_DASHES = 20_000
# The corners of each marker that is not round, around a centre at (0, 0).
_CORNERS = {
    "◆": ((0, -1.3), (1.3, 0), (0, 1.3), (-1.3, 0)),
    "▲": ((0, -1.3), (1.2, 0.9), (-1.2, 0.9)),
    "▽": ((0, 1.3), (1.2, -0.9), (-1.2, -0.9)),
    "□": ((-1, -1), (1, -1), (1, 1), (-1, 1)),
}
_CROSSES = {"×": ((1, 1), (1, -1)), "+": ((1.3, 0), (0, 1.3))}


class Pixels:
    """Draws the plots of one figure, and keeps their patches."""

    def __init__(self, graphics: Graphics, background: str) -> None:
        self._graphics, self._background = graphics, background
        self.patches: list[Patch] = []

    def cover(
        self,
        area: Area,
        everything: list[spec.Series],
        looks: Looks,
        handles: Sequence[tuple[Point, bool]],
    ) -> None:
        """In place of all but the notes. Each handle comes with whether it is selected."""
        sheet = _Sheet(area, self._graphics, self._background)
        for series in in_layers(everything, looks):
            sheet.draw(series, looks.of(series))
        for value, is_selected in handles:
            sheet.handle(sheet.point(*value), looks.palette.bad, is_selected)
        patch = Patch(sheet.image.reduce(_SMOOTHING), self._graphics)
        self.patches.append(patch)
        box = area.box
        for row in range(box.height):
            style = None
            for column in range(box.width):
                if (column, box.height - 1 - row) in area.noted:
                    style = None
                else:
                    style = style or patch.style_from(column, row)
                    area.canvas.put(box.left + column, box.top + row, " ", style)


class _Sheet:
    """The pixels of one plot, on the same scales as its cells, so that ticks and drags agree."""

    def __init__(self, area: Area, graphics: Graphics, background: str) -> None:
        self._area = area
        self._across, self._down = (_SMOOTHING * size for size in graphics[1:3])
        size = area.box.width * self._across, area.box.height * self._down
        self.image = Image.new("RGB", size, background)
        self._pen = ImageDraw.Draw(self.image, "RGBA")
        self._dashes_left = _MOST_DASHES

    def point(self, x: float, y: float) -> Point:
        across, up = self._area.x.position(x), self._area.y.position(y)
        return across * self._across, self.image.height - up * self._down

    def draw(self, series: spec.Series, look: Look) -> None:
        match series:
            case spec.Band():
                self._band(series, look)
            case spec.Histogram():
                self._histogram(series, look)
            case spec.Rule():
                x, y = self.point(series.at, series.at)
                ends: list[Point] = [(0, y), (self.image.width, y)]
                if series.vertical:
                    ends = [(x, 0), (x, self.image.height)]
                self._stroke(ends, look._replace(dashes="10"), _THIN_LINE)
            case spec.Scatter():
                for point in filter(self._holds, map(self.point, series.x, series.y)):
                    self._marker(point, look, _SPECK if is_cloud(series) else _MARKER)
            case spec.Segments():
                points = list(map(self.point, series.x, series.y))
                for start in range(0, len(points), 2):
                    self._stroke(points[start : start + 2], look, _THIN_LINE)
            case spec.Line() | spec.Contour():
                weight = _LINE if isinstance(series, spec.Line) else _THIN_LINE
                self._stroke(list(map(self.point, series.x, series.y)), look, weight)

    def handle(self, point: Point, colour: str, is_selected: bool) -> None:
        if self._holds(point):
            radius = self._down * (0.42 if is_selected else 0.3)
            self._pen.circle(point, radius, outline=colour, width=self._thickness(_LINE))
            self._pen.circle(point, radius / 2, colour)

    def _holds(self, point: Point) -> bool:
        return 0 <= point[0] <= self.image.width and 0 <= point[1] <= self.image.height

    def _thickness(self, weight: float) -> int:
        return max(round(weight * self._down), _SMOOTHING)

    def _marker(self, point: Point, look: Look, size: float) -> None:
        (x, y), radius, glyph, thin = point, size * self._down, look.glyph, self._thickness(_LINE)
        if glyph == HANDLE:
            self.handle(point, look.colour.split()[-1], is_selected=False)
        elif glyph in _CROSSES:
            for dx, dy in _CROSSES[glyph]:
                ends = [(x - dx * radius, y - dy * radius), (x + dx * radius, y + dy * radius)]
                self._pen.line(ends, look.colour, thin)
        elif glyph in _CORNERS:
            corners = [(x + dx * radius, y + dy * radius) for dx, dy in _CORNERS[glyph]]
            if glyph in "▽□":
                self._pen.line([*corners, corners[0]], look.colour, thin)
            else:
                self._pen.polygon(corners, look.colour)
        elif glyph == "○":
            self._pen.circle(point, radius * 1.2, outline=look.colour, width=thin)
        else:
            self._pen.circle(point, radius, look.colour + ("b0" if glyph == FINE else ""))

    def _stroke(self, points: list[Point], look: Look, weight: float) -> None:
        thickness, dash = self._thickness(weight), _DASH * self._down
        travelled = 0.0
        for start, end in pairwise([*points, (math.nan, math.nan)]):
            if math.isnan(sum(end)) and self._holds(start):
                # A point before a gap still shows, even if it is alone.
                self._pen.circle(start, thickness / 2, look.colour)
            if not (inside := clipped(start, end, *self.image.size)):
                continue
            if look.dashes == "1" or self._dashes_left <= 0:
                self._pen.line(inside, look.colour, thickness)
                continue
            length = math.dist(*inside) / dash
            for first, last in _inked(travelled, length, look.dashes):
                self._dashes_left -= 1
                piece = [_along(*inside, first), _along(*inside, last)]
                self._pen.line(piece, look.colour, thickness)
            travelled += length

    def _band(self, band: spec.Band, look: Look) -> None:
        edges = zip(
            map(self.point, band.x, band.low), map(self.point, band.x, band.high), strict=True
        )
        for is_gap, run in groupby(edges, lambda edge: math.isnan(sum(edge[0] + edge[1]))):
            lows, highs = zip(*run, strict=True)
            if not is_gap:
                outline = [self._near(point) for point in (*lows, *reversed(highs))]
                self._pen.polygon(outline, look.ink + _BAND_OPACITY)

    def _histogram(self, histogram: spec.Histogram, look: Look) -> None:
        outline: list[Point] = []
        for (start, end), count in zip(pairwise(histogram.edges), histogram.counts, strict=True):
            corners = [
                self.point(*at) for at in ((start, 0), (start, count), (end, count), (end, 0))
            ]
            if math.isnan(sum(map(sum, corners))):
                continue
            outline += corners[1:3] if outline else corners[:3]
            if look.glyph and count > 0:
                self._pen.polygon(list(map(self._near, corners)), look.colour)
                self._stroke(corners, Look(look.ink), _THIN_LINE)
        if outline and not look.glyph:
            self._stroke([*outline, (outline[-1][0], outline[0][1])], look, _LINE)

    def _near(self, point: Point) -> Point:
        """Pillow counts in 32 bits, and a value may be far outside its axes."""
        x, y = (min(max(value, -1e6), 1e6) for value in point)
        return x, y


def clipped(start: Point, end: Point, width: int, height: int) -> tuple[Point, Point] | None:
    """The part of a line that is inside a rectangle at the origin."""
    if math.isnan(sum(start + end)):
        return None
    enters, leaves = 0.0, 1.0
    for at, to, size in zip(start, end, (width, height), strict=True):
        if at != to:
            first, last = sorted((-at / (to - at), (size - at) / (to - at)))
            enters, leaves = max(enters, first), min(leaves, last)
        elif not 0 <= at <= size:
            return None
    return (_along(start, end, enters), _along(start, end, leaves)) if enters <= leaves else None


def _along(start: Point, end: Point, share: float) -> Point:
    return start[0] + (end[0] - start[0]) * share, start[1] + (end[1] - start[1]) * share


def _inked(travelled: float, length: float, dashes: str) -> Iterator[tuple[float, float]]:
    """The inked parts of a piece of a dashed line, as shares of it. Lengths count in dashes."""
    for step in range(int(travelled), math.ceil(travelled + length)):
        if length and dashes[step % len(dashes)] == "1":
            yield max((step - travelled) / length, 0), min((step + 1 - travelled) / length, 1)
