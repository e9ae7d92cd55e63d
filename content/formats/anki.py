"""Anki's notes, cards and review log as notes with progress."""

import json
import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import itemgetter
from pathlib import Path

import zstandard

from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.content.formats.anki_history import CARD_COLUMNS, CardRow, History
from rung.content.formats.anki_notes import AnkiCard, NoteMaker
from rung.content.formats.anki_package import Package
from rung.content.formats.anki_pictures import Pictures
from rung.content.formats.anki_types import Origins
from rung.content.formats.anki_writing import form_of
from rung.content.formats.notes import Deck, Ids, Note, Skipped, tags_from
from rung.content.formats.templates import TemplateError

# Whatever a damaged package can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, sqlite3.DatabaseError, EOFError),
    *(KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, RuntimeError),
)
_NOTES = """SELECT id, guid, (SELECT iif(odid, odid, did) FROM cards WHERE nid = notes.id)
    FROM notes ORDER BY id"""
_CARDS = f"""SELECT notes.id, mid, tags, flds, {CARD_COLUMNS}
    FROM notes LEFT JOIN cards ON nid = notes.id WHERE notes.id IN (SELECT value FROM json_each(?))
    ORDER BY notes.id, ord"""
_ORIGINS = """SELECT CAST(guid AS TEXT), CAST(mid AS INT), CAST(coalesce(mod, 0) AS INT)
    FROM notes WHERE mid"""
_SIZES = "SELECT count(*), coalesce(avg(length(guid)), 0) FROM notes"
# Anki's own guids are ten random characters. A script that makes a package may just count.
_SHORTEST_RANDOM_GUID = 8

# A note's number in Anki, its id in Rung, and the number of its deck.
_Entry = tuple[int, str, int | None]


@contextmanager
def open_anki(path: Path) -> Iterator[Deck]:
    with tempfile.TemporaryDirectory(prefix="rung-") as scratch:
        with _explained(path):
            archive = zipfile.ZipFile(path)
            package = Package(archive, Path(scratch))
            pictures = Pictures(package.read_media, Path(scratch, "pictures"))
            reader = _Reader(package, pictures)
            remarks = reader.remarks(package.sqlite)
            [(size, guid_length)] = package.sqlite.execute(_SIZES)

        def entries() -> Iterator[_Entry]:
            ids = Ids()
            with _explained(path):
                for number, guid, deck in package.sqlite.execute(_NOTES):
                    yield number, ids.of(guid), deck

        def origins() -> Origins:
            with _explained(path):
                notes = {row[0]: row[1:] for row in package.sqlite.execute(_ORIGINS)}
            return Origins(notes, {n: t for n, t in reader.types.items() if form_of(t) is not None})

        def notes_of(entries: list[_Entry]) -> Iterator[Note | Skipped]:
            with _explained(path), closing(package.connect()) as sqlite:
                yield from reader.notes(sqlite, entries)

        def copy_media(folder: Path, shown: set[str]) -> None:
            with _explained(path):
                package.copy_media(folder)
            pictures.move_to(folder, shown)

        with archive, closing(package.sqlite):
            yield Deck(
                entries(),
                notes_of,
                id_of=itemgetter(1),
                deck_of=itemgetter(2),
                has_global_ids=guid_length >= _SHORTEST_RANDOM_GUID,
                size=size,
                remarks=remarks,
                copy_media=copy_media,
                gaps_days=reader.history.gaps_days,
                origins=origins,
            )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (RungError, *_DAMAGE) as error:
        raise RungError(f"Cannot read {path} as an Anki package: {error}.") from error


class _Reader:
    """Turns the rows of one package into notes."""

    def __init__(self, package: Package, pictures: Pictures) -> None:
        self.types, self._decks = package.note_types(), package.decks()
        self._makers = {number: NoteMaker(kind, pictures) for number, kind in self.types.items()}
        self.history = History(package)

    def remarks(self, sqlite: sqlite3.Connection) -> list[str]:
        """Names the note types in use whose scripts may add something to their cards."""
        names = [
            f'"{printable(kind.name)}"'
            for number, kind in self.types.items()
            if self._makers[number].has_scripts
            and sqlite.execute("SELECT 1 FROM notes WHERE mid = ?", [number]).fetchone()
        ]
        remark = "Scripts do not run in Rung, so look at some cards of these note types: "
        return [f"{remark}{', '.join(names)}."] if names else []

    def notes(self, sqlite: sqlite3.Connection, entries: list[_Entry]) -> Iterator[Note | Skipped]:
        ids = {number: identity for number, identity, _ in entries}
        rows = sqlite.execute(_CARDS, [json.dumps(list(ids))])
        # A row has four columns of its note, and then those of one card.
        for (number, note_type, tags, text), group in groupby(rows, itemgetter(slice(4))):
            cards = [CardRow(*row[4:]) for row in group if row[4] is not None]
            where, maker = f"note {number}", self._makers.get(note_type)
            if not cards or not maker:
                yield Skipped(where, "its note type is missing" if cards else "it has no cards")
                continue
            known = [self._card(sqlite, card) for card in cards]
            blank = Note(ids[number], where, "", "", tags=tags_from(tags), deck=known[0].deck)
            try:
                yield from maker.notes(blank, text, known)
            except TemplateError as error:
                yield Skipped(where, str(error))

    def _card(self, sqlite: sqlite3.Connection, row: CardRow) -> AnkiCard:
        deck = self._decks.get(row.deck, "")
        return AnkiCard(row.id, row.order, deck, self.history.progress(sqlite, row))
