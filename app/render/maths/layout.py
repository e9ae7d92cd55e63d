"""A tree as a box of text in two dimensions."""

from itertools import chain

from rung.app.render.maths import boxes, grouping, tree
from rung.app.render.maths.boxes import Box, beside, gap, stack, text_box
from rung.app.render.maths.decorations import DECORATIONS
from rung.app.render.maths.grids import grid
from rung.app.render.maths.one_line import write, write_scripts
from rung.app.render.maths.spacing import Placed, spaced
from rung.app.render.maths.sub_sup import SUB, SUPER, Level
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, only


def draw(row: Row) -> Box:
    pieces: list[Box] = []
    for item, box in draw_placed(row):
        pieces += [gap(item.gap), box]
    return beside(*pieces)


def draw_placed(row: Row) -> list[tuple[Placed, Box]]:
    drawn: list[tuple[Placed, Box]] = []
    for item in spaced(row):
        if drawn and _would_touch(drawn[-1][0], item):
            item = item._replace(gap=max(item.gap, 1))
        drawn.append((item, _draw_node(item.node)))
    return drawn


def _would_touch(left: Placed, right: Placed) -> bool:
    """A bar must not join a minus sign or another bar, nor a root's index pass for a power."""
    if isinstance(right.node, tree.Root) and right.node.index:
        return True
    return any(isinstance(item.node, tree.Fraction | tree.Table) for item in (left, right))


def _draw_node(node: Node) -> Box:
    return _unhighlighted(node).highlighted(node.marked)


def _unhighlighted(node: Node) -> Box:
    match node:
        case tree.Symbol():
            return text_box(node.text)
        case tree.Group():
            return draw(node.body)
        case tree.Fenced():
            return _fenced(node)
        case tree.Fraction():
            top, bottom = draw(node.numerator), draw(node.denominator)
            bar = text_box("─" * (max(top.width, bottom.width) + 2))
            return stack([top, bar, bottom], anchor=1)
        case tree.Binomial():
            column = tree.Table(tree.TableStyle.MATRIX, ((node.top,), (node.bottom,)), "c")
            return _fenced(tree.bracketed((column,)))
        case tree.Root():
            return boxes.radical(draw(node.body), _small_if_possible(node.index, SUPER))
        case tree.SubSup():
            return _with_limits(node) if node.stacked else _with_scripts(node)
        case tree.Decorated():
            return _decorated(node)
    assert isinstance(node, tree.Table)
    return grid(node, [_draw_cells(node, cells) for cells in node.rows])


def _fenced(node: tree.Fenced) -> Box:
    body = draw(node.body)
    left, right = (
        boxes.delimiter(glyph(symbol), body).highlighted(symbol.marked)
        for symbol in (node.left, node.right)
    )
    table = only(node.body)
    if isinstance(table, tree.Table) and len(table.rows[0]) > 1:
        body = beside(gap(left.width), body, gap(right.width))
    return beside(left, body, right)


def _with_limits(node: tree.SubSup) -> Box:
    above, below = _limit(node.sup), _limit(node.sub)
    return stack([*above, _draw_node(node.base), *below], anchor=len(above))


def _limit(script: Row) -> list[Box]:
    match script:
        case ():
            return []
        case (tree.Table(alignments="c", style=tree.TableStyle.LINES) as substack,):
            return [box for cell in chain.from_iterable(substack.rows) for box in _limit(cell)]
    return [text_box(write(script, tight=True))]


def _with_scripts(node: tree.SubSup) -> Box:
    base_row = grouping.script_base(node)
    base = draw(base_row)
    at_corners = base.height > 1 and isinstance(only(base_row), tree.Fenced | tree.Binomial)
    # An exponent with a structure of its own is hard to read in ^(…), so it goes a line up.
    raised = any(map(_is_bulky, node.sup))
    if not (at_corners or raised):
        return beside(base, text_box(write_scripts(node)))
    sup, sub = _small_if_possible(node.sup, SUPER), _small_if_possible(node.sub, SUB)
    if at_corners:
        corners = [text_box(sup), *[gap(0)] * (base.height - 2), text_box(sub)]
        return beside(base, stack(corners, alignment="l")._replace(baseline=base.baseline))
    lowered = text_box(SUB.written(node.sub, write(node.sub, tight=True)))
    return beside(base, stack([text_box(sup), lowered], anchor=1, alignment="l"))


def _is_bulky(node: Node) -> bool:
    return isinstance(node, tree.Fraction | tree.SubSup) or kind_of(node) is SymbolKind.BIG_OPERATOR


def _small_if_possible(script: Row, level: Level) -> str:
    text = write(script, tight=True)
    return level.shrunk(text) or text


def _decorated(node: tree.Decorated) -> Box:
    body = draw(node.body)
    if node.name == "boxed":
        return boxes.framed(body)
    decoration = DECORATIONS[node.name]
    layers = [body]
    if decoration.stretched:
        layers.append(text_box(boxes.stretched(decoration.stretched, body.width)))
    if node.label:
        layers.append(draw(node.label))
    if decoration.below:
        return stack(layers, anchor=0)
    return stack(layers[::-1], anchor=len(layers) - 1)


def _draw_cells(table: tree.Table, cells: tuple[Row, ...]) -> list[Box]:
    drawn = []
    for column, cell in enumerate(cells):
        # In `& + b` the plus carries on from the line above, so it is not a sign.
        carries_on = table.style is tree.TableStyle.LINES and column == 1 and not cells[0]
        starts_with_operator = bool(cell) and kind_of(cell[0]) is SymbolKind.BINARY
        drawn.append(draw((tree.EMPTY, *cell) if carries_on and starts_with_operator else cell))
    return drawn
