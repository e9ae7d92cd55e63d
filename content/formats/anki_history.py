"""What Anki knew of each card: its reviews, and when it is due."""

from datetime import UTC, datetime
from typing import Any

from msgspec import MsgspecError, Struct, json

from rung.content.formats.anki_package import Package
from rung.content.formats.notes import Progress

# What a query selects from the table `cards` to fill a `CardRow`. Two sorts of entry in the log
# have no ease factor: a preview (type 3), whose rating is negated here, and a reset (type 4), whose
# rating is 0. Any other entry with no rating only moved the due date.
_CARD_COLUMNS = """cards.id, ord, iif(odid, odid, did), type, queue,
    iif(odid AND odue, odue, due), ivl, cards.mod, factor, CAST(cards.data AS BLOB),
    (SELECT CAST(
        json_group_array(json_array(id, iif(type = 3 AND NOT factor, -ease, {rating}), time))
    AS BLOB) FROM revlog WHERE cid = +cards.id AND (ease > 0 OR type = 4 AND NOT factor))"""
# Anki's first scheduler had no Hard in learning steps (types 0 and 2), so 2 was Good and 3 Easy.
_FIRST_SCHEDULERS_RATING = "ease + (type IN (0, 2) AND ease IN (2, 3))"
_GAPS = "SELECT max(1, ivl), count(*) FROM cards WHERE type AND queue != -1 GROUP BY 1"
_USUAL_EASE = 2.5
_LONGEST_STABILITY = 10**6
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
    # In thousandths.
    ease: int
    data: bytes | None
    # The time, rating and duration of each entry. As JSON, they come quicker than as rows.
    log: bytes


class _Extras(Struct, gc=False, rename={"stability": "s", "difficulty": "d", "answered": "lrt"}):
    """What a card's `data` holds, as JSON."""

    stability: float = 0
    difficulty: float = 0
    # In seconds since 1970.
    answered: int = 0


_NO_EXTRAS = _Extras()
_EXTRAS = json.Decoder(_Extras)
_LOG = json.Decoder(list[tuple[Any, Any, Any]])


class History:
    """Reads the progress of the cards in one package."""

    def __init__(self, package: Package) -> None:
        [(created,)] = package.sqlite.execute("SELECT crt FROM col")
        self._created_ms = created * 1000
        minutes_west = package.setting("creationOffset")
        there = datetime.fromtimestamp(created - 60 * (minutes_west or 0), UTC)
        self._first_day = (there.astimezone() if minutes_west is None else there).toordinal()
        is_first = package.setting("schedVer") in (None, 1)
        rating = _FIRST_SCHEDULERS_RATING if is_first else "ease"
        self.card_columns = _CARD_COLUMNS.format(rating=rating)
        # How many of the cards in use have each gap.
        self.gaps_days: dict[int, int] = dict(package.sqlite.execute(_GAPS))

    def progress(self, card: CardRow) -> Progress:
        log = sorted(_LOG.decode(card.log))
        reviews, resets_ms = log, [time_ms for time_ms, rating, _ in log if not rating]
        if resets_ms:
            reviews = [entry for entry in log if entry[1]]
        extras = _extras(card.data)
        as_of_ms = min(self._created_ms, card.changed * 1000)
        answered_ms = extras.answered * 1000
        for time_ms, rating, _ in reversed(log):
            if rating >= 0:
                as_of_ms, answered_ms = time_ms + 1, time_ms if rating else 0
                break
        has_memory = 0 < extras.stability < _LONGEST_STABILITY and 1 <= extras.difficulty <= 10
        return Progress(
            self._due_day(card),
            max(1, card.interval),
            as_of_ms,
            changed_ms=max(card.changed * 1000, as_of_ms),
            suspended=card.queue == _SUSPENDED,
            reviews=reviews,
            resets_ms=resets_ms,
            memory=(extras.stability, extras.difficulty) if has_memory else None,
            ease=card.ease / 1000 or _USUAL_EASE,
            answered_ms=answered_ms,
        )

    def _due_day(self, card: CardRow) -> int | None:
        if not card.type:
            return None
        if card.due > _SECONDS:
            return datetime.fromtimestamp(card.due, UTC).astimezone().toordinal()
        return self._first_day + card.due


def _extras(data: bytes | None) -> _Extras:
    try:
        return _EXTRAS.decode(data) if data else _NO_EXTRAS
    except (MsgspecError, UnicodeDecodeError):
        # Add-ons have kept all sorts of things there.
        return _NO_EXTRAS
