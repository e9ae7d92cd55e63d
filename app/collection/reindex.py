"""Reading changed course files into the index."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from itertools import chain
from typing import Any, NamedTuple

from rung.app.collection.fingerprints import parser_fingerprint
from rung.app.collection.stamps import UNSETTLED
from rung.app.common.bulk import in_bulk
from rung.app.common.parallel import map_in_forks
from rung.content.model.cards import Card
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import MANIFEST, deck_name, path_of, read_course_file
from rung.content.parsing.document import Document, read_document
from rung.content.parsing.manifest import read_manifest
from rung.db.cards import settle_duplicates
from rung.db.courses import CourseRow, change_course
from rung.db.database import Database
from rung.db.files import (
    FileRows,
    IndexedFile,
    add_file,
    drop_file,
    indexed_files,
    restamp_file,
    retag_notes,
)
from rung.db.names import numbers_for

# Enough to be worth handing to another process.
_BYTES_IN_A_JOB = 100_000


class _Read(NamedTuple):
    """A file that has just been read, ready to store."""

    name: str
    # Columns of the files table.
    details: dict[str, Any]
    # None if its content is as it was.
    rows: FileRows | None = None
    lesson_id: str = ""


def reindex(
    database: Database, course: CourseRow, paths: dict[str, str], stamps: dict[str, str]
) -> None:
    """By their names, `paths` has each file that is on disk, and `stamps` those to look at."""
    with in_bulk(), database.writing():
        indexed = indexed_files(database, course)
        gone = indexed.keys() - paths.keys()
        for name in gone:
            drop_file(database, indexed[name].number)

        def read(names: list[str]) -> list[_Read]:
            return [_read(course, n, paths[n], stamps[n], indexed.get(n)) for n in names]

        changed = {
            name: paths[name]
            for name, stamp in stamps.items()
            if name not in indexed or stamp == UNSETTLED or stamp != indexed[name].stamp
        }
        added = []
        for new in chain.from_iterable(map_in_forks(read, _jobs(changed))):
            if number := _store(database, course, new, indexed.get(new.name)):
                added.append(number)
        if gone or added:
            settle_duplicates(database, added)
            change_course(database, course, title=read_manifest(path_of(course.location)).title)


class NewRows(NamedTuple):
    """What the index is to hold of a file of cards that has no name yet."""

    title: str
    digest: str
    rows: FileRows

    @classmethod
    def of(cls, course_id: str, title: str, data: bytes, cards: list[Card]) -> "NewRows":
        """`cards` must be those that reading `data` would give."""
        return cls(title, _digest(data), FileRows.of(course_id, cards, ()))


class NewFileIndexer:
    """Indexes files from cards that are already at hand, which saves parsing them.

    Use it while writing, then `finish`. The next refresh finds each file unchanged by its digest.
    """

    def __init__(self, database: Database, course: CourseRow) -> None:
        self._database, self._course = database, course
        self._indexed = indexed_files(database, course)
        self._added: list[int] = []
        # For `Collection.refresh`.
        self.files: set[tuple[int, str]] = set()

    def add(self, name: str, file: NewRows) -> None:
        self.files.add((self._course.number, name))
        details = {"path": name, "stamp": UNSETTLED, "digest": file.digest, "role": "deck"}
        new = _Read(name, details | {"deck": deck_name(name, file.title)}, file.rows)
        if number := _store(self._database, self._course, new, self._indexed.get(name)):
            self._added.append(number)

    def finish(self) -> None:
        # The files that were added share no id among themselves.
        if self._indexed:
            settle_duplicates(self._database, self._added)


def index_tags(
    database: Database,
    file: IndexedFile,
    before: bytes,
    after: bytes,
    tags_by_line: dict[int, tuple[str, ...]],
) -> None:
    """Index a change to some notes' tags alone, which saves parsing the whole file again."""
    if file.digest == _digest(before):
        retag_notes(database, file.number, _digest(after), tags_by_line)


def _digest(data: bytes) -> str:
    return sha256(parser_fingerprint().encode() + data).hexdigest()


def _jobs(paths: dict[str, str]) -> Iterator[list[str]]:
    names, size = [], 0
    for name, path in paths.items():
        names.append(name)
        with suppress(OSError):
            size += os.path.getsize(path)
        if size >= _BYTES_IN_A_JOB:
            yield names
            names, size = [], 0
    yield names


def _read(course: CourseRow, name: str, path: str, stamp: str, old: IndexedFile | None) -> _Read:
    root = path_of(course.location)
    try:
        data, fault = read_course_file(root, path), None
    except Fault as error:
        data, fault = error.message.encode(), error
    digest = _digest(data)
    details: dict[str, Any] = {"path": name, "stamp": stamp, "digest": digest}
    if old and old.digest == digest:
        return _Read(name, details)
    if fault:
        document = Document(name, problems=[fault.in_file(name)])
    elif name == MANIFEST:
        document = Document(name, problems=list(read_manifest(root).problems))
    else:
        document = read_document(name, data)
    details["role"] = document.role
    details["deck"] = deck_name(name, document.front_matter.title)
    if release := document.front_matter.release:
        details["release_day"] = release.toordinal()
    if due := document.front_matter.due:
        details["deadline"] = due.toordinal()
    if document.lesson:
        details["outline"] = json.dumps(document.lesson.outline._asdict())
    cards = [card for card in document.cards if card.review]
    rows = FileRows.of(course.id, cards, document.problems)
    return _Read(name, details, rows, document.lesson.id if document.lesson else "")


def _store(
    database: Database, course: CourseRow, new: _Read, old: IndexedFile | None
) -> int | None:
    """The file's new number, if its content has changed."""
    if not new.rows:
        if old and old.stamp != new.details["stamp"]:
            restamp_file(database, old.number, new.details["stamp"])
        return None
    if old:
        drop_file(database, old.number)
    if new.lesson_id:
        # No card's id can hold a #.
        [new.details["lesson"]] = numbers_for(database, [f"{course.id}/#{new.lesson_id}"])
    return add_file(database, course, new.details, new.rows)
