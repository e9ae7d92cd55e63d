"""What a launch reads, as plain SQL: loading SQLAlchemy would triple the time of `rung due`."""

import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain
from typing import NamedTuple

from rung.db.query import Condition, seen_in_future
from rung.scheduler.days import Day
from rung.scheduler.events import Event, EventKind
from rung.scheduler.holidays import LONGEST_DAYS, Holiday
from rung.scheduler.queue import Candidate, Limits, Plan, plan_day
from rung.scheduler.rules import rule_from
from rung.scheduler.schedule import NEW, Rule, Schedule

# Names in the log that no card can have: one for the collection, and an ending for a course's id.
PAUSE = "#pause"
SCHEDULER = "/##scheduler"
# Each with its card's name in place of a number that means something only here.
NAMED_EVENTS = f"""SELECT name, {", ".join(Event._fields[1:])}
    FROM events CROSS JOIN names ON number = card"""

_USABLE = "courses.studying AND NOT cards.shadowed"
# CROSS JOIN fixes the order of the loops, so rows come in course order without a sort.
_IN_COURSE_ORDER = """courses CROSS JOIN files ON files.course = courses.number
    CROSS JOIN cards ON cards.file = files.number
    LEFT JOIN schedules ON schedules.card = cards.card"""
_SCHEDULED = f"""schedules CROSS JOIN cards ON cards.card = schedules.card
    CROSS JOIN files ON files.number = cards.file
    CROSS JOIN courses ON courses.number = files.course
    WHERE {_USABLE} AND NOT schedules.suspended"""
_COMPLETED = (
    f"EXISTS (SELECT 1 FROM events WHERE card = files.lesson AND kind = {EventKind.COMPLETE:d})"
)
_CANDIDATE = "cards.card, cards.note, courses.id, cards.kind, schedules.last_taken_ms"
_STORED_CARD = f"""SELECT cards.card, names.name, courses.id, courses.location, files.path,
        texts.body, {", ".join(f"schedules.{field}" for field in Schedule._fields)}
    FROM courses JOIN files ON files.course = courses.number
    JOIN cards ON cards.file = files.number
    JOIN names ON names.number = cards.card
    JOIN texts ON texts.file = cards.file AND texts.position = cards.position
    LEFT JOIN schedules ON schedules.card = cards.card
    WHERE {_USABLE}"""


class CourseRow(NamedTuple):
    number: int
    id: str
    location: str
    title: str
    studying: bool
    source: str | None


class FileRow(NamedTuple):
    number: int
    stamp: str
    digest: str


class StoredCard(NamedTuple):
    number: int
    # COURSE/id
    name: str
    course: str
    location: str
    file: str
    body: bytes
    schedule: Schedule


def courses(sqlite: sqlite3.Connection) -> list[CourseRow]:
    """In the order they were added, removed ones too."""
    rows = sqlite.execute(f"SELECT {', '.join(CourseRow._fields)} FROM courses ORDER BY number")
    return [CourseRow(*row) for row in rows]


def files(sqlite: sqlite3.Connection, course: int) -> dict[str, FileRow]:
    rows = sqlite.execute(
        "SELECT path, number, stamp, digest FROM files WHERE course = ?", [course]
    )
    return {path: FileRow(*rest) for path, *rest in rows}


def stamps(sqlite: sqlite3.Connection, course: int) -> dict[str, str]:
    return dict(sqlite.execute("SELECT path, stamp FROM files WHERE course = ?", [course]))


def last_day_studied(sqlite: sqlite3.Connection) -> Day | None:
    """That of the latest event, which is not always the latest day."""
    sql = "SELECT day FROM events WHERE sequence > 0 ORDER BY sequence DESC LIMIT 1"
    return next((day for (day,) in sqlite.execute(sql).fetchall()), None)


def state(sqlite: sqlite3.Connection, key: str) -> str | None:
    return dict(sqlite.execute("SELECT key, value FROM state WHERE key = ?", [key])).get(key)


def is_trusted(sqlite: sqlite3.Connection, location: str) -> bool:
    return bool(sqlite.execute("SELECT 1 FROM trusted WHERE location = ?", [location]).fetchall())


