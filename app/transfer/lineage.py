"""Telling a learner's own devices from a history that began elsewhere, perhaps someone else's."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, starmap
from pathlib import Path
from typing import NamedTuple

from rung.app.collection.collection import Collection
from rung.app.common.words import counted
from rung.app.transfer.sync_batches import Batch, identity, read_batch
from rung.db import syncing
from rung.db.database import Database
from rung.db.events import NamedEvent
from rung.scheduler.days import Day, iso_date
from rung.scheduler.events import Event

_STATE_KEY = "origins"
_COURSES_NAMED = 6


class Lineage:
    """The origins of this log: a number for each separate history that has gone into it.

    A history's origin is the device that wrote its first event. Every batch names its writer's
    origins, and a device takes on those of whatever it merges.
    """

    def __init__(self, collection: Collection, has_synced_here: bool) -> None:
        self._collection, self._has_synced_here = collection, has_synced_here
        self._has_answers = syncing.has_answers(collection.database)
        first_writers = syncing.first_writers(collection.database)
        self.origins: set[int] = set(json.loads(collection.interface_state(_STATE_KEY) or "[]"))
        if self._has_answers and not self.origins:
            self.origins = first_writers
        # A log that was all imported has no first event, so any random number will do. One that
        # Rung 0.2 has already synced gets none, as its other devices could not know the number.
        if self._has_answers and not self.origins and not has_synced_here:
            self.origins = {collection.database.writer}
        self._known = self.origins | first_writers

    def doubtful(self, origins_by_batch: Mapping[Path, set[int]]) -> list[Path]:
        """Of the batches not read before, those that may hold another learner's answers."""
        if not self._has_answers or not self.origins:
            return []
        named: set[int] = set().union(*origins_by_batch.values())
        is_linked = self._has_synced_here or bool(named & self._known)
        if is_linked and named <= self._known:
            return []
        return [
            path
            for path, origins in origins_by_batch.items()
            if not origins or not origins <= self._known
        ]

    def take_on(self, origins_by_batch: Mapping[Path, set[int]]) -> None:
        """Record that these batches are part of the log. Call it while writing."""
        self.origins = self.origins.union(*origins_by_batch.values())
        self._collection.save_interface_state({_STATE_KEY: json.dumps(sorted(self.origins))})


def origins_of(batch: Batch) -> set[int]:
    """A batch from Rung 0.2 shows an origin only if it holds a history's first event."""
    if batch.origins is not None:
        return batch.origins
    return {event.device for event in starmap(Event, batch.events) if event.sequence == 1}


class Summary(NamedTuple):
    """The answers in a history, counted."""

    by_course: Counter[str]
    days: set[Day]

    @classmethod
    def of(cls, events: Iterable[NamedEvent]) -> "Summary":
        summary = cls(Counter(), set())
        for event in starmap(Event, events):
            if event.passed is not None:
                # Its `card` is the name, COURSE/id.
                summary.by_course[str(event.card).partition("/")[0]] += 1
                summary.days.add(event.day)
        return summary

    def __str__(self) -> str:
        courses = [f"{name} ({count:,})" for name, count in self.by_course.most_common()]
        if len(courses) > _COURSES_NAMED:
            courses[_COURSES_NAMED:] = [f"and {len(courses) - _COURSES_NAMED:,} more"]
        first, last = iso_date(min(self.days)), iso_date(max(self.days))
        when = f"on {first}" if first == last else f"from {first} to {last}"
        return f"{counted(self.by_course.total(), 'answer')} {when}, in {', '.join(courses)}"


class TwoHistories(NamedTuple):
    """The two histories that a first merge would join."""

    here: Summary
    # Only what this device lacks.
    there: Summary

    @classmethod
    def of(cls, database: Database, batches: Iterable[Path]) -> "TwoHistories":
        seen: set[int] = set()

        def unseen(events: Iterable[NamedEvent]) -> Iterator[NamedEvent]:
            for event in events:
                if (key := identity(event)) not in seen:
                    seen.add(key)
                    yield event

        here = Summary.of(unseen(syncing.events_since(database, syncing.THE_START)))
        theirs = chain.from_iterable(batch.events for batch in map(read_batch, batches) if batch)
        return cls(here, Summary.of(unseen(theirs)))

    def __str__(self) -> str:
        return (
            "The folder holds a history that began apart from this device's.\n"
            f"  On this device: {self.here}\n"
            f"  In the folder:  {self.there}\n"
            "Merging makes them one learner's, on every device, and cannot be undone.\n"
            "If those answers are someone else's, sync through a folder of your own."
        )
