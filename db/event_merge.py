"""Adding events that were made elsewhere: on another device, or in another tool."""

import json
from collections.abc import Mapping, Sequence
from sqlite3 import Connection
from typing import Annotated, Any, NamedTuple

import msgspec

from rung.db import index, replay
from rung.db.replay import Tallies
from rung.db.rows import Rows
from rung.scheduler.events import Event, EventKind
from rung.scheduler.schedule import Rule

_KIND = Event._fields.index("kind")
_WITH_HISTORY = "SELECT 1 FROM json_each(?) CROSS JOIN schedules ON card = value LIMIT 1"
# Mending the caches replays a card twice, so for more cards than this they are made anew.
_MOST_CARDS_TO_MEND = 5000

_Whole = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]
_Flag = bool | int
# A row of NAMED_EVENTS, with the limits that one from outside is checked against.
NamedEvent = tuple[
    str,
    _Whole,
    _Whole,
    _Whole,
    _Whole,
    Annotated[int, msgspec.Meta(gt=1, lt=3_000_000)],
    _Whole | None,
    _Flag | None,
    _Flag,
    _Whole | None,
    str | None,
    int | None,
    _Whole | None,
    _Whole | None,
    _Whole | None,
    str | None,
]


class Arrivals(NamedTuple):
    """Any process can make these. In them, a card's number is its place in `names`."""

    names: list[str]
    events: Rows
    changes_a_choice: bool = False
    # What they come to if their cards have no other events.
    caches: tuple[Rows, Tallies] | None = None

    @classmethod
    def of_rows(cls, rows: Sequence[Sequence[Any]]) -> "Arrivals":
        """Each row is an event with its card's name in place of a number."""
        places: dict[str, int] = {}
        events = [(places.setdefault(row[0], len(places)), *row[1:]) for row in rows]
        kinds = {row[_KIND] for row in rows}
        return cls(list(places), Rows.of(Event._fields, events), EventKind.CHOICE in kinds)

    @classmethod
    def of_histories(cls, histories: Mapping[str, list[Event]], rule: Rule) -> "Arrivals":
        """Each card's events in order, numbered by its place among these cards."""
        tallies, events, schedules = Tallies(), [], []
        for history in histories.values():
            events += history
            schedules.append(tallies.count(history, rule))
        caches = replay.schedule_rows(enumerate(schedules)), tallies
        return cls(list(histories), Rows.of(Event._fields, events), caches=caches)


class Merger:
    """Takes in whichever events the log lacks. Use it while writing, and call `finish` last."""

    def __init__(self, sqlite: Connection) -> None:
        self._sqlite = sqlite
        self.added = 0
        self._tallies = Tallies()
        # Cards whose answers have been taken out of the tallies, or None to replay everything.
        self._stale: set[int] | None = set()

    def add(self, arrivals: Arrivals) -> None:
        numbers = index.numbers_for(self._sqlite, arrivals.names)
        if arrivals.changes_a_choice:
            self._stale = None
        elif arrivals.caches and not self._any_history(numbers):
            schedules, tallies = arrivals.caches
            schedules.renumber("card", numbers)
            replay.save_schedules(self._sqlite, schedules, are_new=True)
            self._tallies.include(tallies)
        else:
            self._make_stale(set(numbers))
        arrivals.events.renumber("card", numbers)
        self.added += arrivals.events.insert(self._sqlite, "INSERT OR IGNORE INTO events")

    def finish(self) -> None:
        if self.added and self._stale is None:
            replay.rebuild(self._sqlite)
        elif self.added:
            schedules = replay.replayed(self._sqlite, self._stale or (), self._tallies)
            replay.save_schedules(self._sqlite, replay.schedule_rows(schedules))
            self._tallies.save(self._sqlite)

    def _any_history(self, cards: list[int]) -> bool:
        known = self._sqlite.execute(_WITH_HISTORY, [json.dumps(cards)]).fetchall()
        return bool(known) or self._stale is None or not self._stale.isdisjoint(cards)

    def _make_stale(self, cards: set[int]) -> None:
        if self._stale is None or len(self._stale | cards) > _MOST_CARDS_TO_MEND:
            self._stale = None
        else:
            list(replay.replayed(self._sqlite, cards - self._stale, self._tallies, sign=-1))
            self._stale |= cards
