"""Giving a card's history to the name that it has in another course."""

from collections.abc import Mapping

from msgspec.structs import replace

from rung.db.database import Database
from rung.db.event_merge import EventMerge, IncomingEvents
from rung.db.events import histories_of
from rung.db.names import numbers_for
from rung.scheduler.events import COPIED, Event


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
        (new_names[event.card], _copy_of(event))
        for history in histories_of(database, new_names)
        for event in history
    ]
    merge = EventMerge(database)
    merge.add(IncomingEvents.of_named(copies))
    merge.finish()
    database.has_logged |= bool(merge.added)


def _identity(event: Event) -> tuple[int, int, int]:
    return event.time_ms, event.device, event.sequence


def _copy_of(event: Event) -> Event:
    """The statistics go on counting the original, so an answer's copy gives them nothing."""
    if event.passed is None:
        return event
    return replace(event, target_sequence=COPIED, confidence=None, mistake=None)
