"""Anki's notes, cards and review log as notes with progress."""

import re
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
from msgspec.structs import replace

from rung.app.common.errors import RungError
from rung.content.formats.anki_history import CARD_COLUMNS, CardRow, History
from rung.content.formats.anki_package import NoteType, Package
from rung.content.formats.html import from_html
from rung.content.formats.notes import Deck, Ids, Note, Progress, Skipped, tags_from
from rung.content.formats.templates import TemplateError, sides

# Whatever a damaged package can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, zstandard.ZstdError, sqlite3.DatabaseError, EOFError),
    *(KeyError, IndexError, TypeError, ValueError, AttributeError, OverflowError, RuntimeError),
)
_CARDS = f"""SELECT notes.id, mid, tags, flds, {CARD_COLUMNS}
    FROM notes LEFT JOIN cards ON nid = notes.id WHERE notes.id BETWEEN ? AND ?
    ORDER BY notes.id, ord"""
_SIZES = "SELECT count(*), coalesce(avg(length(guid)), 0) FROM notes"
# Anki's own guids are ten random characters. A script that makes a package may just count.
_SHORTEST_RANDOM_GUID = 8

# A note's number in Anki, and its id in Rung.
_Entry = tuple[int, str]


@contextmanager
def open_anki(path: Path) -> Iterator[Deck]:
    with tempfile.TemporaryDirectory(prefix="rung-") as scratch:
        with _explained(path):
            archive = zipfile.ZipFile(path)
            package = Package(archive, Path(scratch))
            reader = _Reader(package)
            [(size, guid_length)] = package.sqlite.execute(_SIZES)

        def entries() -> Iterator[_Entry]:
            ids = Ids()
            with _explained(path):
                for number, guid in package.sqlite.execute("SELECT id, guid FROM notes ORDER BY 1"):
                    yield number, ids.of(guid)

        def notes_of(entries: list[_Entry]) -> Iterator[Note | Skipped]:
            with _explained(path), closing(package.connect()) as sqlite:
                yield from reader.notes(sqlite, entries)

        def copy_media(folder: Path, shown: set[str]) -> None:
            with _explained(path):
                package.copy_media(folder)

        with archive, closing(package.sqlite):
            yield Deck(
                entries(),
                notes_of,
                id_of=itemgetter(1),
                has_global_ids=guid_length >= _SHORTEST_RANDOM_GUID,
                size=size,
                copy_media=copy_media,
            )


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (RungError, *_DAMAGE) as error:
        raise RungError(f"Cannot read {path} as an Anki package: {error}.") from error


def _occlusion(values: list[str]) -> tuple[str, str]:
    """The two sides of a note that hides parts of a picture.

    A terminal cannot draw the masks, so each is asked for by where it is in the picture.
    """
    masks, *rest = values
    asked = []
    # c0 is a label drawn on the picture, and no card.
    for number, shape in re.findall(r"\{\{c([1-9]\d*)::image-occlusion:(.*?)\}\}", masks):
        place = dict(re.findall(r"(left|top)=(\d*\.?\d+)", shape))
        across, down = (float(place.get(side, 0)) for side in ("left", "top"))
        where = f"{across:g}, {down:g}"
        if max(across, down) <= 1:
            where = f"{across:.0%} across and {down:.0%} down"
        asked.append(f"- What is at {where}? {{{{c{number}::Open the picture to check.}}}}")
    texts = list(map(from_html, rest))
    front, back = [*texts[:2], "\n".join(asked)], texts[2:]
    return "\n\n".join(filter(None, front)), "\n\n".join(filter(None, back))


class _Reader:
    """Turns the rows of one package into notes."""

    def __init__(self, package: Package) -> None:
        self._types, self._decks = package.note_types(), package.decks()
        self._history = History(package)

    def notes(self, sqlite: sqlite3.Connection, entries: list[_Entry]) -> Iterator[Note | Skipped]:
        ids = dict(entries)
        rows = sqlite.execute(_CARDS, [min(ids), max(ids)])
        # A row has four columns of its note, and then those of one card.
        for (number, note_type, tags, text), group in groupby(rows, itemgetter(slice(4))):
            cards = [CardRow(*row[4:]) for row in group if row[4] is not None]
            where, kind = f"note {number}", self._types.get(note_type)
            if not cards or not kind:
                yield Skipped(where, "its note type is missing" if cards else "it has no cards")
                continue
            deck = self._decks.get(cards[0].deck, "")
            blank = Note(ids[number], where, "", "", tags=tags_from(tags), deck=deck)
            progress = {card.order: self._history.progress(sqlite, card) for card in cards}
            try:
                yield from _notes_of(blank, kind, text, progress)
            except TemplateError as error:
                yield Skipped(where, str(error))


def _notes_of(blank: Note, kind: NoteType, text: str, progress: dict[int, Progress]) -> list[Note]:
    """`progress` is by the place of each card's template, or of its blank."""
    values = text.split("\x1f")
    fields = {"Tags": " ".join(blank.tags), "Deck": blank.deck}
    fields.update(zip(kind.fields, values, strict=False))

    def note(order: int, by_ending: dict[str, Progress]) -> Note:
        if order not in kind.templates:
            raise TemplateError(f"its template {order + 1} is missing")
        prompt, answer = map(from_html, sides(*kind.templates[order], fields))
        if "image-occlusion:" in text:
            prompt, answer = _occlusion(values)
        identity = f"{blank.id}-{order + 1}" if order else blank.id
        return replace(blank, id=identity, prompt=prompt, answer=answer, progress=by_ending)

    if kind.is_cloze:
        return [note(0, {f":c{order + 1}": standing for order, standing in progress.items()})]
    notes = [note(order, {"": standing}) for order, standing in progress.items()]
    first, last = notes[0], notes[-1]
    if len(notes) == 2 and (first.prompt, first.answer) == (last.answer, last.prompt):
        both = dict(zip(("", ":reverse"), progress.values(), strict=True))
        return [replace(first, reverse=True, progress=both)]
    return notes
