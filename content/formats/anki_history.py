"""What Anki knew of each card: its reviews, and when it is due."""

import sqlite3
from datetime import UTC, datetime

from msgspec import Struct

from rung.content.formats.anki_package import Package
from rung.content.formats.notes import Progress

# What a query selects from the table `cards` to fill a `CardRow`.
CARD_COLUMNS = """cards.id, ord, iif(odid, odid, did), type, queue,
    iif(odid AND odue, odue, due), ivl, cards.mod"""
# An ease of 0 is a change made by hand, not an answer.
_REVIEWS = "SELECT id, ease > 1, time FROM revlog WHERE cid = ? AND ease ORDER BY id"
_SUSPENDED = -1
# Above this, `due` is a time in seconds rather than a count of days.
_SECONDS = 10**9


class CardRow(Struct, frozen=True, gc=False):
    """A row of Anki's table of cards."""

    id: int
    order: int
    deck: int
    type: int
    queue: int
    due: int
    interval: int
    changed: int


class History:
    """Reads the progress of the cards in one package."""

    def __init__(self, package: Package) -> None:
        [(created,)] = package.sqlite.execute("SELECT crt FROM col")
        self._created_ms = created * 1000
        minutes_west = package.setting("creationOffset")
        there = datetime.fromtimestamp(created - 60 * (minutes_west or 0), UTC)
        self._first_day = (there.astimezone() if minutes_west is None else there).toordinal()

    def progress(self, sqlite: sqlite3.Connection, card: CardRow) -> Progress:
        reviews = sqlite.execute(_REVIEWS, (card.id,)).fetchall()
        due_day = None
        if card.type and card.due > _SECONDS:
            due_day = datetime.fromtimestamp(card.due, UTC).astimezone().toordinal()
        elif card.type:
            due_day = self._first_day + card.due
        as_of_ms = reviews[-1][0] + 1 if reviews else min(self._created_ms, card.changed * 1000)
        changed_ms = max(card.changed * 1000, as_of_ms)
        suspended = card.queue == _SUSPENDED
        return Progress(due_day, max(1, card.interval), as_of_ms, changed_ms, suspended, reviews)
