"""Writing what a learner does to the log. Each call is on disk when it returns."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any, NamedTuple

from rung.app.collection.choices import pause_until
from rung.app.collection.collection import Collection
from rung.db.choices import holidays
from rung.db.events import history_of, newest_first
from rung.db.log import append_event
from rung.db.names import name_of
from rung.scheduler.clock import is_in_future
from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.schedule import Schedule

NOTHING_TO_UNDO = "There is nothing to undo from the past day."
# Undo has no redo, so a held key must not be able to unwind weeks of work.
UNDO_WINDOW_MS = 24 * 60 * 60 * 1000


class Entry(NamedTuple):
    """An event that has just been logged."""

    event: Event
    # The card's schedule after it.
    schedule: Schedule


class Journal:
    """The one way for an answer, an undo or a change to a card to enter the log."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._writing = collection.database.writing

    def answer(
        self, card: int, passed: bool | None, context: Context = Context.REVIEW, **details: Any
    ) -> Entry:
        """Log an answer. `details` are further fields of Event, such as the seed."""
        with self._writing():
            self._call_off_future_holiday()
            return self._append(card, EventKind.ANSWER, context=context, passed=passed, **details)

    def override(self, miss: Event) -> Entry:
        """Replace a miss with a pass on the learner's word. The log keeps both."""
        kept = ("context", "seed", "given", "taken_ms", "confidence")
        details = {name: getattr(miss, name) for name in kept}
        with self._writing():
            self._revoke(miss)
            return self._append(miss.card, EventKind.ANSWER, passed=True, override=True, **details)

    def manage(self, card: int, kind: EventKind) -> Entry:
        """Skip (which is to bury), suspend, resume or reset."""
        with self._writing():
            return self._append(card, kind)

    def complete(self, lesson: int, cards: Iterable[int]) -> None:
        """Put a lesson's cards on the ladder. Doing so again changes nothing."""
        with self._writing():
            if not history_of(self._collection.database, lesson):
                self._append(lesson, EventKind.COMPLETE)
                for card in cards:
                    self._append(card, EventKind.INTRODUCE)

    def undo(self) -> Event | None:
        """Take back this device's last change to a card in the past day, and return it."""
        now_ms, today = self._collection.moment

        def is_recent(event: Event) -> bool:
            # After a wrong clock an event's time can be years ahead, so its day must agree.
            on_a_recent_day = event.day >= today - 1 and not is_in_future(event.day, today)
            return on_a_recent_day and event.time_ms > now_ms - UNDO_WINDOW_MS

        with self._writing():
            recent = takewhile(is_recent, newest_first(self._collection.database))
            event = next(filter(_can_be_undone, recent), None)
            if event:
                self._revoke(event)
            return event

    def _call_off_future_holiday(self) -> None:
        """A holiday that was begun with the clock ahead would otherwise start on that later day."""
        collection = self._collection
        chosen = holidays(collection.database)
        if chosen and is_in_future(chosen[-1].start, collection.today):
            pause_until(collection, collection.paused_until or collection.today)

    def _revoke(self, event: Event) -> None:
        self._append(
            event.card, EventKind.UNDO, target_device=event.device, target_sequence=event.sequence
        )

    def _append(self, card: int, kind: EventKind, **details: Any) -> Entry:
        collection = self._collection
        return Entry(*append_event(collection.database, card, kind, *collection.moment, **details))


def describe_undo(collection: Collection, event: Event | None) -> str:
    if not event:
        return NOTHING_TO_UNDO
    result = "pass" if event.passed else "miss"
    what = result if event.kind == EventKind.ANSWER else EventKind(event.kind).name.lower()
    return f"Undid the {what} on {name_of(collection.database, event.card)}."


def _can_be_undone(event: Event) -> bool:
    kinds = (EventKind.ANSWER, EventKind.SKIP, EventKind.SUSPEND, EventKind.RESUME, EventKind.RESET)
    return event.kind in kinds and event.context not in (Context.LESSON, Context.EXAM)
