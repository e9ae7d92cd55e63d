"""Writing an .apkg, in the older layout that every current Anki reads.

It brings note types of its own, since the names of Anki's depend on the language of its interface.
A note that came from Anki keeps its type if that has such a form, or Anki would not update it.
"""

import errno
import json
import os
import sqlite3
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from datetime import datetime
from pathlib import Path
from typing import Any, NamedTuple

from msgspec import Struct

from rung.app.common.errors import RungError
from rung.content.formats.anki_types import NoteType

_SCHEMA = """PRAGMA journal_mode=OFF; PRAGMA synchronous=OFF; PRAGMA cache_size=-64000;
CREATE TABLE col (id INTEGER PRIMARY KEY, crt, mod, scm, ver, dty, usn, ls, conf, models, decks,
    dconf, tags);
CREATE TABLE notes (id INTEGER PRIMARY KEY, guid TEXT, mid INTEGER, mod INTEGER, usn INTEGER,
    tags TEXT, flds TEXT, sfld INTEGER, csum INTEGER, flags INTEGER, data TEXT);
CREATE TABLE cards (id INTEGER PRIMARY KEY, nid INTEGER, did INTEGER, ord INTEGER, mod INTEGER,
    usn INTEGER, type INTEGER, queue INTEGER, due INTEGER, ivl INTEGER, factor INTEGER,
    reps INTEGER, lapses INTEGER, left INTEGER, odue INTEGER, odid INTEGER, flags INTEGER,
    data TEXT);
CREATE TABLE revlog (id INTEGER PRIMARY KEY, cid INTEGER, usn INTEGER, ease INTEGER, ivl INTEGER,
    lastIvl INTEGER, factor INTEGER, time INTEGER, type INTEGER);
CREATE TABLE graves (usn INTEGER, oid INTEGER, type INTEGER);"""
_INDEXES = "CREATE INDEX ix_cards_nid ON cards (nid); CREATE INDEX ix_revlog_cid ON revlog (cid)"
# Anki works out a note's sort field and checksum as it imports.
_ADD_NOTE = "INSERT INTO notes VALUES (?, ?, ?, ?, 0, ?, ?, '', 0, 0, '')"
_ADD_CARD = "INSERT INTO cards VALUES (?, ?, ?, ?, ?, 0, ?, ?, ?, ?, ?, ?, ?, 0, 0, 0, 0, ?)"
_ADD_ENTRY = "INSERT INTO revlog VALUES (?, ?, 0, ?, ?, ?, ?, ?, ?)"
# Fixed, so that Anki knows the note types of an earlier export.
_FIRST_TYPE_ID = 1_790_000_000_100
_CSS = ".card { font: 20px sans-serif; } .cloze { font-weight: bold; color: royalblue; }"
_RULE = "{{FrontSide}}\n\n<hr id=answer>\n\n"
_NEW, _REVIEW, _SUSPENDED = 0, 2, -1

# The forms of a note. Any higher number is that many pairs of a front and a back.
TYPED, CLOZE, REVERSED = -2, -1, 0
# The types of an entry in the log.
LEARNING, REVIEWING, RELEARNING, PREVIEWING, BY_HAND = range(5)
# In thousandths. A preview and a reset have none.
USUAL_EASE = 2500
# Its time, rating, the gaps after and before, ease, the milliseconds that it took, and its type.
LogEntry = tuple[int, int, int, int, int, int, int]


class OutgoingCard(Struct, gc=False, array_like=True):
    """Where a card stands, and how it got there."""

    # The place of its template, or of its blank.
    order: int
    # As a date ordinal. None for a new card.
    due_day: int | None
    interval_days: int
    suspended: bool
    lapses: int
    # Its stability and difficulty, under FSRS.
    memory: tuple[float, float] | None
    log: list[LogEntry]


