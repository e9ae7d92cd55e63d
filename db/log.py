"""Appending events to the log."""

from collections.abc import Mapping
from typing import Any

from msgspec.structs import asdict, astuple

from rung.db import replay
from rung.db.choices import rule_of
from rung.db.database import Database
from rung.db.events import histories_of, history_of, last_sequence
from rung.db.names import name_of
from rung.db.rows import Rows
from rung.db.tables import events, writers
from rung.scheduler.clock import next_time_ms
from rung.scheduler.days import Day
from rung.scheduler.events import EVENT_FIELDS, Event, EventKind
from rung.scheduler.schedule import Schedule

_ADD_EVENT = events.insert()
_ADD_WRITER = writers.insert().prefix_with("OR IGNORE")


def append_event(
    database: Database, card: int, kind: EventKind, now_ms: int, day: Day, **details: Any
) -> tuple[Event, Schedule]:
    """Log one event and bring the caches in line with it. Call it while writing."""
    earlier = history_of(database, card)
    time_ms, sequence = next_time_ms(now_ms, earlier), last_sequence(database) + 1
    event = Event(card, time_ms, database.writer, sequence, kind, day, **details)
    rule, tallies = rule_of(database, name_of(database, card)), replay.Tallies()
    tallies.count(earlier, rule, sign=-1)
    schedule = tallies.count([*earlier, event], rule)
    database.execute(_ADD_WRITER, device=database.writer)
    database.execute(_ADD_EVENT, **asdict(event))
    replay.save_schedules(database, replay.schedule_rows([(card, schedule)]))
    tallies.save(database)
    database.has_logged = True
    return event, schedule


def append_together(
    database: Database,
    details: Mapping[int, dict[str, Any]],
    kind: EventKind,
    now_ms: int,
    day: Day,
) -> None:
    """Log an event for each of these cards, as one change. Call it while writing."""
    earlier = {history[0].card: history for history in histories_of(database, details)}
    first, added = last_sequence(database) + 1, []
    for sequence, (card, fields) in enumerate(details.items(), first):
        time_ms = next_time_ms(now_ms, earlier.get(card, []))
        added.append(
            Event(card, time_ms, database.writer, sequence, kind, day, seed=first, **fields)
        )
    rules, tallies, outcomes = replay.rules_of(database, details), replay.Tallies(), []
    for event in added:
        history, rule = earlier.get(event.card, []), rules[event.card]
        tallies.count(history, rule, sign=-1)
        outcomes.append((event.card, tallies.count([*history, event], rule)))
    database.execute(_ADD_WRITER, device=database.writer)
    Rows.of(EVENT_FIELDS, map(astuple, added)).insert(database, _ADD_EVENT)
    replay.save_schedules(database, replay.schedule_rows(outcomes))
    tallies.save(database)
    database.has_logged = True
