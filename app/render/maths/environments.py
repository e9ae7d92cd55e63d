"""Anything with rows and columns: matrices, cases, alignments and bare line breaks."""

import re

from msgspec.structs import replace

from rung.app.render.maths.errors import MathsError
from rung.app.render.maths.tokens import Reader
from rung.app.render.maths.tree import Group, Node, Row, Table, TableStyle, bracketed

MAX_TABLE_SIDE = 60

_MATRIX_FENCES = {
    "pmatrix": "()",
    "bmatrix": "[]",
    "Bmatrix": "{}",
    "vmatrix": "||",
    "Vmatrix": "‖‖",
}
_LINE_ALIGNMENTS = {
    **dict.fromkeys(("align", "aligned", "split"), "rl"),
    **dict.fromkeys(("gather", "gathered", "equation", "multline"), "l"),
}
_LENGTH = re.compile(r"-?[\d.]+(pt|em|ex|mm|cm|in)")


def read_formula(reader: Reader) -> Row:
    table = _read_table(reader, TableStyle.LINES, "rl")
    if leftover := reader.tokens.peek().text:
        raise MathsError(f"unexpected {leftover}")
    if any(len(cells) > 1 for cells in table.rows):
        if len(table.rows) == 1:
            raise MathsError("unexpected & (write \\&)")
        return (table,)
    return _lines(replace(table, alignments="l")).body


def read_environment(reader: Reader, name: str) -> Node:
    with reader.scope():
        node = _read_body(reader, name.removesuffix("*"))
    reader.tokens.expect(f"\\end{{{name}}}")
    return node


def _read_body(reader: Reader, name: str) -> Node:
    if name in _LINE_ALIGNMENTS:
        return _lines(_read_table(reader, TableStyle.LINES, _LINE_ALIGNMENTS[name]))
    if name in ("cases", "dcases"):
        cases = _read_table(reader, TableStyle.CASES, "l")
        return bracketed((cases,), "{", "")
    if name in _MATRIX_FENCES:
        left, right = list(_MATRIX_FENCES[name])
        matrix = _read_table(reader, TableStyle.MATRIX, "c")
        return bracketed((matrix,), left, right)
    if name in ("matrix", "smallmatrix"):
        return _read_table(reader, TableStyle.MATRIX, "c")
    if name == "array":
        return _read_array(reader)
    raise MathsError(f"unknown environment {name}")


def _lines(table: Table) -> Group:
    is_one_cell = [len(cells) for cells in table.rows] == [1] and not table.rules_before_rows
    return Group(table.rows[0][0] if is_one_cell else (table,))


def _read_array(reader: Reader) -> Table:
    columns = reader.tokens.verbatim()
    alignments = columns.replace("|", "")
    if not alignments or alignments.strip("lcr"):
        raise MathsError(f"unknown array columns {columns}")
    rules = (len(columns[:at].replace("|", "")) for at, sign in enumerate(columns) if sign == "|")
    table = _read_table(reader, TableStyle.MATRIX, alignments)
    return replace(table, rules_before_columns=frozenset(rules))


def _read_table(reader: Reader, style: TableStyle, alignments: str) -> Table:
    rows: list[tuple[Row, ...]] = []
    rules = set()
    while True:
        while reader.tokens.skip("\\hline"):
            rules.add(len(rows))
        cells = [reader.row()]
        while reader.tokens.skip("&"):
            cells.append(reader.row())
        rows.append(tuple(cells))
        if max(len(rows), len(cells)) > MAX_TABLE_SIDE:
            raise MathsError(f"more than {MAX_TABLE_SIDE} rows or columns")
        if not reader.tokens.skip("\\\\"):
            break
        _skip_row_spacing(reader)
    if len(rows) > 1 and rows[-1] == ((),):
        rows.pop()
    return Table(style, tuple(rows), alignments, rules_before_rows=frozenset(rules))


def _skip_row_spacing(reader: Reader) -> None:
    """Skip the [2pt] of \\\\[2pt], but not a row that starts with an interval."""
    tokens = reader.tokens
    start = tokens.position
    if tokens.skip("["):
        length = ""
        while tokens.peek().text not in ("]", ""):
            length += tokens.take().text
        if not (_LENGTH.fullmatch(length) and tokens.skip("]")):
            tokens.position = start
