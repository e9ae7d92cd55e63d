"""Appending to the event log, and reading back what the learner did."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Connection, bindparam, func, select, text

from rung.db import reading, replay
from rung.db.database import Database
from rung.db.tables import events, writers
from rung.scheduler.clock import next_time_ms
from rung.scheduler.days import Day
from rung.scheduler.events import Event, EventKind
from rung.scheduler.schedule import Schedule

_IN_ORDER = (events.c.card, events.c.time_ms, events.c.device, events.c.sequence)
_HISTORY = select(events).where(events.c.card == bindparam("card")).order_by(*_IN_ORDER)
# Spelt out, so that SQLite can tell that its partial index applies.
_NOT_IMPORTED = text("sequence > 0")
_NEXT_SEQUENCE = select(func.coalesce(func.max(events.c.sequence), 0) + 1).where(_NOT_IMPORTED)
_INSERT_EVENT = events.insert()
_NOTE_WRITER = writers.insert().prefix_with("OR IGNORE")


def history(connection: Connection, card: int) -> list[Event]:
    return [Event(*row) for row in connection.execute(_HISTORY, {"card": card})]


def append(
    database: Database, card: int, kind: EventKind, now_ms: int, day: Day, **details: Any
) -> tuple[Event, Schedule]:
    """Log one event and bring the caches in line with it. Call it while writing."""
    connection, sqlite = database.connection, database.sqlite
    earlier = history(connection, card)
    sequence = connection.execute(_NEXT_SEQUENCE).scalar_one()
    event = Event(
        card, next_time_ms(now_ms, earlier), database.writer, sequence, kind, day, **details
    )
    rule, tallies = reading.rule_of(sqlite, reading.name_of(sqlite, card)), replay.Tallies()
    tallies.count(earlier, rule, sign=-1)
    schedule = tallies.count([*earlier, event], rule)
    connection.execute(_NOTE_WRITER, {"device": database.writer})
    connection.execute(_INSERT_EVENT, event._asdict())
    replay.save_schedules(sqlite, replay.schedule_rows([(card, schedule)]))
    tallies.save(sqlite)
    database.has_logged = True
    return event, schedule


def newest_first(connection: Connection) -> Iterator[Event]:
    """The events made on this device that are still in force."""
    made_here = events.c.device.in_(select(writers.c.device))
    query = (
        select(events, made_here)
        .where(_NOT_IMPORTED)
        .order_by(events.c.sequence.desc(), events.c.device.desc())
    )
    undone = set()
    with connection.execute(query) as rows:
        for *fields, is_ours in rows:
            event = Event._make(fields)
            if event.kind == EventKind.UNDO:
                undone.add((event.target_device, event.target_sequence))
            elif is_ours and (event.device, event.sequence) not in undone:
                yield event
