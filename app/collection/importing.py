"""Bringing another tool's deck in: course files, and its history in the log. All or nothing."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from rung.app.collection.collection import Collection
from rung.app.collection.cores import shared_out
from rung.app.collection.courses import add_course
from rung.app.collection.import_files import all_or_nothing, write_files
from rung.app.collection.imported_history import History
from rung.content.bulk import batches, in_bulk
from rung.content.errors import RungError, counted
from rung.content.files import MANIFEST, location_of
from rung.content.formats.merging import Merge, digest_of
from rung.content.formats.notes import Deck, Progress, Skipped
from rung.content.manifest import read_manifest
from rung.content.text import printable
from rung.content.writing import card_text, manifest_text
from rung.db import reading
from rung.db.arrivals import Arrivals, Merger

_ENTRIES_AT_ONCE = 1000
# One in the course, and not on the web.
_PICTURE = re.compile(r"(?<!\\)!\[[^\[\]]*\]\(([^():\[\s]+)\)")


class Imported(NamedTuple):
    course: str
    path: str
    cards: int
    reviews: int
    skipped: list[Skipped]
    remarks: list[str]


class _Converted(NamedTuple):
    """What some of a deck's entries become."""

    # The arguments of Merge.take, for each note.
    texts: list[tuple[str, str, str, str, str]]
    cards: int
    skipped: list[Skipped]
    history: Arrivals
    reviews: int
    gaps_days: Counter[int]
    pictures: set[str]


@in_bulk()
def import_deck(
    collection: Collection,
    deck: Deck,
    source: Path,
    into: Path | None,
    progress: Callable[[int, int], None],
) -> Imported:
    name = (
        "-".join(unicodedata.normalize("NFC", printable(source.stem)).split()).strip(".")
        or "imported"
    )
    root = (into or collection.home / "imported" / name).resolve()
    if root.exists() and not root.is_dir():
        raise RungError(f"--into takes a folder, and {root} is a file.")
    course_id = _course_id(collection, root, name)
    merge, history = Merge(root, source.name), History(collection, course_id)
    cards, reviews, skipped, gaps_days = 0, 0, [], Counter[int]()
    pictures: set[str] = set()
    with all_or_nothing(collection) as undo:
        events, jobs = Merger(collection.sqlite), batches(deck.entries, _ENTRIES_AT_ONCE)
        for done, part in enumerate(shared_out(partial(_convert, deck, history), jobs)):
            progress(done * _ENTRIES_AT_ONCE, deck.size)
            for text in part.texts:
                merge.take(*text)
            events.add(part.history)
            cards, reviews = cards + part.cards, reviews + part.reviews
            skipped += part.skipped
            gaps_days += part.gaps_days
            pictures |= part.pictures
        skipped = deck.skipped + skipped
        if not cards:
            reasons = "".join(f"\n{where}: {reason}" for where, reason in skipped[:10])
            raise RungError(f"{source} is empty: it has no cards to import.{reasons}")
        manifest = MANIFEST, manifest_text(course_id, printable(source.stem)).encode()
        files = chain(merge.files(), [manifest] * (not (root / MANIFEST).exists()))
        write_files(root, files, lambda folder: deck.copy_media(folder, pictures), undo)
        events.finish()
        add_course(collection, root, course_id)
    remarks = deck.remarks + _missing(root, pictures) + history.advice(gaps_days)
    return Imported(course_id, str(root), cards, reviews, skipped + merge.skipped, remarks)


def _convert(deck: Deck, history: History, entries: list[Any]) -> _Converted:
    texts, cards, skipped = [], 0, []
    progress: dict[str, Progress] = {}
    for note in deck.notes_of(entries):
        if isinstance(note, Skipped):
            skipped.append(note)
            continue
        try:
            text, endings = card_text(note.id, note.prompt, note.answer, note.reverse, note.tags)
        except RungError as error:
            skipped.append(Skipped(note.where, str(error)))
            continue
        texts.append((note.id, note.where, note.deck, text, digest_of(text.split("\n"))))
        cards += len(endings)
        for ending, standing in note.progress.items() if note.progress else ():
            if ending in endings:
                progress[note.id + ending] = standing
            else:
                skipped.append(Skipped(note.where, f"its card {ending[1:]} is empty"))
    reviews = sum(len(card.reviews) for card in progress.values())
    gaps = Counter(p.interval_days for p in progress.values() if p.is_scheduled and not p.suspended)
    pictures = {
        path for _, _, _, text, _ in texts if "![" in text for path in _PICTURE.findall(text)
    }
    return _Converted(texts, cards, skipped, history.arrivals(progress), reviews, gaps, pictures)


def _missing(root: Path, pictures: set[str]) -> list[str]:
    missing = sorted(path for path in pictures if not os.path.exists(root / unquote(path)))
    if not missing:
        return []
    return [
        f"{counted(len(missing), 'picture')} could not be found, such as {missing[0]}. "
        "For a text file, put its pictures beside it and import it again."
    ]


def _course_id(collection: Collection, root: Path, name: str) -> str:
    """Never one that another course has had, since history belongs to the id."""
    known = reading.courses(collection.sqlite)
    if here := next((course for course in known if course.location == location_of(root)), None):
        return here.id
    if (root / MANIFEST).exists():
        return read_manifest(root).id
    taken = {course.id for course in known}
    return next(
        n for n in (name, *(f"{name}-{k}" for k in range(2, len(taken) + 3))) if n not in taken
    )
