"""Rectangles of text with a baseline, and the ways to put them together."""

from collections.abc import Sequence
from typing import NamedTuple

from rung.app.render.maths.markers import mark, text_width

# Top, fill, middle, bottom.
_TALL_DELIMITERS = {
    "(": "⎛⎜⎜⎝", ")": "⎞⎟⎟⎠", "[": "⎡⎢⎢⎣", "]": "⎤⎥⎥⎦", "{": "⎧⎪⎨⎩", "}": "⎫⎪⎬⎭",
    "⌊": "⎢⎢⎢⎣", "⌋": "⎥⎥⎥⎦", "⌈": "⎡⎢⎢⎢", "⌉": "⎤⎥⎥⎥", "|": "││││", "‖": "║║║║",
}  # fmt: skip


class Box(NamedTuple):
    """A rectangle of text. `baseline` is the line by which it is aligned with its neighbours."""

    lines: tuple[str, ...]  # Each exactly `width` cells.
    width: int
    baseline: int = 0

    @property
    def height(self) -> int:
        return len(self.lines)

    def aligned(self, width: int, alignment: str = "c") -> "Box":
        spare = width - self.width
        left = {"l": 0, "c": spare // 2, "r": spare}[alignment]
        lines = tuple(" " * left + line + " " * (spare - left) for line in self.lines)
        return Box(lines, width, self.baseline)

    def highlighted(self, marked: bool) -> "Box":
        return self._replace(lines=tuple(mark(line, marked) for line in self.lines))


def text_box(text: str) -> Box:
    return Box((text,), text_width(text))


def gap(width: int) -> Box:
    return Box((" " * width,), width)


def beside(*boxes: Box) -> Box:
    """Left to right, on a common baseline."""
    above = max((box.baseline for box in boxes), default=0)
    below = max((box.height - box.baseline for box in boxes), default=1)
    columns = []
    for box in boxes:
        blank = (" " * box.width,)
        top, bottom = above - box.baseline, below - box.height + box.baseline
        columns.append(blank * top + box.lines + blank * bottom)
    lines = tuple(map("".join, zip(*columns, strict=True))) or ("",)
    return Box(lines, sum(box.width for box in boxes), above)


def stack(boxes: Sequence[Box], anchor: int | None = None, alignment: str = "c") -> Box:
    """Top to bottom, on the baseline of the box at `anchor` or else on the middle line."""
    width = max(box.width for box in boxes)
    lines = tuple(line for box in boxes for line in box.aligned(width, alignment).lines)
    if anchor is None:
        return Box(lines, width, (len(lines) - 1) // 2)
    return Box(lines, width, sum(box.height for box in boxes[:anchor]) + boxes[anchor].baseline)


def stretched(pieces: str, length: int) -> str:
    """Draw from four pieces: start, fill, middle and end."""
    start, fill, middle, end = list(pieces)
    if length < 3:
        return start + end if length == 2 and start != end else middle.center(length, fill)
    before = (length - 3) // 2
    return start + fill * before + middle + fill * (length - 3 - before) + end


def delimiter(character: str, body: Box) -> Box:
    """A bracket as tall as `body`, where Unicode has the pieces."""
    if body.height == 1 or character not in _TALL_DELIMITERS:
        return text_box(character)
    pieces = _TALL_DELIMITERS[character]
    if body.height == 2:
        halves = {"{": "⎰⎱", "}": "⎱⎰"}.get(character, pieces[0] + pieces[-1])
        return Box(tuple(halves), 1, body.baseline)
    return Box(tuple(stretched(pieces, body.height)), 1, body.baseline)


def radical(body: Box, index: str) -> Box:
    if body.height == 1:
        sign, roof = [index, "√"], "_"
    else:
        sign, roof = ["┌", *["│"] * (body.height - 2), index + "│", "╲│"], "─"
        body = beside(gap(1), body)
    roofed = stack([text_box(roof * body.width), body], anchor=1)
    return beside(stack(list(map(text_box, sign)), roofed.baseline, alignment="r"), roofed)


def framed(body: Box) -> Box:
    side, rule = Box(("│",) * body.height, 1, body.baseline), "─" * (body.width + 2)
    middle = beside(side, gap(1), body, gap(1), side)
    return stack([text_box(f"┌{rule}┐"), middle, text_box(f"└{rule}┘")], anchor=1)