class OutgoingNote(Struct, gc=False, array_like=True):
    """A note with its fields as HTML."""

    guid: str
    form: int
    deck: str
    tags: tuple[str, ...]
    fields: list[str]
    cards: list[OutgoingCard]
    # The number of its type in Anki, if it is to keep that.
    kept_type: int | None = None
    # In seconds since 1970, unless that is now. Anki takes only a note that is newer than its own.
    changed: int | None = None


class Calendar(NamedTuple):
    """Anki counts due days from the day on which a collection began, which here is today."""

    # When the study day started, with its time zone.
    day_start: datetime
    now_ms: int


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Names the package in an error such as a full disk."""
    try:
        yield
    except OSError as error:
        raise RungError(f"Cannot write {path}: {error.strerror}.") from error
    except sqlite3.OperationalError as error:
        is_full = error.sqlite_errorcode == sqlite3.SQLITE_FULL
        cause = os.strerror(errno.ENOSPC) if is_full else error
        raise RungError(f"Cannot write {path}: {cause}.") from error


def form_of(kind: NoteType) -> int | None:
    """The form of a type that shows two fields and nothing else, as Anki's Basic and Cloze do."""

    def essence(of: NoteType) -> object:
        sides = {order: "".join("|".join(pair).split()) for order, pair in of.templates.items()}
        return of.is_cloze, sides

    forms = (CLOZE, REVERSED, 1) if len(kind.fields) == 2 else ()
    return next((f for f in forms if essence(_own_type(f, kind.fields)) == essence(kind)), None)


def write_collection(
    path: Path, notes: Iterable[OutgoingNote], kept: Mapping[int, NoteType], calendar: Calendar
) -> None:
    with closing(sqlite3.connect(path)) as sqlite:
        sqlite.executescript(_SCHEMA)
        writer = _Writer(sqlite, kept, calendar)
        for note in notes:
            writer.add(note)
        writer.finish()
        sqlite.executescript(_INDEXES)


def write_package(path: Path, collection: Path, media: Mapping[str, Path]) -> None:
    with zipfile.ZipFile(path, "w", strict_timestamps=False) as archive:
        archive.write(collection, "collection.anki21", zipfile.ZIP_DEFLATED, compresslevel=1)
        archive.writestr("media", json.dumps(dict(enumerate(media))))
        for number, source in enumerate(media.values()):
            archive.write(source, str(number))


class _Writer:
    """Fills the tables of one collection."""

    def __init__(
        self, sqlite: sqlite3.Connection, kept: Mapping[int, NoteType], calendar: Calendar
    ) -> None:
        self._sqlite, self._kept, self._calendar = sqlite, kept, calendar
        self._today, self._now = calendar.day_start.toordinal(), calendar.now_ms // 1000
        self._cards = 0
        self._types: dict[int, NoteType] = {}
        self._decks = {"Default": 1}
        self._times_ms: set[int] = set()

    def add(self, note: OutgoingNote) -> None:
        # An id is a time of creation. These start an hour ago, so that none is in the future.
        first_id = self._calendar.now_ms - 3_600_000 + self._cards
        kind = note.kept_type or _FIRST_TYPE_ID + note.form
        if kind not in self._types:
            self._types[kind] = self._kept.get(kind) or _own_type(note.form)
        deck = self._decks.setdefault(note.deck, len(self._decks) + 1)
        text = "\x1f".join(field.replace("\x1f", " ") for field in note.fields)
        about = first_id, note.guid, kind, self._now if note.changed is None else note.changed
        self._sqlite.execute(_ADD_NOTE, (*about, f" {' '.join(note.tags)} ", text))
        for card_id, card in enumerate(note.cards, first_id):
            self._cards += 1
            place = card_id, first_id, deck, card.order, self._now
            self._sqlite.execute(_ADD_CARD, (*place, *self._standing(card)))
            entries = [(self._unused(entry[0]), card_id, *entry[1:]) for entry in card.log]
            self._sqlite.executemany(_ADD_ENTRY, entries)

    def finish(self) -> None:
        start = self._calendar.day_start
        minutes_west = -round(offset.total_seconds() / 60) if (offset := start.utcoffset()) else 0
        settings = {"schedVer": 2, "creationOffset": minutes_west, "rollover": start.hour}
        types = {number: _note_type(number, kind) for number, kind in self._types.items()}
        decks = {number: _deck(number, name) for name, number in self._decks.items()}
        self._sqlite.execute(
            "INSERT INTO col VALUES (1, ?, 0, 0, 11, 0, 0, 0, ?, ?, ?, '{}', '{}')",
            [round(start.timestamp()), *map(json.dumps, (settings, types, decks))],
        )
        self._sqlite.commit()

    def _standing(self, card: OutgoingCard) -> tuple[Any, ...]:
        """The columns from `type` to `lapses`, and `data`."""
        if card.due_day is None:
            kind, due, gap, ease = _NEW, self._cards, 0, 0
        else:
            kind, due, gap, ease = (
                _REVIEW,
                card.due_day - self._today,
                card.interval_days,
                USUAL_EASE,
            )
        answers = [entry[0] for entry in card.log if entry[-1] < PREVIEWING]
        data = dict(zip("sd", card.memory or (), strict=False))
        if answers and card.due_day:
            data["lrt"] = answers[-1] // 1000
        queue = _SUSPENDED if card.suspended else kind
        return kind, queue, due, gap, ease, len(answers), card.lapses, json.dumps(data)

    def _unused(self, time_ms: int) -> int:
        """An entry's time is its id, so no two can have the same."""
        while time_ms in self._times_ms:
            time_ms += 1
        self._times_ms.add(time_ms)
        return time_ms


