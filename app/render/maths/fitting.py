"""Lines of a formula that fit a width: whole, broken at operators, or as wrapped text."""

from collections.abc import Callable
from itertools import groupby

from rung.app.render.maths.boxes import Box, beside, gap
from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.layout import draw, draw_placed
from rung.app.render.maths.markers import flagged, mark, text_width
from rung.app.render.maths.one_line import joined_cells, write
from rung.app.render.maths.spacing import Placed
from rung.app.render.maths.tree import Row, SymbolKind, Table, TableStyle, only

_INDENT = 2

_Run = list[tuple[Placed, Box]]
_BreakRule = Callable[[Placed, Placed], bool]

# The places to break between two items, best first.
_BREAK_RULES: tuple[_BreakRule, ...] = (
    lambda left, right: right.gap > 1,
    lambda left, right: right.kind is SymbolKind.RELATION and left.kind is not SymbolKind.RELATION,
    lambda left, right: right.kind is SymbolKind.BINARY or left.kind is SymbolKind.PUNCTUATION,
)


def fit(row: Row, width: int) -> list[str]:
    whole = draw(row)
    if whole.width <= width:
        return list(whole.lines)
    table = only(row)
    if isinstance(table, Table) and table.style is TableStyle.LINES:
        return _with_gaps([fit(joined_cells(cells), width) for cells in table.rows])
    broken = _broken(draw_placed(row), width)
    if broken and all(box.width <= width for box in broken):
        return _with_gaps([list(box.lines) for box in broken])
    return _wrapped(write(row), width)


def _with_gaps(blocks: list[list[str]]) -> list[str]:
    any_is_tall = any(len(block) > 1 for block in blocks)
    lines: list[str] = []
    for block in blocks:
        if lines and any_is_tall:
            lines.append("")
        lines += block
    return lines


def _broken(run: _Run, width: int) -> list[Box]:
    lines: list[_Run] = []
    for piece in _pieces(run, width - _INDENT, _BREAK_RULES):
        room = width - _INDENT if len(lines) > 1 else width
        if lines and _run_width(lines[-1] + piece) <= room:
            lines[-1] += piece
        else:
            lines.append(piece)
    return [_joined(line, _INDENT if at else 0) for at, line in enumerate(lines)]


def _pieces(run: _Run, width: int, rules: tuple[_BreakRule, ...]) -> list[_Run]:
    """Cut only what is too wide, at the best kind of place that is left."""
    if not rules or _run_width(run) <= width:
        return [run] if run else []
    parts: list[_Run] = []
    may_break, previous = rules[0], None
    for item, box in run:
        if previous is None or may_break(previous, item):
            parts.append([])
        parts[-1].append((item, box))
        previous = item
    return [piece for part in parts for piece in _pieces(part, width, rules[1:])]


def _run_width(run: _Run) -> int:
    return sum(box.width for _, box in run) + sum(item.gap for item, _ in run[1:])


def _joined(run: _Run, indent: int) -> Box:
    boxes: list[Box] = []
    for item, box in run:
        boxes += [gap(item.gap if boxes else indent), box]
    return beside(*boxes)


def _wrapped(text: str, width: int) -> list[str]:
    lines = [""]
    spaces = ""
    for is_space, run in groupby(flagged(text), key=lambda pair: pair[0] == " "):
        if is_space:
            spaces = " " * len(list(run))
            continue
        # Marking each character on its own keeps every line balanced wherever it is cut.
        word = [mark(character, marked) for character, marked in run]
        if lines[-1] and text_width(lines[-1] + spaces + "".join(word)) <= width:
            lines[-1] += spaces
        elif lines[-1]:
            lines.append("")
        for character in word:
            if text_width(lines[-1] + character) > width:
                lines.append("")
            lines[-1] += character
    if any(text_width(line) > width for line in lines):
        raise MathsError(f"the formula does not fit in {width} cells")
    return lines
