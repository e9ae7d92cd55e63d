"""The part of a panel that is inside its axes, where each cell has two by four Braille dots."""

import math
from collections.abc import Iterable, Iterator
from itertools import cycle, pairwise

from rich.cells import cell_len

from rung.app.render.figure.canvas import Box, Canvas, shortened
from rung.app.render.figure.scale import Scale

# Both count from the bottom left.
Cell = tuple[int, int]
Dot = tuple[int, int]
Place = tuple[float, float]

BRAILLE = 0x2800
_BITS = ((0x40, 0x04, 0x02, 0x01), (0x80, 0x20, 0x10, 0x08))


def dots_by_cell(dots: Iterable[Dot]) -> dict[Cell, int]:
    cells: dict[Cell, int] = {}
    for x, y in dots:
        cell = x // 2, y // 4
        cells[cell] = cells.get(cell, 0) | _BITS[x % 2][y % 4]
    return cells


class Area:
    """The inside of one plot, which remembers what is drawn where so that notes can avoid it."""

    def __init__(self, canvas: Canvas, box: Box, x: Scale, y: Scale) -> None:
        self.canvas, self.box, self.x, self.y = canvas, box, x, y
        self._inked: dict[Cell, int] = {}
        # What a note costs by covering each cell.
        self._worth: dict[Cell, float] = {}
        # Backgrounds, which stay behind whatever is drawn later.
        self.fills: dict[Cell, str] = {}
        self.noted: set[Cell] = set()

    def put(self, cell: Cell, glyph: str, style: str, worth: float = 1) -> None:
        column, row = cell
        if 0 <= column < self.box.width and 0 <= row < self.box.height:
            if fill := self.fills.get(cell):
                style = f"{style} on {fill}"
            self.canvas.put(self.box.left + column, self.box.bottom - 1 - row, glyph, style)
            self._worth[cell] = worth
            self.noted.discard(cell)

    def hides_little(self, cell: Cell) -> bool:
        return self._worth.get(cell, 0) < 1 or cell in self.fills

    def cell(self, x: float, y: float) -> Cell | None:
        column, row = self.x.cell(x), self.y.cell(y)
        return None if column is None or row is None else (column, row)

    def places(self, xs: Iterable[float], ys: Iterable[float]) -> list[Place]:
        """Measured in dots."""
        across, up = self.x.position, self.y.position
        return [(across(x) * 2, up(y) * 4) for x, y in zip(xs, ys, strict=True)]

    def ink(self, dots: Iterable[Dot], style: str) -> list[Cell]:
        """Adds to the dots already there. A cell has one colour, so the last one wins."""
        cells = dots_by_cell(dots)
        for cell, bits in cells.items():
            self._inked[cell] = bits | self._inked.get(cell, 0)
            self.put(cell, chr(BRAILLE + self._inked[cell]), style)
        return list(cells)

    def stroke(self, places: list[Place], dashes: str = "1") -> set[Dot]:
        dots: list[Dot] = []
        for start, end in pairwise([*places, (math.nan, math.nan)]):
            # A point before a gap still shows, even if it is alone.
            piece = self._between(start, start if math.isnan(sum(end)) else end)
            dots += piece[1:] if piece and dots and piece[0] == dots[-1] else piece
        return {dot for dot, dash in zip(dots, cycle(dashes)) if dash == "1"}

    def note(self, text: str, style: str, starts: Iterable[Cell], at_most: float = 1e9) -> None:
        """Written from whichever of `starts` covers least, unless that is more than `at_most`."""
        text = shortened(text, self.box.width)
        size = cell_len(text)

        def covered(start: Cell, margin: int = 0) -> Iterator[Cell]:
            return ((start[0] + n, start[1]) for n in range(-margin, size + margin))

        def cost(start: Cell) -> float:
            return sum(self._worth.get(cell, 0) for cell in covered(start, margin=1))

        width, height = self.box.width, self.box.height
        inside = ((x, y) for x, y in starts if 0 <= x <= width - size and 0 <= y < height)
        start = min(inside, key=cost, default=None)
        if start and cost(start) <= at_most:
            self.canvas.write(self.box.left + start[0], self.box.bottom - 1 - start[1], text, style)
            self._worth.update(dict.fromkeys(covered(start), 100))
            self.noted.update(covered(start))

    def _between(self, start: Place, end: Place) -> list[Dot]:
        (x, y), dx, dy = start, end[0] - start[0], end[1] - start[1]
        if math.isnan(dx + dy):
            return []
        enters, leaves = 0.0, 1.0
        for at, change, size in ((x, dx, self.box.width * 2), (y, dy, self.box.height * 4)):
            if change:
                first, last = sorted((-at / change, (size - 1e-3 - at) / change))
                enters, leaves = max(enters, first), min(leaves, last)
            elif not 0 <= at < size:
                return []
        if enters > leaves:
            return []
        x0, y0, x1, y1 = x + dx * enters, y + dy * enters, x + dx * leaves, y + dy * leaves
        steps = max(abs(int(x1) - int(x0)), abs(int(y1) - int(y0)))
        dx, dy = (x1 - x0) / (steps or 1), (y1 - y0) / (steps or 1)
        # One dot for each column, or for each row of a steep line, keeps the line thin.
        if abs(int(x1) - int(x0)) == steps:
            x0, dx = int(x0), math.copysign(1, dx)
        else:
            y0, dy = int(y0), math.copysign(1, dy)
        return [(int(x0 + dx * n), int(y0 + dy * n)) for n in range(steps + 1)]
