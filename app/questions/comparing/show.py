"""Results as short text, written here so that no learner's repr is ever trusted."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from textwrap import indent

from rich.cells import cell_len

from rung.app.sandbox.worker.convert import as_numpy
from rung.app.sandbox.worker.display import array_text
from rung.app.sandbox.worker.values import (
    Array,
    Atom,
    Form,
    Frame,
    Items,
    Opaque,
    Pairs,
    Rows,
    Series,
    Value,
    length,
)

_BRIEF_CHARACTERS = 120
_FULL_CHARACTERS = 600
_MAX_ITEMS = 12
_MAX_ROWS = 14
_MAX_DEPTH = 4
_MAX_TABLES = 4
_TIMES = ("time", "duration", "period")
_MIDNIGHT = " 00:00:00"
_HEX = re.compile("(?:[0-9a-f]{2})*+")


def scalar(number: int | float | complex) -> Value:
    return Atom("complex", str(number)) if isinstance(number, complex) else number


def elements(value: Array | Items | Series | Frame) -> list[Value]:
    """Along the first axis."""
    match value:
        case Items(_, items):
            return items
        case Series(_, values):
            return elements(values)
        case Frame(_, _, columns):
            return [Items("list", list(row)) for row in zip(*map(elements, columns), strict=True)]
    array = as_numpy(value)
    if array.ndim == 1:
        return list(map(scalar, array.tolist()))
    return [Array(value.item_type, row.shape, row.tobytes()) for row in array]


def shape_of(value: Value) -> tuple[int, ...]:
    """As numpy would see it; a ragged list has only its length."""
    match value:
        case Array(_, shape):
            return shape
        case Series(_, values):
            return shape_of(values)
        case Frame(index, labels):
            return (length(index) if labels else 0, len(labels))
        case Items(kind, items) if kind != "set":
            inner = set(map(shape_of, items))
            return (len(items), *inner.pop()) if len(inner) == 1 else (len(items),)
    return ()


def kind_of(value: Value) -> str:
    match value:
        case bool():
            return "True or False"
        case Atom("time", text) if ":" not in text:
            return "a date"
        case Atom("int" | "decimal" | "fraction" | "complex" | "numpy") | int() | float():
            return "a number"
        case Atom(kind):
            return "bytes" if kind == "bytes" else f"a {kind}"
        case Array(_, shape):
            return f"an array of shape {shape}"
        case Items(form=Form("Interval")):
            return "an interval"
        case Items(kind, items):
            return f"a {'list' if kind == 'view' else kind} of {len(items)}"
        case Opaque(type_name):
            return f"an object of type {type_name[:60]}"
    names = {str: "a string", Pairs: "a dict", Series: "a Series", Frame: "a DataFrame"}
    return names.get(type(value), "None")


def brief(value: Value) -> str:
    return _cut(_inline(value, depth=0), _BRIEF_CHARACTERS)


def shown(value: Value) -> str:
    """With its dtypes, if it was sent with them for a `check`."""
    columns: list[Value] = [value.values] if isinstance(value, Series) else [value]
    columns = list(value.columns) if isinstance(value, Frame) else columns
    dtypes = [c.form.dtype for c in columns[:_MAX_ITEMS] if isinstance(c, Array | Items) and c.form]
    text = _without_dtypes(value)
    if not any(dtypes):
        return text
    return text + ("\n" if "\n" in text else "  ") + _cut(f"dtype {', '.join(dtypes)}", 200)


def table_text(table: Rows, most_rows: int = _MAX_ROWS) -> str:
    return _grid(table.labels, [row.items for row in table.rows], "NULL", most_rows)


def _without_dtypes(value: Value) -> str:
    match value:
        case Array():
            return array_text(as_numpy(value), digits=7)
        case Series(index, values):
            return _grid([], list(zip(_as_pandas(index), _as_pandas(values), strict=True)), "None")
        case Frame(index, labels, columns):
            rows = list(zip(*map(_as_pandas, [index, *columns]), strict=True))
            return _grid(["", *labels], rows, "None")
        case Rows():
            return table_text(value)
        case Items(_, items) if any(map(_is_table, items)):
            return _one_below_another(list(enumerate(items)))
        case Pairs(pairs) if any(_is_table(part) for _, part in pairs):
            return _one_below_another(pairs)
    return _cut(_inline(value, depth=0), _FULL_CHARACTERS)


def _is_table(value: Value) -> bool:
    return isinstance(value, Series | Frame)


def _one_below_another(parts: Sequence[tuple[Value, Value]]) -> str:
    lines = []
    for key, part in parts[:_MAX_TABLES]:
        text = "\n" + indent(shown(part), "  ") if _is_table(part) else f" {brief(part)}"
        lines.append(f"[{brief(key)}]:{text}")
    return "\n".join(lines + [f"… {len(parts):,} in all"] * (len(parts) > _MAX_TABLES))


def _as_pandas(column: Array | Items) -> list[Value]:
    """A column's cells, spelt as pandas spells those of an input, but with all their digits."""
    cells = elements(column)
    top, unseen = cells[:_MAX_ROWS], cells[_MAX_ROWS:]
    if atoms := [cell for cell in top if isinstance(cell, Atom) and cell.kind in _TIMES]:
        are_days = all(_time_text(atom).endswith(_MIDNIGHT) for atom in atoms)
        return [_time_cell(cell, are_days) for cell in top] + unseen
    return [*map(_number_cell, top), *unseen]


