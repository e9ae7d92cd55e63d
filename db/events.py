"""Reading the log: what the learner did, card by card or in the order that it happened."""

from collections.abc import Collection, Generator, Iterable, Iterator, Sequence
from contextlib import closing
from itertools import groupby, starmap
from operator import attrgetter
from typing import Annotated, Any

import msgspec
from sqlalchemy import bindparam, func, select

from rung.db.connection import Connection, explained
from rung.db.rows import LISTED, as_list
from rung.db.tables import IS_NOT_IMPORTED, events, names, schedules, writers
from rung.scheduler.days import Day
from rung.scheduler.events import EVENT_FIELDS, Event, EventKind

_Whole = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]
_Flag = bool | int
_Day = Annotated[int, msgspec.Meta(gt=1, lt=3_000_000)]
# An event with its card's name in place of a number that means something only in this database.
# One that comes from outside is checked against these limits. Up to Rung 0.2, it had no rating.
UnratedEvent = tuple[
    str, _Whole, _Whole, _Whole, _Whole, _Day, _Whole | None, _Flag | None, _Flag, _Whole | None,
    str | None, int | None, _Whole | None, _Whole | None, _Whole | None, str | None,
]  # fmt: skip
NamedEvent = tuple[
    str, _Whole, _Whole, _Whole, _Whole, _Day, _Whole | None, _Flag | None, _Flag, _Whole | None,
    str | None, int | None, _Whole | None, _Whole | None, _Whole | None, str | None, _Whole | None,
]  # fmt: skip
NAMED_EVENTS = select(names.c.name, *events.c[EVENT_FIELDS[1:]]).join_from(
    events, names, names.c.number == events.c.card
)
IN_ORDER = select(events).order_by(*events.primary_key)

_HISTORY = IN_ORDER.where(events.c.card == bindparam("card"))
_HISTORIES = IN_ORDER.where(events.c.card.in_(select(LISTED)))
_LAST_SEQUENCE = select(func.max(events.c.sequence)).where(IS_NOT_IMPORTED)


def history_of(database: Connection, card: int) -> list[Event]:
    return [Event(*row) for row in database.rows(_HISTORY, card=card)]


def histories_of(database: Connection, cards: Collection[int]) -> Iterator[list[Event]]:
    """The history of each of these cards that has one."""
    return _by_card(database.stream(_HISTORIES, listed=as_list(cards)))


def recent_histories(database: Connection, most_cards: int) -> Iterator[list[Event]]:
    """Of the cards that have passed a review, the histories of those seen last."""
    passed = select(schedules.c.card).where(schedules.c.passes != 0)
    recent = passed.order_by(schedules.c.seen_day.desc()).limit(most_cards)
    return _by_card(database.stream(IN_ORDER.where(events.c.card.in_(recent))))


def whole_log(database: Connection) -> Generator[NamedEvent, None, None]:
    return database.stream(NAMED_EVENTS.order_by(events.c.card, events.c.time_ms))


def events_of_course(database: Connection, course: str) -> Iterator[tuple[str, Event]]:
    """Each with its card's name. They include those of cards that have left the course."""
    # "0" is the character after "/", so this is a range that the index can serve.
    is_in_course = (names.c.name > f"{course}/") & (names.c.name < f"{course}0")
    query = select(names.c.name, events).join_from(names, events, names.c.number == events.c.card)
    for row in database.stream(query.where(is_in_course).order_by(names.c.name, events.c.time_ms)):
        yield row[0], Event(*row[1:])


def newest_first(database: Connection) -> Iterator[Event]:
    """The events made on this device that are still in force."""
    query = (
        select(events, events.c.device.in_(select(writers)))
        .where(IS_NOT_IMPORTED)
        .order_by(events.c.sequence.desc(), events.c.device.desc())
    )
    undone = set()
    with explained(database.path), closing(database.execute(query)) as rows:
        for row in rows:
            values: Sequence[Any] = row
            event, is_ours = Event(*values[:-1]), values[-1]
            if event.kind == EventKind.UNDO:
                undone.add((event.target_device, event.target_sequence))
            elif is_ours and (event.device, event.sequence) not in undone:
                yield event


def last_sequence(database: Connection) -> int:
    """The highest sequence number, or 0 if every event was imported."""
    return database.scalar(_LAST_SEQUENCE) or 0


def last_day_studied(database: Connection) -> Day | None:
    """The day of the latest event, which is not always the latest day."""
    query = select(events.c.day).where(IS_NOT_IMPORTED).order_by(events.c.sequence.desc()).limit(1)
    day: Day | None = database.scalar(query)
    return day


def _by_card(rows: Iterable[Any]) -> Iterator[list[Event]]:
    for _, history in groupby(starmap(Event, rows), attrgetter("card")):
        yield list(history)
