"""A grid of styled cells."""

from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, set_cell_size
from rich.style import StyleType
from rich.text import Span, Text

from rung.app.render.lines import Lines, literal


class Box(NamedTuple):
    """A rectangle of cells."""

    left: int
    top: int
    width: int
    height: int

    @property
    def right(self) -> int:
        return self.left + self.width

    @property
    def bottom(self) -> int:
        return self.top + self.height

    def holds(self, x: int, y: int) -> bool:
        return self.left <= x < self.right and self.top <= y < self.bottom


def one_line(text: str) -> str:
    """An author's words, made safe to measure and draw."""
    return " ".join(literal(text).plain.split())


def shortened(text: str, width: int) -> str:
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1).rstrip() + "…" if width > 0 else ""


class Canvas:
    """A grid of a fixed size. Whatever is drawn outside it is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self._glyphs = [[" "] * width for _ in range(height)]
        self._styles: list[list[StyleType]] = [[""] * width for _ in range(height)]

    def put(self, x: int, y: int, glyph: str, style: StyleType) -> None:
        if 0 <= x < self.width and 0 <= y < self.height:
            self._glyphs[y][x], self._styles[y][x] = glyph, style

    def glyph(self, x: int, y: int) -> str:
        return self._glyphs[y][x] if 0 <= x < self.width and 0 <= y < self.height else ""

    def write(self, x: int, y: int, text: str, style: str = "", room: int | None = None) -> int:
        """Cut short if it has to be. Returns the column after it."""
        last = None
        for glyph in shortened(text, self.width - x if room is None else room):
            size = 1 if glyph.isascii() else cell_len(glyph)
            if size:
                self.put(x, y, glyph, style)
                if size == 2:
                    self.put(x + 1, y, "", style)
                last, x = x, x + size
            elif last is not None:
                self.put(last, y, self.glyph(last, y) + glyph, style)
        return x

    def lines(self) -> Lines:
        return [self._line(*row) for row in zip(self._glyphs, self._styles, strict=True)]

    def _line(self, glyphs: list[str], styles: list[StyleType]) -> Text:
        spans, column, offset = [], 0, 0
        for style, run in groupby(styles):
            end = column + len(list(run))
            size = len("".join(glyphs[column:end]))
            if style:
                spans.append(Span(offset, offset + size, style))
            column, offset = end, offset + size
        line = Text("".join(glyphs), spans=spans, no_wrap=True)
        # Joined emoji can be wider than their parts.
        line.truncate(self.width, overflow="crop")
        return line
