"""Writing what a learner does to the log. Each call is on disk when it returns."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import takewhile
from typing import Any, NamedTuple

from rung.app.collection.choices import pause_until
from rung.app.collection.collection import CATCHING_UP_UNTIL, Collection
from rung.app.common.errors import RungError
from rung.app.common.words import counted
from rung.db.choices import holidays
from rung.db.events import history_of, newest_first
from rung.db.log import append_event, append_together
from rung.db.names import name_of
from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day
from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.schedule import Schedule

NOTHING_TO_UNDO = "There is nothing to undo from the past day."
# Undo has no redo, so a held key must not be able to unwind weeks of work.
UNDO_WINDOW_MS = 24 * 60 * 60 * 1000
FURTHEST_DUE_DAYS = 36_500
# In the state table, by the last event of a spread: until when new cards waited before it.
HELD_BEFORE = "catching up before {}"
# The changes to a card that can be undone, besides an answer, and what to call each.
_CHANGES: dict[int, str] = {
    EventKind.SKIP: "skip",
    EventKind.SUSPEND: "suspension",
    EventKind.RESUME: "resume",
    EventKind.RESET: "reset",
    EventKind.SET_DUE: "due date",
}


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
        self,
        card: int,
        passed: bool | None,
        context: Context = Context.REVIEW,
        card_version: int | None = None,
        **details: Any,
    ) -> Entry:
        """Log an answer. `details` are further fields of Event, such as the seed."""
        details.update(context=context, passed=passed, target_sequence=card_version)
        with self._writing():
            self._call_off_future_holiday()
            return self._append(card, EventKind.ANSWER, **details)

    def override(self, miss: Event) -> Entry:
        """Replace a miss with a pass on the learner's word. The log keeps both."""
        kept = ("context", "seed", "given", "taken_ms", "confidence", "target_sequence")
        details = {name: getattr(miss, name) for name in kept}
        with self._writing():
            self._revoke(miss)
            return self._append(miss.card, EventKind.ANSWER, passed=True, override=True, **details)

    def manage(self, card: int, kind: EventKind) -> Entry:
        """Skip (which is to bury), suspend, resume or reset."""
        with self._writing():
            return self._append(card, kind)

    def manage_many(self, cards: Iterable[int], kind: EventKind) -> None:
        """As `manage`, for several cards. One undo takes it all back."""
        self._append_together({card: {} for card in cards}, kind)

    def set_due(self, due_days: Mapping[int, Day]) -> None:
        """Give each card its due day, and leave its gap. One undo takes it all back."""
        require_within_reach(due_days.values(), self._collection.today)
        details = {card: {"given": str(day)} for card, day in due_days.items()}
        self._append_together(details, EventKind.SET_DUE)

    def complete(self, lesson: int, cards: Iterable[int]) -> None:
        """Put a lesson's cards on the ladder. Doing so again changes nothing."""
        with self._writing():
            if not history_of(self._collection.database, lesson):
                self._append(lesson, EventKind.COMPLETE)
                for card in cards:
                    self._append(card, EventKind.INTRODUCE)

    def undo(self) -> Event | None:
        """Take back this device's last change in the past day, and return its last event."""
        with self._writing():
            if not (event := self.last_change()):
                return None
            first = event.sequence - _cards_changed(event) + 1
            since = takewhile(lambda other: other.sequence >= first, self._recent())
            undone = [other for other in since if other.sequence <= event.sequence]
            self._revoke(*undone)
            if held := self._collection.interface_state(HELD_BEFORE.format(event.sequence)):
                self._collection.save_interface_state({CATCHING_UP_UNTIL: held})
            # A card that has moved to another course has the same events under both names.
            twins = (other for other in undone if other.sequence == event.sequence)
            return next((t for t in twins if self._collection.card_numbered(t.card)), event)

    def last_change(self) -> Event | None:
        """The last event that `undo` would take back."""
        return next(filter(_can_be_undone, self._recent()), None)

    def _recent(self) -> Iterator[Event]:
        now_ms, today = self._collection.moment

        def is_recent(event: Event) -> bool:
            # After a wrong clock an event's time can be years ahead, so its day must agree.
            on_a_recent_day = event.day >= today - 1 and not is_in_future(event.day, today)
            return on_a_recent_day and event.time_ms > now_ms - UNDO_WINDOW_MS

        return takewhile(is_recent, newest_first(self._collection.database))

    def _call_off_future_holiday(self) -> None:
        """A holiday that was begun with the clock ahead would otherwise start on that later day."""
        collection = self._collection
        chosen = holidays(collection.database)
        if chosen and is_in_future(chosen[-1].start, collection.today):
            pause_until(collection, collection.paused_until or collection.today)

    def _revoke(self, *events: Event) -> None:
        targets = {
            e.card: {"target_device": e.device, "target_sequence": e.sequence} for e in events
        }
        self._append_together(targets, EventKind.UNDO)

    def _append_together(self, details: Mapping[int, dict[str, Any]], kind: EventKind) -> None:
        with self._writing():
            append_together(self._collection.database, details, kind, *self._collection.moment)

    def _append(self, card: int, kind: EventKind, **details: Any) -> Entry:
        collection = self._collection
        return Entry(*append_event(collection.database, card, kind, *collection.moment, **details))


def require_within_reach(due_days: Iterable[Day], today: Day) -> None:
    if not all(today <= day <= today + FURTHEST_DUE_DAYS for day in due_days):
        raise RungError("A due date must be from today to a hundred years ahead.")


def describe_undo(collection: Collection, event: Event | None) -> str:
    if not event:
        return NOTHING_TO_UNDO
    result = "pass" if event.passed else "miss"
    what, cards = _CHANGES.get(event.kind, result), _cards_changed(event)
    which = name_of(collection.database, event.card) if cards == 1 else counted(cards, "card")
    return f"Undid the {what} on {which}."


def _cards_changed(last: Event) -> int:
    """How many events the change has that ends with this one."""
    return last.sequence - last.seed + 1 if last.kind in _CHANGES and last.seed else 1


def _can_be_undone(event: Event) -> bool:
    is_known = event.kind == EventKind.ANSWER or event.kind in _CHANGES
    return is_known and event.context not in (Context.LESSON, Context.EXAM)
