"""What a sync asks of the log."""

from collections.abc import Generator
from typing import NamedTuple

from sqlalchemy import ColumnElement, func, select, true

from rung.db.database import Database
from rung.db.events import NAMED_EVENTS, NamedEvent, last_sequence
from rung.db.tables import IS_NOT_IMPORTED, events

# In place of a sequence number: before every event, imported ones included.
THE_START = -1


class Extent(NamedTuple):
    """How far the log goes."""

    events: int
    last_sequence: int


def extent(database: Database) -> Extent:
    """Call it while writing, so that both figures are of one moment."""
    return Extent(count_since(database, THE_START), last_sequence(database))


def events_since(database: Database, sequence: int) -> Generator[NamedEvent, None, None]:
    return database.stream(NAMED_EVENTS.where(*_since(sequence)))


def count_since(database: Database, sequence: int) -> int:
    return int(database.scalar(select(func.count()).select_from(events).where(*_since(sequence))))


def has_answers(database: Database) -> bool:
    return bool(database.scalar(select(true()).where(events.c.passed.is_not(None)).limit(1)))


def first_writers(database: Database) -> set[int]:
    """The devices that wrote a first event: one for each separate start that the log holds."""
    query = select(events.c.device).where(IS_NOT_IMPORTED, events.c.sequence == 1)
    return {device for (device,) in database.rows(query)}


def _since(sequence: int) -> list[ColumnElement[bool]]:
    # Of two lower bounds, SQLite seeks to the first.
    return [] if sequence == THE_START else [events.c.sequence > sequence, IS_NOT_IMPORTED]
