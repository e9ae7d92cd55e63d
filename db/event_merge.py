"""Adding events that were made elsewhere: on another device, or in another tool."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from msgspec.structs import astuple
from sqlalchemy import select

from rung.db import replay
from rung.db.database import Database
from rung.db.names import numbers_for
from rung.db.replay import Tallies
from rung.db.rows import LISTED, Rows, as_list
from rung.db.tables import events, schedules
from rung.scheduler.events import EVENT_FIELDS, Event, EventKind
from rung.scheduler.schedule import Rule

_KIND = EVENT_FIELDS.index("kind")
_ADD_EVENTS = events.insert().prefix_with("OR IGNORE")
_ANY_SCHEDULED = select(LISTED).join(schedules, schedules.c.card == LISTED.c.value).limit(1)
# Mending the caches replays a card twice, so for more cards than this they are made anew.
_MOST_CARDS_TO_MEND = 5000


class IncomingEvents(NamedTuple):
    """Events from elsewhere, packed for `EventMerge`. Making them needs no database.

    In them, a card's number is its place in `names`.
    """

    names: list[str]
    events: Rows
    changes_a_choice: bool = False
    # The schedules and tallies that they come to, if their cards have no other events.
    caches: tuple[Rows, Tallies] | None = None

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> "IncomingEvents":
        """Each row is an event with its card's name in place of a number."""
        places: dict[str, int] = {}
        numbered = [(places.setdefault(row[0], len(places)), *row[1:]) for row in rows]
        kinds = {row[_KIND] for row in rows}
        return cls(list(places), Rows.of(EVENT_FIELDS, numbered), EventKind.CHOICE in kinds)

    @classmethod
    def of_named(cls, named: Iterable[tuple[str, Event]]) -> "IncomingEvents":
        """Each event with the name of the card that it is to be logged under."""
        return cls.of_rows([(name, *astuple(event)[1:]) for name, event in named])

    @classmethod
    def of_histories(cls, histories: Mapping[str, list[Event]], rule: Rule) -> "IncomingEvents":
        """Each card's events in order, numbered by its place among these cards."""
        tallies, numbered, outcomes = Tallies(), [], []
        for history in histories.values():
            numbered += history
            outcomes.append(tallies.count(history, rule))
        caches = replay.schedule_rows(enumerate(outcomes)), tallies
        return cls(list(histories), Rows.of(EVENT_FIELDS, map(astuple, numbered)), caches=caches)


class EventMerge:
    """A merge into the log, which takes whichever events it lacks and replays only their cards.

    Use it while writing, and call `finish` last.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self.added = 0
        self._tallies = Tallies()
        # Cards whose answers have been taken out of the tallies, or None to replay everything.
        self._stale: set[int] | None = set()

    def add(self, incoming: IncomingEvents) -> None:
        if not incoming.names:
            return
        numbers = numbers_for(self._database, incoming.names)
        if incoming.changes_a_choice:
            self._stale = None
        elif incoming.caches and not self._any_history(numbers):
            outcomes, tallies = incoming.caches
            outcomes.renumber("card", numbers)
            replay.save_schedules(self._database, outcomes, are_new=True)
            self._tallies.include(tallies)
        else:
            self._make_stale(set(numbers))
        incoming.events.renumber("card", numbers)
        self.added += incoming.events.insert(self._database, _ADD_EVENTS)

    def finish(self) -> None:
        if not self.added:
            return
        if self._stale is None:
            replay.rebuild(self._database)
        else:
            outcomes = replay.replayed(self._database, self._stale, self._tallies)
            replay.save_schedules(self._database, replay.schedule_rows(outcomes))
            self._tallies.save(self._database)

    def _any_history(self, cards: list[int]) -> bool:
        if self._stale is None or not self._stale.isdisjoint(cards):
            return True
        return bool(self._database.rows(_ANY_SCHEDULED, listed=as_list(cards)))

    def _make_stale(self, cards: set[int]) -> None:
        if self._stale is None or len(self._stale | cards) > _MOST_CARDS_TO_MEND:
            self._stale = None
        else:
            list(replay.replayed(self._database, cards - self._stale, self._tallies, sign=-1))
            self._stale |= cards
