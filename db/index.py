"""Writing the index of course files, and the list of courses.

Plain SQL and batched tuples: this runs on the way to the first card whenever a file has changed.
"""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from sqlite3 import Connection
from typing import Any, NamedTuple

from msgspec import json, msgpack

from rung.content.model.cards import Card
from rung.content.model.marks import unmarked
from rung.content.model.problems import Problem
from rung.db.query import folded
from rung.db.reading import CourseRow
from rung.db.rows import Rows

_CARD_COLUMNS = ("file", "position", "card", "note", "line", "kind", "tags", "shadowed")
_CONTESTED = """SELECT note, path, line, file, position
    FROM cards JOIN files ON files.number = file
    WHERE note IN (
        SELECT own.note FROM json_each(?) CROSS JOIN cards own ON own.file = value
        WHERE EXISTS (
            SELECT 1 FROM cards other WHERE other.note = own.note
            AND (other.file != own.file OR other.line != own.line)
        )
        UNION ALL SELECT note FROM cards INDEXED BY shadowed_cards WHERE shadowed
    ) ORDER BY note, path, line"""


def save_course(
    sqlite: Connection,
    course_id: str,
    location: str,
    source: str | None = None,
    studying: bool = True,
) -> None:
    """Study the course at `location` under this id, keeping the id's place in the list."""
    sqlite.execute("DELETE FROM courses WHERE location = ? AND id != ?", [location, course_id])
    sqlite.execute(
        """INSERT INTO courses (id, location, title, source, studying) VALUES (?, ?, '', ?, ?)
        ON CONFLICT (id) DO UPDATE
        SET location = excluded.location, source = excluded.source, studying = excluded.studying""",
        [course_id, location, source, studying],
    )


def update_course(sqlite: Connection, course: CourseRow, **values: Any) -> None:
    columns = ", ".join(f"{name} = ?" for name in values)
    sqlite.execute(
        f"UPDATE courses SET {columns} WHERE number = ?", [*values.values(), course.number]
    )


def set_trust(sqlite: Connection, location: str, trust: bool) -> None:
    sqlite.execute("DELETE FROM trusted WHERE location = ?", [location])
    if trust:
        sqlite.execute("INSERT INTO trusted VALUES (?)", [location])


def set_state(sqlite: Connection, key: str, value: str) -> None:
    sqlite.execute("INSERT OR REPLACE INTO state VALUES (?, ?)", [key, value])


def bodies(sqlite: Connection, course: CourseRow) -> list[bytes]:
    sql = "SELECT body FROM texts JOIN files ON number = file WHERE course = ?"
    return [body for (body,) in sqlite.execute(sql, [course.number])]


def restamp(sqlite: Connection, file: int, stamp: str) -> None:
    sqlite.execute("UPDATE files SET stamp = ? WHERE number = ?", [stamp, file])


def drop_file(sqlite: Connection, file: int) -> None:
    sqlite.execute("DELETE FROM files WHERE number = ?", [file])


class FileRows(NamedTuple):
    """A file's part of the index, which any process can make.

    In it the file's number is 0, and a name's number is its place in `names`.
    """

    names: list[str]
    cards: Rows
    texts: Rows
    problems: Rows

    @classmethod
    def of(cls, course_id: str, cards: Sequence[Card], problems: Iterable[Problem]) -> "FileRows":
        places: dict[str, int] = {}
        encode, narrow, texts = msgpack.Encoder().encode, [], []
        for n, card in enumerate(cards):
            own = places.setdefault(card.id, len(places))
            note = places.setdefault(card.note, len(places))
            narrow.append((0, n, own, note, card.line, card.kind, _tags(card.tags), 0))
            texts.append((0, n, _searchable(card), encode(card)))
        return cls(
            [f"{course_id}/{name}" for name in places],
            Rows.of(_CARD_COLUMNS, narrow),
            Rows.of(("file", "position", "search", "body"), texts),
            Rows.of(("file", "line", "message"), [(0, *problem[1:]) for problem in problems]),
        )


def add_file(sqlite: Connection, course: CourseRow, details: dict[str, Any], rows: FileRows) -> int:
    """`details` holds the columns of `files`. Call `settle_duplicates` after the last file."""
    insert = f"INSERT INTO files (course, {', '.join(details)}) VALUES (?{', ?' * len(details)})"
    file = sqlite.execute(insert, [course.number, *details.values()]).lastrowid or 0
    numbers = numbers_for(sqlite, rows.names)
    rows.cards.renumber("card", numbers)
    rows.cards.renumber("note", numbers)
    for table in ("cards", "texts", "problems"):
        part: Rows = getattr(rows, table)
        part.renumber("file", [file])
        part.insert(sqlite, f"INSERT INTO {table}")
    return file


def numbers_for(sqlite: Connection, full_names: Sequence[str]) -> list[int]:
    """In the same order. A name that has no number is given one."""
    wanted = [json.encode(full_names).decode()]
    new = sqlite.execute(
        "INSERT OR IGNORE INTO names (name) SELECT value FROM json_each(?)", wanted
    )
    if new.rowcount == len(full_names) and new.lastrowid:
        return list(range(new.lastrowid - new.rowcount + 1, new.lastrowid + 1))
    find = "SELECT number FROM json_each(?) CROSS JOIN names ON name = value"
    return [number for (number,) in sqlite.execute(find, wanted)]


def settle_duplicates(sqlite: Connection, added_files: Collection[int]) -> None:
    """Of the cards that share an id, the first in the course is the one in use."""
    first_use: dict[int, tuple[str, int]] = {}
    rows = [
        (first_use.setdefault(note, (path, line)) != (path, line), file, position)
        for note, path, line, file, position in sqlite.execute(
            _CONTESTED, [json.encode([*added_files]).decode()]
        )
    ]
    sqlite.executemany("UPDATE cards SET shadowed = ? WHERE file = ? AND position = ?", rows)


@lru_cache(maxsize=1024)
def _tags(tags: tuple[str, ...]) -> str:
    return folded(f" {' '.join(tags)} ") if tags else ""


def _searchable(card: Card) -> str:
    text = f"{card.id}\n{card.prompt}\n{card.revealed}\n{card.answer or ''}\n{card.why}"
    if card.points or card.choices:
        text = "\n".join([text, *card.points, *(choice.text for choice in card.choices)])
    return folded(unmarked(text))
