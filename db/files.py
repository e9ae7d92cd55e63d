"""The course files in the index: reading what it knows of them, and storing a changed one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import count
from typing import Any, NamedTuple

from msgspec import msgpack
from msgspec.structs import replace
from sqlalchemy import bindparam, exists, select

from rung.content.model.cards import Card
from rung.content.model.lesson import Outline
from rung.content.model.marks import unmarked
from rung.content.model.problems import Problem
from rung.db.courses import CourseRow
from rung.db.database import Database
from rung.db.names import numbers_for
from rung.db.rows import LISTED, Rows, as_list
from rung.db.search import folded
from rung.db.tables import OWN_TEXT, cards, events, files, problems, texts
from rung.scheduler.days import Day
from rung.scheduler.events import EventKind

IS_COMPLETED = exists().where(events.c.card == files.c.lesson, events.c.kind == EventKind.COMPLETE)

_OF_COURSE = files.c.course == bindparam("course")
_STAMPS = select(files.c.path, files.c.stamp).where(_OF_COURSE)
_THE_FILE = files.c.number == bindparam("file")
_RESTAMP = files.update().where(_THE_FILE)
_DROP = files.delete().where(_THE_FILE)
_BODIES_ON_LINES = (
    select(cards.c.position, cards.c.line, texts.c.body)
    .join_from(cards, texts, OWN_TEXT)
    .where(cards.c.file == bindparam("file"), cards.c.line.in_(select(LISTED)))
)
_CHANGE_CARD, _CHANGE_TEXT = (
    table.update().where(table.c.file == bindparam("in_file"), table.c.position == bindparam("at"))
    for table in (cards, texts)
)
_ADD_FILE, _ADD_CARDS = files.insert(), cards.insert()
_ADD_TEXTS, _ADD_PROBLEMS = texts.insert(), problems.insert()


class IndexedFile(NamedTuple):
    """A file as it was when it was last read."""

    number: int
    stamp: str
    digest: str


class IndexedLesson(NamedTuple):
    """A file that is a lesson."""

    file: str
    # Of its name in the log.
    number: int
    outline: Outline
    completed: bool
    release_day: Day | None
    deadline: Day | None


class FileRows(NamedTuple):
    """A file's rows in the index, ready to store. Making them needs no database.

    In them the file's number is 0, and a name's number is its place in `names`.
    """

    names: list[str]
    cards: Rows
    texts: Rows
    problems: Rows

    @classmethod
    def of(cls, course_id: str, held: list[Card], found: Iterable[Problem]) -> "FileRows":
        ids, notes = [card.id for card in held], [card.note for card in held]
        siblings = [card.sibling or card.note for card in held]
        places = dict(zip(dict.fromkeys(ids + notes + siblings), count()))
        where: dict[str, Sequence[Any]] = {"file": [0] * len(held), "position": range(len(held))}
        card_columns: dict[str, Sequence[Any]] = {
            **where,
            "card": [places[name] for name in ids],
            "note": [places[name] for name in notes],
            "line": [card.line for card in held],
            "kind": [card.kind for card in held],
            "tags": [_tags(card.tags) for card in held],
            "sibling": [places[name] for name in siblings],
        }
        search, bodies = list(map(_searchable, held)), list(map(msgpack.encode, held))
        return cls(
            [f"{course_id}/{name}" for name in places],
            Rows.of_columns(card_columns, zeros=["shadowed"]),
            Rows.of_columns(where | {"search": search, "body": bodies}),
            Rows.of(problems.c.keys(), [(0, problem.line, problem.message) for problem in found]),
        )


def indexed_files(database: Database, course: CourseRow) -> dict[str, IndexedFile]:
    query = select(*files.c["path", "number", "stamp", "digest"]).where(_OF_COURSE)
    rows = database.stream(query, course=course.number)
    return {path: IndexedFile(*details) for path, *details in rows}


def indexed_stamps(database: Database, course: CourseRow) -> dict[str, str]:
    return dict(database.stream(_STAMPS, course=course.number))


def lessons_of(database: Database, course: CourseRow) -> list[IndexedLesson]:
    query = (
        select(
            *files.c["path", "lesson", "outline"], IS_COMPLETED, *files.c["release_day", "deadline"]
        )
        .where(_OF_COURSE, files.c.lesson.is_not(None))
        .order_by(files.c.path)
    )
    return [
        IndexedLesson(path, number, Outline(**json.loads(outline)), *rest)
        for path, number, outline, *rest in database.rows(query, course=course.number)
    ]


def exam_files(database: Database, course: CourseRow) -> list[str]:
    query = select(files.c.path).where(_OF_COURSE, files.c.role == "exam").order_by(files.c.path)
    return [path for (path,) in database.rows(query, course=course.number)]


def problems_in_files(database: Database, course: CourseRow) -> list[Problem]:
    query = (
        select(files.c.path, *problems.c["line", "message"])
        .join_from(problems, files)
        .where(_OF_COURSE)
    )
    return [Problem(*row) for row in database.rows(query, course=course.number)]


def add_file(database: Database, course: CourseRow, details: dict[str, Any], rows: FileRows) -> int:
    """`details` holds the columns of `files`. Call `settle_duplicates` after the last file."""
    file = database.execute(_ADD_FILE, course=course.number, **details).lastrowid
    numbers = numbers_for(database, rows.names)
    rows.cards.renumber("card", numbers)
    rows.cards.renumber("note", numbers)
    rows.cards.renumber("sibling", numbers)
    # sqlite3 binds these at once, but first looks for an adapter for each bytes object.
    rows.texts.change("body", bytearray)
    parts = (rows.cards, _ADD_CARDS), (rows.texts, _ADD_TEXTS), (rows.problems, _ADD_PROBLEMS)
    for part, statement in parts:
        part.renumber("file", [file])
        part.insert(database, statement)
    return file


def retag_notes(
    database: Database, file: int, digest: str, tags_by_line: Mapping[int, tuple[str, ...]]
) -> None:
    """For a file whose content now has this digest, and differs only in these notes' tags."""
    changes = []
    found = database.stream(_BODIES_ON_LINES, file=file, listed=as_list(tags_by_line))
    for position, line, body in found:
        card = replace(msgpack.decode(body, type=Card), tags=tags_by_line[line])
        place = {"in_file": file, "at": position}
        changes.append((place | {"tags": _tags(card.tags)}, place | {"body": msgpack.encode(card)}))
    database.execute_each(_CHANGE_CARD, [change for change, _ in changes])
    database.execute_each(_CHANGE_TEXT, [change for _, change in changes])
    database.execute(_RESTAMP, file=file, digest=digest)


def restamp_file(database: Database, file: int, stamp: str) -> None:
    database.execute(_RESTAMP, file=file, stamp=stamp)


def drop_file(database: Database, file: int) -> None:
    database.execute(_DROP, file=file)


@lru_cache(maxsize=1024)
def _tags(tags: tuple[str, ...]) -> str:
    return folded(f" {' '.join(tags)} ") if tags else ""


def _searchable(card: Card) -> str:
    text = f"{card.id}\n{card.prompt}\n{card.revealed}\n{card.answer or ''}\n{card.why}"
    if card.points or card.choices or card.decoys:
        text = "\n".join(
            [text, *card.points, *card.decoys, *(choice.text for choice in card.choices)]
        )
    return folded(unmarked(text))


def mark_as_unread(database: Database, course: CourseRow) -> None:
    """Its files are then indexed anew, as if each had changed."""
    database.execute(
        files.update().where(files.c.course == course.number).values(stamp="", digest="")
    )
