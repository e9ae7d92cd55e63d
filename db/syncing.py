"""What a sync asks of the log."""

from collections.abc import Generator
from contextlib import closing
from sqlite3 import Connection
from typing import NamedTuple

from rung.db.event_merge import NamedEvent
from rung.db.reading import NAMED_EVENTS

# In place of a sequence number: before every event, imported ones included.
THE_START = -1


class Extent(NamedTuple):
    events: int
    last_sequence: int


def extent(sqlite: Connection) -> Extent:
    sql = """SELECT (SELECT count(*) FROM events),
        (SELECT coalesce(max(sequence), 0) FROM events WHERE sequence > 0)"""
    [row] = sqlite.execute(sql)
    return Extent(*row)


def events_since(sqlite: Connection, sequence: int) -> Generator[NamedEvent, None, None]:
    with closing(sqlite.execute(f"{NAMED_EVENTS} WHERE {_since(sequence)}")) as rows:
        yield from rows


def count_since(sqlite: Connection, sequence: int) -> int:
    [(count,)] = sqlite.execute(f"SELECT count(*) FROM events WHERE {_since(sequence)}")
    return int(count)


def has_answers(sqlite: Connection) -> bool:
    return bool(sqlite.execute("SELECT 1 FROM events WHERE passed NOT NULL LIMIT 1").fetchall())


def first_writers(sqlite: Connection) -> set[int]:
    """The devices that wrote a first event: one for each separate start that the log holds."""
    rows = sqlite.execute("SELECT device FROM events WHERE sequence > 0 AND sequence = 1")
    return {device for (device,) in rows}


def _since(sequence: int) -> str:
    # The first part lets SQLite use its partial index.
    return "1" if sequence == THE_START else f"sequence > 0 AND sequence > {sequence:d}"
