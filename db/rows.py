"""Inserting very many rows. Most of the work is in packing them, which any process can do."""

from collections.abc import Iterable, Sequence
from math import nan
from sqlite3 import Connection
from typing import Any, NamedTuple

# A statement for each row would take twice as long.
_ROWS_IN_A_STATEMENT = 100


class Rows(NamedTuple):
    columns: list[str]
    # Row after row.
    values: list[Any]

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> "Rows":
        """sqlite3 binds None ten times slower than a number, and SQLite stores NaN as NULL."""
        filled: dict[str, Sequence[Any]] = {}
        for name, column in zip(columns, zip(*rows, strict=True), strict=False):
            if (nulls := column.count(None)) < len(column):
                filled[name] = [nan if v is None else v for v in column] if nulls else column
        values: list[Any] = [None] * sum(map(len, filled.values()))
        for position, cells in enumerate(filled.values()):
            values[position :: len(filled)] = cells
        return cls(list(filled), values)

    @property
    def length(self) -> int:
        return len(self.values) // (len(self.columns) or 1)

    def renumber(self, column: str, numbers: Sequence[int]) -> None:
        """Replace each value in a column by the number at that place in `numbers`."""
        if self.values:
            cells = slice(self.columns.index(column), None, len(self.columns))
            self.values[cells] = map(numbers.__getitem__, self.values[cells])

    def insert(self, sqlite: Connection, into: str) -> int:
        """`into` is a statement's start, such as "INSERT INTO t". Returns how many were added."""
        added, start, row = 0, 0, f"({', '.join('?' * len(self.columns))})"
        for at_once in (_ROWS_IN_A_STATEMENT, 1) if self.values else ():
            step = at_once * len(self.columns)
            starts = range(start, len(self.values) - step + 1, step)
            if starts:
                sql = f"{into} ({', '.join(self.columns)}) VALUES {', '.join([row] * at_once)}"
                added += sqlite.executemany(
                    sql, (self.values[n : n + step] for n in starts)
                ).rowcount
                start = starts[-1] + step
        return added
