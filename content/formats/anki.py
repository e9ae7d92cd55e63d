"""Anki's notes, cards and review log as notes with progress."""

import sqlite3
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import groupby
from operator import attrgetter, itemgetter
from pathlib import Path

import zstandard
from msgspec import json

from rung.app.common.errors import RungError
from rung.app.common.safe_text import printable
from rung.content.formats.anki_history import CardRow, History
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
# The plus lets SQLite use the index of a column that has no type, as a script may have left it.
_NOTES = """SELECT id, guid, (SELECT iif(odid, odid, did) FROM cards WHERE nid = +notes.id)
    FROM notes ORDER BY id"""
# Texts are read as bytes, which is quicker than through the connection's lenient decoding.
_CARDS = """SELECT notes.id, mid, CAST(tags AS BLOB), CAST(flds AS BLOB), {card_columns}
    FROM notes LEFT JOIN cards ON nid = +notes.id WHERE notes.id IN (SELECT value FROM json_each(?))
    ORDER BY notes.id"""
_ORIGINS = """SELECT json_group_object(
    CAST(guid AS TEXT), json_array(CAST(mid AS INT), CAST(coalesce(mod, 0) AS INT))
    ) FROM notes WHERE mid"""
_SIZES = "SELECT count(*), coalesce(avg(length(guid)), 0) FROM notes"
# Anki's own guids are ten random characters. A script that makes a package may just count.
_SHORTEST_RANDOM_GUID = 8
_ORDER = attrgetter("order")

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
                [(found,)] = package.sqlite.execute(_ORIGINS)
                notes = json.decode(found, type=dict[str, tuple[int, int]])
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
        query = _CARDS.format(card_columns=self.history.card_columns)
        rows = sqlite.execute(query, [json.encode(list(ids)).decode()]).fetchall()
        # A row has four columns of its note, and then those of one card.
        for number, group in groupby(rows, itemgetter(0)):
            cards = []
            for row in group:
                if row[4] is not None:
                    cards.append(self._card(CardRow(*row[4:])))
            _, note_type, tags, text = row[:4]
            where, maker = f"note {number}", self._makers.get(note_type)
            if not cards or not maker:
                yield Skipped(where, "its note type is missing" if cards else "it has no cards")
                continue
            cards.sort(key=_ORDER)
            tags = tags_from(tags.decode(errors="replace"))
            blank = Note(ids[number], where, "", "", tags=tags, deck=cards[0].deck)
            try:
                yield from maker.notes(blank, text.decode(errors="replace"), cards)
            except TemplateError as error:
                yield Skipped(where, str(error))

    def _card(self, row: CardRow) -> AnkiCard:
        deck = self._decks.get(row.deck, "")
        return AnkiCard(row.id, row.order, deck, self.history.progress(row))
