"""Handing SQLite very many values at once: rows to insert, or a list to look up."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import nan
from typing import Any, NamedTuple

from msgspec import json, msgpack
from sqlalchemy import Insert, bindparam, func

from rung.db.connection import Connection

# A table with one column, `value`, which holds what is bound as `listed=as_list(...)`.
LISTED = func.json_each(bindparam("listed")).table_valued("value")
# A statement for each row would take twice as long.
_ROWS_IN_A_STATEMENT = 100


def as_list(values: Iterable[int | str]) -> str:
    return json.encode(list(values)).decode()


class Rows(NamedTuple):
    """Rows packed for inserting. Packing is most of the work, and needs no database."""

    columns: tuple[str, ...]
    # Row after row.
    values: list[Any]
    # Further columns, which hold 0 in every row and so need not be bound.
    zeros: tuple[str, ...] = ()

    @classmethod
    def of(cls, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> "Rows":
        """Pack them without a None, which sqlite3 binds ten times slower than a number.

        A column that holds nothing else is left out. In others it becomes NaN, stored as NULL.
        Only the first column is sure to be kept for `renumber`.
        """
        filled: dict[str, Sequence[Any]] = {}
        zeros = []
        for name, cells in zip(columns, zip(*rows, strict=True), strict=False):
            # Counting is slow unless the cells match, and most columns have nothing false in them.
            if all(cells):
                filled[name] = cells
            elif filled and cells[-1] == 0 and cells.count(0) == len(cells):
                zeros.append(name)
            elif cells[0] is not None or cells.count(None) < len(cells):
                filled[name] = [nan if cell is None else cell for cell in cells]
        return cls.of_columns(filled, zeros)

    @classmethod
    def of_columns(cls, filled: Mapping[str, Sequence[Any]], zeros: Iterable[str] = ()) -> "Rows":
        """From each column's cells, of which none is None."""
        values: list[Any] = [None] * sum(map(len, filled.values()))
        for position, column in enumerate(filled.values()):
            values[position :: len(filled)] = column
        return cls(tuple(filled), values, tuple(zeros))

    def __reduce__(self) -> tuple[Any, ...]:
        """Rows pass between processes, and pickle is slow at so many small values."""
        return _unpickled, (self.columns, msgpack.encode(self.values), self.zeros)

    def renumber(self, column: str, numbers: Sequence[int]) -> None:
        """Replace each value in a column by the number at that place in `numbers`."""
        self.change(column, numbers.__getitem__)

    def change(self, column: str, change: Callable[[Any], Any]) -> None:
        if self.values:
            cells = slice(self.columns.index(column), None, len(self.columns))
            self.values[cells] = map(change, self.values[cells])

    def insert(self, database: Connection, statement: Insert) -> int:
        """Returns how many were added."""
        if not self.values:
            return 0
        added = done = 0
        for at_once in (_ROWS_IN_A_STATEMENT, 1):
            step = at_once * len(self.columns)
            starts = range(done, len(self.values) - step + 1, step)
            if starts:
                slices = (self.values[start : start + step] for start in starts)
                added += database.insert_many(statement, self.columns, slices, at_once, self.zeros)
                done = starts[-1] + step
        return added


def _unpickled(columns: tuple[str, ...], values: bytes, zeros: tuple[str, ...]) -> Rows:
    return Rows(columns, msgpack.decode(values), zeros)