def _note_type(number: int, kind: NoteType) -> dict[str, Any]:
    plain = {"sticky": False, "rtl": False, "font": "Arial", "size": 20}
    return {
        "id": number,
        "name": kind.name,
        "type": int(kind.is_cloze),
        "css": kind.css,
        "latexPre": kind.latex_preamble,
        "latexPost": "\\end{document}" if kind.latex_preamble else "",
        # Older than any that Anki has, which therefore stays as it is.
        "mod": 0,
        "usn": 0,
        "sortf": 0,
        "did": None,
        "flds": [{"name": field, "ord": order, **plain} for order, field in enumerate(kind.fields)],
        "tmpls": [
            {"name": kind.template_names[order], "ord": order, "qfmt": front, "afmt": back}
            for order, (front, back) in sorted(kind.templates.items())
        ],
    }


def _own_type(form: int, names: Sequence[str] = ()) -> NoteType:
    """`names` are those of its first two fields, if not the usual ones."""

    def template(front: str, back: str) -> tuple[str, str]:
        return "{{" + front + "}}", _RULE + "{{" + back + "}}"

    usual = ("Text", "Extra") if form == CLOZE else ("Front", "Back")
    first, second = fields = list(names or usual)
    if form == CLOZE:
        text = "{{cloze:" + first + "}}"
        name, templates = "Rung cloze", [(text, text + "<br>\n{{" + second + "}}")]
    elif form == TYPED:
        fields.append("Why")
        # On the back, Anki shows the answer in place of the front's box.
        name, templates = "Rung typed", [("{{Front}}\n\n{{type:Back}}", _RULE + "{{Why}}")]
    elif form == REVERSED:
        name, templates = "Rung reversed", [template(first, second), template(second, first)]
    else:
        fields += [f"{side} {n}" for n in range(2, form + 1) for side in ("Front", "Back")]
        name = "Rung" if form == 1 else f"Rung, {form} cards"
        templates = list(map(template, fields[::2], fields[1::2]))
    card_names = {order: f"Card {order + 1}" for order in range(len(templates))}
    return NoteType(form == CLOZE, fields, dict(enumerate(templates)), card_names, name, _CSS, "")


def _deck(number: int, name: str) -> dict[str, Any]:
    counts = dict.fromkeys(("newToday", "revToday", "lrnToday", "timeToday"), (0, 0))
    plain = {"mod": 0, "usn": 0, "desc": "", "dyn": 0, "conf": 1, "collapsed": False}
    return {"id": number, "name": name, **plain, **counts}
