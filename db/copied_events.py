"""Giving a card's history to the name that it has in another course."""

from collections.abc import Iterable, Mapping

from msgspec.structs import replace

from rung.db.database import Database
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.events import histories_of, last_sequence
from rung.db.names import numbers_for
from rung.scheduler.days import Day
from rung.scheduler.events import COPIED, Event, EventKind

# The `given` of an undo which says that its target was never this card's.
_WITHDRAWN = "withdrawn"


def of_other_cards(database: Database, new_names: Mapping[int, str]) -> set[int]:
    """The cards whose new name has the history of another card, such as one that was deleted."""
    cards = dict(zip(numbers_for(database, list(new_names.values())), new_names, strict=True))
    theirs = {cards[h[0].card]: set(map(_identity, h)) for h in histories_of(database, cards)}
    same = {
        history[0].card
        for history in histories_of(database, theirs)
        if not theirs[history[0].card].isdisjoint(map(_identity, history))
    }
    return theirs.keys() - same


def copy_histories(database: Database, new_names: Mapping[int, str]) -> None:
    """Call it while writing. As in a sync this is a union, so a card can go to and fro.

    The old name keeps its events, for an undo and for a device where the card has not moved.
    """
    copies = [
        (new_names[event.card], copy_of(event))
        for history in histories_of(database, new_names)
        for event in _without_withdrawn(history)
    ]
    merge = EventMerge(database)
    merge.add(IncomingEvents.of_named(copies))
    merge.finish()
    database.has_logged |= bool(merge.added)


def withdrawals(
    database: Database, named: Iterable[tuple[str, Event]], now_ms: int, day: Day
) -> list[tuple[str, Event]]:
    """An undo for each of these events, whose name is another card's. Call it while writing."""
    undo = Event(0, now_ms, database.writer, 0, EventKind.UNDO, day, given=_WITHDRAWN)
    return [
        (name, replace(undo, sequence=n, target_device=e.device, target_sequence=e.sequence))
        for n, (name, e) in enumerate(named, last_sequence(database) + 1)
    ]


def _without_withdrawn(history: list[Event]) -> list[Event]:
    """A withdrawal must not follow a card that had moved, whose own those events are."""
    undos = [e for e in history if e.kind == EventKind.UNDO and e.given == _WITHDRAWN]
    gone = {(e.device, e.sequence) for e in undos}
    gone.update((e.target_device or 0, e.target_sequence or 0) for e in undos)
    return [event for event in history if (event.device, event.sequence) not in gone]


def _identity(event: Event) -> tuple[int, int, int]:
    return event.time_ms, event.device, event.sequence


def copy_of(event: Event) -> Event:
    """The statistics go on counting the original, so an answer's copy gives them nothing."""
    if event.passed is None:
        return event
    return replace(event, target_sequence=COPIED, confidence=None, mistake=None)