def trusted_locations(sqlite: sqlite3.Connection) -> set[str]:
    return {location for (location,) in sqlite.execute("SELECT location FROM trusted")}


def plan(sqlite: sqlite3.Connection, today: Day, where: Condition, limits: Limits) -> Plan:
    scheduled = f"SELECT {_CANDIDATE} FROM {_SCHEDULED} AND {where.sql}"
    in_order = "courses.number, files.path, cards.position"
    due = f"{scheduled} AND schedules.due_day <= ? ORDER BY schedules.due_day, {in_order}"
    misdated = f"{scheduled} AND {seen_in_future(today)} ORDER BY schedules.seen_day, {in_order}"
    new = f"""SELECT {_CANDIDATE} FROM {_IN_COURSE_ORDER}
        WHERE courses.number = ? AND (files.role = 'deck' OR {_COMPLETED})
        AND schedules.due_day IS NULL AND schedules.suspended IS NOT 1
        AND {_USABLE} AND {where.sql} ORDER BY files.path, cards.position"""
    seen = "SELECT note FROM schedules JOIN cards USING (card) WHERE seen_day = ? AND NOT shadowed"
    [(introduced,)] = sqlite.execute("SELECT count(*) FROM schedules WHERE first_day = ?", [today])
    notes_seen = [note for (note,) in sqlite.execute(seen, [today])]
    # The plan reads only as many new cards as it needs, and an open cursor would pin a snapshot.
    with ExitStack() as cursors:

        def candidates(sql: str, *values: str | int) -> Iterator[Candidate]:
            cursor = closing(sqlite.execute(sql, values))
            yield from map(Candidate._make, cursors.enter_context(cursor))

        return plan_day(
            chain(candidates(due, *where.values, today), candidates(misdated, *where.values)),
            [candidates(new, course.number, *where.values) for course in courses(sqlite)],
            notes_seen,
            introduced,
            _reviews_on(sqlite, today),
            limits,
        )


def _reviews_on(sqlite: sqlite3.Connection, today: Day) -> int:
    """Never more than the cards seen today: a wrong clock may have used this date long ago."""
    sql = """SELECT min(
        (SELECT total(answers) FROM tallies WHERE day = :today AND gap_days),
        (SELECT count(*) FROM schedules WHERE seen_day = :today))"""
    [(reviews,)] = sqlite.execute(sql, {"today": today})
    return int(reviews)


def everything(sqlite: sqlite3.Connection, where: Condition) -> list[Candidate]:
    """For practice: due or not, soonest first, and then those not yet begun."""
    sql = f"""SELECT {_CANDIDATE} FROM {_IN_COURSE_ORDER} WHERE {_USABLE} AND {where.sql}
        AND schedules.suspended IS NOT 1 AND (files.role != 'exam' OR due_day)
        ORDER BY due_day NULLS LAST, courses.number, files.path, cards.position"""
    return list(map(Candidate._make, sqlite.execute(sql, where.values)))


def search_texts(sqlite: sqlite3.Connection, where: Condition) -> tuple[list[int], list[str]]:
    """The cards' numbers, and their texts."""
    sql = f"""SELECT cards.card, found.search FROM {_IN_COURSE_ORDER}
        CROSS JOIN texts found ON found.file = cards.file AND found.position = cards.position
        WHERE {_USABLE} AND {where.sql} ORDER BY courses.number, files.path, cards.position"""
    cards, texts = [], []
    for card, text in sqlite.execute(sql, where.values):
        cards.append(card)
        texts.append(text)
    return cards, texts


def name_of(sqlite: sqlite3.Connection, number: int) -> str:
    [(name,)] = sqlite.execute("SELECT name FROM names WHERE number = ?", [number])
    return str(name)


def choices(sqlite: sqlite3.Connection, name: str) -> list[tuple[Day, str]]:
    """When each was made and what it was, oldest first."""
    sql = f"""SELECT day, given FROM events WHERE card = (SELECT number FROM names WHERE name = ?)
        AND kind = {EventKind.CHOICE:d} ORDER BY time_ms, device, sequence"""
    return sqlite.execute(sql, [name]).fetchall()


def choice(sqlite: sqlite3.Connection, name: str) -> str | None:
    return next((given for _, given in reversed(choices(sqlite, name))), None)


