"""Runs one SQLite query on a case's tables."""

import datetime as dt
import sqlite3
from collections.abc import Mapping
from typing import Any

import numpy as np

from rung.app.sandbox.worker.convert import Encoder
from rung.app.sandbox.worker.messages import Failure
from rung.app.sandbox.worker.script import Run, Stop
from rung.app.sandbox.worker.sql_syntax import syntax_error_in
from rung.app.sandbox.worker.values import Items, Rows

Tables = dict[str, dict[str, list[Any]]]

_COLUMN_TYPES = {
    frozenset([int]): "INTEGER",
    frozenset([float]): "REAL",
    frozenset([int, float]): "REAL",
    frozenset([str]): "TEXT",
}


def plain_tables(case: Any) -> Tables:
    """Only values that SQLite can hold."""
    if not isinstance(case, Mapping) or not all(hasattr(t, "items") for t in case.values()):
        raise TypeError('a SQL case is a dict of tables, such as {"orders": {"id": [1, 2]}}')
    tables = {
        str(name): {str(label): list(map(_cell, column)) for label, column in table.items()}
        for name, table in case.items()
    }
    for name, table in tables.items():
        if len({len(column) for column in table.values()}) != 1:
            raise ValueError(f"the columns of {name} must all have one length")
    return tables


def _cell(value: Any) -> Any:
    if isinstance(value, np.datetime64):
        value = value.astype("datetime64[s]")
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or type(value).__name__ == "NAType" or value != value:
        return None
    if isinstance(value, dt.date):
        return str(value).removesuffix(" 00:00:00")
    if not isinstance(value, int | float | str | bytes):
        raise TypeError(f"SQLite cannot hold a {type(value).__name__}")
    return int(value) if isinstance(value, bool) else value


def as_rows(labels: list[str], rows: Any, encoder: Encoder) -> Rows:
    return Rows(labels, [Items("tuple", list(map(encoder.encode, row))) for row in rows])


def database_of(tables: Tables, backwards: bool) -> sqlite3.Connection:
    """A database that holds the tables, and can only be read."""
    database = sqlite3.connect(":memory:")
    database.execute("PRAGMA temp_store=MEMORY")
    for name, table in tables.items():
        if backwards:
            table = {label: column[::-1] for label, column in table.items()}
        _create(database, name, table)
    database.commit()
    database.execute("PRAGMA query_only=ON")
    database.set_authorizer(lambda action, *_: int(action == sqlite3.SQLITE_ATTACH))
    return database


def require_query(source: str, database: sqlite3.Connection) -> None:
    """Stops the run, as Python's own syntax error does, unless SQLite can parse the query."""
    if complaint := syntax_error_in(source, database):
        raise Stop(Failure("syntax", complaint))


def query(source: str, database: sqlite3.Connection, run: Run, encoder: Encoder) -> Rows:
    if not (rows := statement(source, database, run, encoder)):
        raise Stop(Failure("syntax", "Write one SELECT query: this gives no result."))
    return rows


def statement(source: str, database: sqlite3.Connection, run: Run, encoder: Encoder) -> Rows | None:
    """Its result, if it is a query."""
    # Python's alarm cannot interrupt SQLite by itself.
    database.set_progress_handler(lambda: run.is_out_of_time, 10_000)
    try:
        cursor = database.execute(source)
        if not cursor.description:
            return None
        return as_rows([column[0] for column in cursor.description], cursor, encoder)
    except sqlite3.Error as error:
        if run.is_out_of_time:
            run.time_up()
        raise Stop(Failure("syntax", f"SQLite says: {error}")) from None


def _create(database: sqlite3.Connection, name: str, table: dict[str, list[Any]]) -> None:
    def quoted(identifier: str) -> str:
        return '"' + identifier.replace('"', '""') + '"'

    def declared(column: list[Any]) -> str:
        return _COLUMN_TYPES.get(frozenset(type(cell) for cell in column if cell is not None), "")

    columns = ", ".join(f"{quoted(label)} {declared(column)}" for label, column in table.items())
    database.execute(f"CREATE TABLE {quoted(name)} ({columns})")
    insert = f"INSERT INTO {quoted(name)} VALUES ({', '.join('?' * len(table))})"
    database.executemany(insert, zip(*table.values(), strict=True))
