"""Small tools for lists of styled lines."""

import io
import re
from collections.abc import Iterable, Sequence
from itertools import zip_longest

from rich.console import Console, RenderableType
from rich.text import Text

from rung.app.common.safe_text import printable
from rung.content.model.marks import MARK_END, MARK_START

Lines = list[Text]

_MARK = re.compile(f"[{MARK_START}{MARK_END}]")
_console = Console(file=io.StringIO(), color_system="truecolor", legacy_windows=False)


def literal(text: str, style: str = "") -> Text:
    """Text exactly as given: no markup, and nothing that could drive the terminal."""
    return Text(printable(text), style)


def wrapped(text: Text, width: int) -> Lines:
    lines = list(text.wrap(_console, max(width, 2), overflow="fold", tab_size=4))
    for line in lines:
        line.rstrip()
    return lines


def paragraph(text: str, width: int, style: str = "") -> Lines:
    return wrapped(literal(text, style), width)


def indented(lines: Iterable[Text], first: Text | str, rest: Text | str | None = None) -> Lines:
    """Put `first` before the first line, and `rest` or as many spaces before the others."""
    if rest is None:
        rest = " " * Text.assemble(first).cell_len
    return [Text.assemble(rest if number else first, line) for number, line in enumerate(lines)]


def stacked(*blocks: Lines) -> Lines:
    """With a blank line between those that are not empty."""
    lines: Lines = []
    for block in blocks:
        if lines and block:
            lines.append(Text())
        lines += block
    return lines


def laid_out(renderable: RenderableType, width: int) -> Lines:
    options = _console.options.update(width=max(width, 2))
    return [
        Text.assemble(*((segment.text, segment.style or "") for segment in line))
        for line in _console.render_lines(renderable, options, pad=False)
    ]


def with_marks_styled(text: Text, style: str) -> Text:
    """Swap a cloze's invisible marks for a style on what is between them."""
    marks = list(_MARK.finditer(text.plain))
    if not marks:
        return text
    pieces = list(text.divide([mark.start() for mark in marks]))
    result = pieces[0]
    for mark, piece in zip(marks, pieces[1:], strict=True):
        piece = piece[1:]
        if mark[0] == MARK_START:
            piece.stylize(style)
        result.append_text(piece)
    return result


def side_by_side(columns: Sequence[Lines], width: int | None, gap: Text | str) -> Lines:
    """Each column is `width` wide, or else as wide as its longest line."""
    widths = [width or max((line.cell_len for line in lines), default=0) for lines in columns]
    rows = []
    for cells in zip_longest(*columns, fillvalue=Text()):
        parts: list[Text | str] = []
        for cell, room in zip(cells, widths, strict=True):
            parts += [gap, Text.assemble(cell, " " * (room - cell.cell_len))]
        rows.append(Text.assemble(*parts[1:]))
    return rows
