"""Reads changed course files into the index."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from hashlib import blake2b
from itertools import chain
from sqlite3 import Connection
from typing import Any, NamedTuple

from rung.app import VERSION
from rung.app.collection.refresh import UNSETTLED
from rung.app.common.bulk import in_bulk
from rung.app.common.parallel import map_in_forks
from rung.content.model.problems import Fault
from rung.content.parsing.course_files import MANIFEST, path_of, read_course_file
from rung.content.parsing.document import Document, read_document
from rung.content.parsing.manifest import read_manifest
from rung.db import index, reading
from rung.db.database import Database
from rung.db.reading import CourseRow, FileRow

# Enough to be worth handing to another process.
_BYTES_IN_A_JOB = 100_000


class _Read(NamedTuple):
    name: str
    # Columns of the files table.
    details: dict[str, Any]
    # None if its content is as it was.
    rows: index.FileRows | None = None
    lesson_id: str = ""


def reindex(
    database: Database, course: CourseRow, paths: dict[str, str], stamps: dict[str, str]
) -> None:
    """Both are by the name of each file that is on disk."""
    with in_bulk(), database.writing() as sqlite:
        indexed = reading.files(sqlite, course.number)
        gone = indexed.keys() - paths.keys()
        for name in gone:
            index.drop_file(sqlite, indexed[name].number)

        def read(names: list[str]) -> list[_Read]:
            return [_read(course, n, paths[n], stamps[n], indexed.get(n)) for n in names]

        changed = {
            name: paths[name]
            for name, stamp in stamps.items()
            if name not in indexed or stamp == UNSETTLED or stamp != indexed[name].stamp
        }
        results = chain.from_iterable(map_in_forks(read, _jobs(changed)))
        added = [n for new in results if (n := _store(sqlite, course, new, indexed.get(new.name)))]
        if gone or added:
            index.settle_duplicates(sqlite, added)
            index.update_course(sqlite, course, title=read_manifest(path_of(course.location)).title)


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


def _read(course: CourseRow, name: str, path: str, stamp: str, old: FileRow | None) -> _Read:
    root = path_of(course.location)
    try:
        data, fault = read_course_file(root, path), None
    except Fault as error:
        data, fault = error.message.encode(), error
    digest = blake2b(data, digest_size=16, key=VERSION.encode()).hexdigest()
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
    if document.lesson:
        details["outline"] = json.dumps(document.lesson.outline._asdict())
    cards = [card for card in document.cards if card.review]
    rows = index.FileRows.of(course.id, cards, document.problems)
    return _Read(name, details, rows, document.lesson.id if document.lesson else "")


def _store(sqlite: Connection, course: CourseRow, new: _Read, old: FileRow | None) -> int | None:
    """The file's new number, if its content has changed."""
    if not new.rows:
        if old and old.stamp != new.details["stamp"]:
            index.restamp(sqlite, old.number, new.details["stamp"])
        return None
    if old:
        index.drop_file(sqlite, old.number)
    if new.lesson_id:
        # No card's id can hold a #.
        [new.details["lesson"]] = index.numbers_for(sqlite, [f"{course.id}/#{new.lesson_id}"])
    return index.add_file(sqlite, course, new.details, new.rows)