def rule_of(sqlite: sqlite3.Connection, name: str) -> Rule:
    """For a course's id, or the full name of one of its cards."""
    return rule_from(choice(sqlite, name.partition("/")[0] + SCHEDULER))


def courses_with_a_scheduler(sqlite: sqlite3.Connection) -> list[str]:
    rows = sqlite.execute("SELECT name FROM names WHERE instr(name, ?)", [SCHEDULER])
    return [name.removesuffix(SCHEDULER) for (name,) in rows]


def holidays(sqlite: sqlite3.Connection) -> list[Holiday]:
    """In the order that they were chosen."""
    return [
        Holiday(start, min(int(back), start + LONGEST_DAYS))
        for start, back in choices(sqlite, PAUSE)
    ]


def find_cards(sqlite: sqlite3.Connection, where: Condition, today: Day) -> list[StoredCard]:
    order = "ORDER BY courses.number, files.path, cards.position"
    return [
        StoredCard._make((*row[:6], NEW if row[-2] is None else Schedule(*row[6:]).as_of(today)))
        for row in sqlite.execute(f"{_STORED_CARD} AND {where.sql} {order}", where.values)
    ]


def lessons(sqlite: sqlite3.Connection, course: int) -> list[tuple[str, int, str, bool]]:
    """Each lesson's file, number and outline, and whether it has been completed."""
    sql = f"""SELECT path, lesson, outline, {_COMPLETED} FROM files
        WHERE course = ? AND lesson IS NOT NULL ORDER BY path"""
    return sqlite.execute(sql, [course]).fetchall()


def exam_files(sqlite: sqlite3.Connection, course: int) -> list[str]:
    sql = "SELECT path FROM files WHERE course = ? AND role = 'exam' ORDER BY path"
    return [path for (path,) in sqlite.execute(sql, [course])]


def cards_per_rung(sqlite: sqlite3.Connection) -> list[tuple[str, int | None, int]]:
    """Course, interval in days (None for unscheduled) and number of cards."""
    sql = f"""SELECT courses.id, schedules.interval_days, count(*) FROM {_IN_COURSE_ORDER}
        WHERE {_USABLE} AND (files.role != 'exam' OR due_day) GROUP BY 1, 2"""
    return sqlite.execute(sql).fetchall()


def next_due(sqlite: sqlite3.Connection, today: Day) -> tuple[Day, int] | None:
    """The first later day with reviews, and how many. Those put off today count for tomorrow."""
    misdated = f"SELECT note FROM {_SCHEDULED} AND {seen_in_future(today)}"
    any_misdated = bool(sqlite.execute(f"{misdated} LIMIT 1").fetchall())
    first = f"SELECT due_day FROM {_SCHEDULED} AND due_day IS NOT NULL ORDER BY due_day LIMIT 1"
    for (earliest,) in sqlite.execute(first).fetchall():
        day = today + 1 if any_misdated else max(earliest, today + 1)
        notes = f"SELECT note FROM {_SCHEDULED} AND due_day <= ? UNION ALL {misdated}"
        [(count,)] = sqlite.execute(f"SELECT count(DISTINCT note) FROM ({notes})", [day])
        return day, count
    return None


def problems(sqlite: sqlite3.Connection, course: int) -> list[tuple[str, int, str]]:
    sql = "SELECT path, line, message FROM problems JOIN files ON number = file WHERE course = ?"
    return sqlite.execute(sql, [course]).fetchall()


def duplicates(sqlite: sqlite3.Connection, course: int) -> list[tuple[str, str, int, str, int]]:
    """The id, file and line of each shadowed card, then the file and line of the first use."""
    sql = """SELECT DISTINCT substr(name, instr(name, '/') + 1),
        own.path, cards.line, other.path, first.line
        FROM cards INDEXED BY shadowed_cards
        CROSS JOIN files own ON own.number = cards.file AND own.course = ?
        CROSS JOIN cards first ON first.note = cards.note AND NOT first.shadowed
        CROSS JOIN files other ON other.number = first.file
        CROSS JOIN names ON names.number = cards.note
        WHERE cards.shadowed"""
    return sqlite.execute(sql, [course]).fetchall()