def _number_cell(cell: Value) -> Value:
    text = _inline(cell, depth=2) if isinstance(cell, float) else ""
    return "NaN" if text == "nan" else text.removesuffix(".0") or cell


def _time_cell(cell: Value, are_days: bool) -> Value:
    if isinstance(cell, Atom) and cell.kind in _TIMES:
        return _time_text(cell).removesuffix(_MIDNIGHT if are_days else "")
    return "NaT" if isinstance(cell, float) and math.isnan(cell) else cell


def _time_text(atom: Atom) -> str:
    """With its time of day, even at midnight. A worker may have sent any text."""
    with suppress(ValueError, OverflowError):
        if atom.kind == "time":
            return str(datetime.fromisoformat(atom.text))
        if atom.kind == "duration":
            span = timedelta(seconds=float(atom.text))
            hours, _, rest = str(span - timedelta(span.days)).partition(":")
            return f"{span.days} days {'+' if span.days < 0 else ''}{hours:0>2}:{rest}"
    return atom.text


def _inline(value: Value, depth: int) -> str:
    match value:
        case float():
            # Enough digits to show a miss at the default tolerance, and no rounding noise.
            short = round(value, 3) if abs(value) > 1e6 else float(f"{value:.9g}")
            return repr(value if short.is_integer() and abs(value - short) > 1e-9 else short)
        case str():
            return repr(value[:_FULL_CHARACTERS])
        case Atom("int", text):
            number = int(text, 16)
            return str(number) if len(text) < 400 else f"(a huge integer) …{abs(number) % 10**12}"
        case Atom("numpy", text):
            return text.partition(" ")[2]
        case Atom("bytes", text) if _HEX.fullmatch(text):
            return repr(bytes.fromhex(text)[:_FULL_CHARACTERS])
        case Atom("duration"):
            return _time_text(value).removesuffix(_MIDNIGHT)
        case Atom(kind, text):
            return text.replace("T", " ") if kind == "time" else text
        case Items(_, [left, right, closed], Form("Interval")) if depth < _MAX_DEPTH:
            start = "[" if closed in ("left", "both") else "("
            end = "]" if closed in ("right", "both") else ")"
            return f"{start}{_inline(left, depth + 1)}, {_inline(right, depth + 1)}{end}"
        case Items("set", []):
            return "set()"
        case Items("tuple", [only]) if depth < _MAX_DEPTH:
            return f"({_inline(only, depth + 1)},)"
        case Opaque() | Series() | Frame() | Rows():
            return f"<{kind_of(value)}>"
        case Pairs() | Items() | Array() if depth >= _MAX_DEPTH:
            return "…"
        case Pairs(pairs):
            shown_pairs = pairs[:_MAX_ITEMS]
            parts = [f"{_inline(k, depth + 1)}: {_inline(v, depth + 1)}" for k, v in shown_pairs]
            return _bracketed("{}", parts, len(pairs))
        case Items() | Array():
            items = elements(value)
            container = value.kind if isinstance(value, Items) else "list"
            parts = [_inline(item, depth + 1) for item in items[:_MAX_ITEMS]]
            return _bracketed({"tuple": "()", "set": "{}"}.get(container, "[]"), parts, len(items))
    return repr(value)


def _bracketed(brackets: str, parts: list[str], total: int) -> str:
    more = [f"… {total:,} in all"] if total > len(parts) else []
    return brackets[0] + ", ".join(parts + more) + brackets[1]


def _grid(
    header: Sequence[Value], rows: Sequence[Sequence[Value]], null: str, most_rows: int = _MAX_ROWS
) -> str:
    def cell(value: Value) -> str:
        if value is None:
            return null
        text = value if isinstance(value, str) else _inline(value, 2)
        return _cut(" ".join(text.splitlines()), 30)

    body = [header, *rows[:most_rows]] if header else rows[:most_rows]
    lines = [[cell(value) for value in row[:_MAX_ITEMS]] for row in body]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    text = [
        "  ".join(" " * (w - cell_len(c)) + c for c, w in zip(line, widths, strict=True))
        for line in lines
    ]
    if len(rows) > most_rows:
        text.append(f"… {len(rows):,} rows in all")
    elif not rows:
        text.append("(no rows)")
    if len(header) > _MAX_ITEMS:
        # A DataFrame's index has no label, and is not one of its columns.
        text.append(f"… {len(header) - (header[0] == ''):,} columns in all")
    return "\n".join(text).rstrip()


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
