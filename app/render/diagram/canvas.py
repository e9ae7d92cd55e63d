"""A grid of cells on which boxes, lines and text meet with the right characters."""

from collections import defaultdict
from itertools import pairwise

from rich.text import Text

from rung.app.render.diagram.graph import Shape
from rung.app.render.lines import Lines

# Column, then row.
Cell = tuple[int, int]

_UP, _DOWN, _LEFT, _RIGHT = 1, 2, 4, 8
_ARMS = {(0, -1): _UP, (0, 1): _DOWN, (-1, 0): _LEFT, (1, 0): _RIGHT}
_ARROWHEADS = {_UP: "▲", _DOWN: "▼", _LEFT: "◄", _RIGHT: "►"}
# Indexed by the sum of a cell's arms.
_SOLID = " │││─┘┐┤─└┌├─┴┬┼"
_DASHED = " ╎╎╎╌┘┐┤╌└┌├╌┴┬┼"
_BORDERS: dict[Shape, str] = {
    "square": _SOLID,
    "round": " │││─╯╮┤─╰╭├─┴┬┼",
    "question": " ║║║═╝╗╢═╚╔╟═╧╤┼",
}


class Canvas:
    """A grid that grows as it is drawn on. A cell's arms are the ways that lines leave it."""

    def __init__(self) -> None:
        self._arms: dict[Cell, int] = defaultdict(int)
        self._pens: dict[Cell, tuple[str, str]] = {}
        self._corners: set[Cell] = set()
        self._texts: dict[Cell, Text] = {}

    def box(self, corner: Cell, opposite: Cell, shape: Shape, style: str) -> None:
        (left, top), (right, bottom) = corner, opposite
        self._trace(
            [corner, (right, top), opposite, (left, bottom), corner], _BORDERS[shape], style
        )

    def line(self, points: list[Cell], style: str, *, dashed: bool, arrow: bool) -> None:
        """From the border of one box to the border of another."""
        cells = _cells(points)
        self._trace(cells[:-1] if arrow else cells, _DASHED if dashed else _SOLID, style)
        if arrow:
            self.write(cells[-2], Text(_ARROWHEADS[_arm(cells[-2], cells[-1])], style))

    def write(self, start: Cell, text: Text) -> None:
        if text.cell_len:
            self._texts[start] = text

    def lines(self) -> Lines:
        columns, rows = zip(*self._pens, *self._texts, strict=True)
        left, right = min(columns), max(columns)
        lines = []
        for row in range(min(rows), max(rows) + 1):
            line, column = Text(), left
            while column <= right:
                if text := self._texts.get((column, row)):
                    line.append(text)
                    column += text.cell_len
                else:
                    line.append(*self._stroke((column, row)))
                    column += 1
            line.rstrip()
            lines.append(line)
        return lines

    def _trace(self, points: list[Cell], characters: str, style: str) -> None:
        cells = _cells(points)
        for cell, following in pairwise(cells):
            self._arms[cell] |= _arm(cell, following)
            self._arms[following] |= _arm(following, cell)
        for previous, cell, following in zip(cells, cells[1:], cells[2:], strict=False):
            if _arm(previous, cell) != _arm(cell, following):
                self._corners.add(cell)
        for cell in cells:
            self._pens.setdefault(cell, (characters, style))

    def _stroke(self, cell: Cell) -> tuple[str, str]:
        characters, style = self._pens.get(cell, (_SOLID, ""))
        character = characters[self._arms.get(cell, 0)]
        # Lines that only cross must not look joined, so one passes over the other.
        if character == "┼" and cell not in self._corners:
            column, row = cell
            characters_above, _ = self._pens[column, row - 1]
            character = characters_above[_UP]
        return character, style


def _cells(points: list[Cell]) -> list[Cell]:
    cells = points[:1]
    for goal in points:
        while cells[-1] != goal:
            column, row = cells[-1]
            cells.append((column + _sign(goal[0] - column), row + _sign(goal[1] - row)))
    return cells


def _arm(cell: Cell, towards: Cell) -> int:
    return _ARMS[towards[0] - cell[0], towards[1] - cell[1]]


def _sign(number: int) -> int:
    return max(-1, min(number, 1))
