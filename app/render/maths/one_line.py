"""A tree as one line of text."""

from itertools import dropwhile

from msgspec.structs import replace

from rung.app.render.maths import grouping, tree
from rung.app.render.maths.markers import mark
from rung.app.render.maths.spacing import spaced
from rung.app.render.maths.sub_sup import SUB, SUPER
from rung.app.render.maths.tree import Node, Row, SymbolKind, glyph, kind_of, only
from rung.content.model.marks import unmarked


def write(row: Row, tight: bool = False) -> str:
    items = spaced(grouping.with_brackets(row), tight)
    text = ""
    for at, item in enumerate(items):
        gap = max(item.gap, 1) if grouping.is_mixed_number(items, at) else item.gap
        text += " " * gap + _write_node(item.node, tight)
    return text


def write_scripts(node: tree.SubSup) -> str:
    sub = SUB.written(node.sub, write(node.sub, tight=True))
    sup = SUPER.written(node.sup, write(node.sup, tight=True))
    # In σ_y² the power would seem to be y's.
    return sup + sub if sub.startswith("_") and not sup.startswith("^") else sub + sup


def joined_cells(cells: tuple[Row, ...]) -> Row:
    """A line of an alignment as a plain row. Its columns come in pairs, one pair an equation."""
    row: Row = ()
    for column, cell in enumerate(cells):
        row += (tree.WIDE_SPACE, *cell) if row and column % 2 == 0 else cell
    return row


def _write_node(node: Node, tight: bool) -> str:
    return mark(_unhighlighted(node, tight), node.marked)


def _unhighlighted(node: Node, tight: bool) -> str:
    match node:
        case tree.Symbol():
            return node.text
        case tree.Group():
            return write(node.body, tight)
        case tree.Fenced():
            return _fenced(node, tight)
        case tree.Fraction():
            top, bottom = grouping.numerator(node), grouping.denominator(node)
            return f"{write(top, tight)}/{write(bottom, tight)}"
        case tree.Binomial():
            return _call("binom", node.top, node.bottom)
        case tree.Root():
            return _root(node, tight)
        case tree.SubSup():
            return write(grouping.script_base(node), tight) + write_scripts(node)
        case tree.Decorated() if node.label:
            return _call(node.name, node.body, node.label)
        case tree.Decorated():
            return _call(node.name, node.body)
    assert isinstance(node, tree.Table)
    text = _table(node, tight)
    return text if node.style is tree.TableStyle.LINES else f"[{text}]"


def _call(name: str, *arguments: Row) -> str:
    """What has no one-line notation is spelt as a function."""
    return f"{name}({', '.join(map(write, arguments))})"


def _fenced(node: tree.Fenced, tight: bool) -> str:
    table, right = only(node.body), node.right
    if isinstance(table, tree.Table) and glyph(node.left):
        body = mark(_table(table, tight), table.marked)
        if glyph(node.left) == "{" and not glyph(right):  # Nothing else shows where cases end.
            right = replace(node.left, text="}")
    elif glyph(node.left) and glyph(right):
        body = write(node.body, tight)
    else:
        # An invisible delimiter groups nothing, so the body is written as if a factor followed.
        body = write((*node.body, tree.EMPTY), tight)
    return _write_node(node.left, tight) + body + _write_node(right, tight)


def _root(node: tree.Root, tight: bool) -> str:
    index, body = write(node.index, tight=True), write(node.body, tight)
    small_index = SUPER.shrunk(index)
    if small_index is None:
        return f"root({index}, {body})"
    return f"{small_index}√" + (body if grouping.is_atom(node.body) else f"({body})")


def _table(table: tree.Table, tight: bool) -> str:
    if table.style is tree.TableStyle.LINES:
        return "; ".join(write(row, tight) for row in _statements(table))
    return "; ".join(_cells(table, cells, tight) for cells in table.rows)


def _statements(table: tree.Table) -> list[Row]:
    statements: list[Row] = []
    for cells in table.rows:
        row = joined_cells(cells)
        content = tuple(dropwhile(lambda node: kind_of(node) is SymbolKind.SPACE, row))
        hangs = bool(table.rows[0][0]) and not cells[0]
        if statements and _carries_on(content, hangs):
            statements[-1] += content
        else:
            statements.append(content)
    return statements


def _carries_on(line: Row, hangs: bool) -> bool:
    """`= c` continues the line before; `- c` does only when it hangs under a right-hand side."""
    kinds = [kind_of(node) for node in line]
    if kinds[:1] == [SymbolKind.BINARY]:
        return hangs and SymbolKind.RELATION not in kinds
    return kinds[:1] == [SymbolKind.RELATION]


def _cells(table: tree.Table, cells: tuple[Row, ...], tight: bool) -> str:
    text = write(cells[0], tight)
    for column, cell in enumerate(cells[1:], start=1):
        if column in table.rules_before_columns:
            text += " |"
        elif not (table.style is tree.TableStyle.CASES and unmarked(text).endswith(",")):
            text += ","
        text += " " + write(cell, tight)
    return text
