"""The cards in the index: finding them, and settling which of two with one id is in use."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, bindparam, exists, func, or_, select

from rung.content.model.problems import Problem, duplicate_id
from rung.db.courses import CourseRow
from rung.db.database import Database
from rung.db.names import NUMBER_OF_NAME
from rung.db.query import Query
from rung.db.rows import LISTED, as_list
from rung.db.search import matching
from rung.db.tables import IS_SHADOWED, OWN_TEXT, cards, courses, files, names, schedules, texts
from rung.scheduler.days import Day
from rung.scheduler.schedule import NEW, Schedule

IS_IN_USE = courses.c.studying & ~cards.c.shadowed
OWN_SCHEDULE = schedules.c.card == cards.c.card
# Joined in this order, cards come in `COURSE_ORDER` without a sort.
EVERY_CARD = courses.join(files).join(cards).outerjoin(schedules, OWN_SCHEDULE)
COURSE_ORDER = (courses.c.number, files.c.path, cards.c.position)
# An exam's card is no part of the learner's studies until they miss it in a practice test.
IS_STUDIED = (files.c.role != "exam") | schedules.c.due_day.is_not(None)

_OWN_NAME = names.c.number == cards.c.card
_STORED = select(
    cards.c.card,
    names.c.name,
    *courses.c["id", "location"],
    files.c.path,
    texts.c.body,
    *schedules.c[Schedule.__struct_fields__],
).where(IS_IN_USE)
_ONE_CARD = _STORED.select_from(
    cards.join(files)
    .join(courses)
    .outerjoin(schedules, OWN_SCHEDULE)
    .join(names, _OWN_NAME)
    .join(texts, OWN_TEXT)
)
_NUMBERED = _ONE_CARD.where(cards.c.card == bindparam("number"))
# A card's searchable text has its id on the first line.
_PROMPT = func.substr(texts.c.search, func.instr(texts.c.search, "\n"), 60)
SORT_KEYS: dict[str, tuple[ColumnElement[Any], ...]] = {
    "course": COURSE_ORDER,
    "due date": (schedules.c.due_day,),
    "gap": (schedules.c.interval_days,),
    "misses": (func.coalesce(schedules.c.misses, 0),),
    "last seen": (schedules.c.seen_day,),
    "text": (_PROMPT,),
    "kind": (cards.c.kind,),
}


class Order(NamedTuple):
    """How the browser lists cards."""

    # One of SORT_KEYS.
    by: str
    reverse: bool = False


AS_WRITTEN = Order("course")


class StoredCard(NamedTuple):
    """A card as the index holds it, with its schedule."""

    number: int
    # COURSE/id
    name: str
    course: str
    location: str
    file: str
    # The card itself, packed.
    body: bytes
    schedule: Schedule


def cards_matching(database: Database, search: str, today: Day) -> list[StoredCard]:
    return _stored(database, _all_where(matching(search, today)), today)


def card_numbered(database: Database, number: int, today: Day) -> StoredCard | None:
    return next(iter(_stored(database, _NUMBERED, today, number=number)), None)


def card_named(database: Database, name: str, today: Day) -> StoredCard | None:
    query = _ONE_CARD.where(cards.c.card == NUMBER_OF_NAME)
    return next(iter(_stored(database, query, today, name=name)), None)


def card_names_containing(database: Database, text: str, most: int) -> list[str]:
    query = _all_where(func.instr(names.c.name, text) > 0).with_only_columns(names.c.name)
    return [name for (name,) in database.rows(query.limit(most))]


def numbers_matching(database: Database, search: Query, today: Day) -> set[int]:
    query = select(cards.c.card).select_from(EVERY_CARD).where(IS_IN_USE, matching(search, today))
    return {number for (number,) in database.stream(query)}


def searchable_texts(database: Database, order: Order) -> tuple[list[int], list[str]]:
    """The numbers of all the cards, and their texts. Those with nothing to sort by come last."""
    keys = [(key.desc() if order.reverse else key.asc()) for key in SORT_KEYS[order.by]]
    if order.by != AS_WRITTEN.by:
        keys = [*(key.nulls_last() for key in keys), *(key.asc() for key in COURSE_ORDER)]
    query = (
        select(cards.c.card, texts.c.search)
        .select_from(EVERY_CARD.join(texts, OWN_TEXT))
        .where(IS_IN_USE)
        .order_by(*keys)
    )
    numbers, found = [], []
    for number, text in database.stream(query):
        numbers.append(number)
        found.append(text)
    return numbers, found


def card_bodies(database: Database, course: CourseRow) -> list[bytes]:
    query = select(texts.c.body).join_from(files, texts).where(files.c.course == course.number)
    return [body for (body,) in database.stream(query)]


def duplicate_cards(database: Database, course: CourseRow) -> list[Problem]:
    """A problem for each card whose id an earlier card of the course has."""
    first, first_file = cards.alias(), files.alias()
    query = (
        select(names.c.name, files.c.path, cards.c.line, first_file.c.path, first.c.line)
        .distinct()
        .join_from(cards, files)
        .join(first, (first.c.note == cards.c.note) & ~first.c.shadowed)
        .join(first_file, first_file.c.number == first.c.file)
        .join(names, names.c.number == cards.c.note)
        .where(IS_SHADOWED, files.c.course == course.number)
        .with_hint(cards, "INDEXED BY shadowed_cards")
    )
    return [duplicate_id(name.partition("/")[2], *places) for name, *places in database.rows(query)]


def settle_duplicates(database: Database, added_files: Collection[int]) -> None:
    """Of the cards that share an id, the first in the course is the one in use."""
    added, other = cards.alias(), cards.alias()
    has_a_namesake = exists().where(
        other.c.note == added.c.note,
        or_(other.c.file != added.c.file, other.c.line != added.c.line),
    )
    newly_shared = (
        select(added.c.note)
        .join_from(LISTED, added, added.c.file == LISTED.c.value)
        .where(has_a_namesake)
    )
    shared_before = (
        select(cards.c.note).where(IS_SHADOWED).with_hint(cards, "INDEXED BY shadowed_cards")
    )
    contested = (
        select(cards.c.note, files.c.path, *cards.c["line", "file", "position"])
        .join_from(cards, files)
        .where(cards.c.note.in_(newly_shared.union_all(shared_before)))
        .order_by(cards.c.note, files.c.path, cards.c.line)
    )
    first_use: dict[int, tuple[str, int]] = {}
    changes = []
    for note, path, line, file, position in database.stream(contested, listed=as_list(added_files)):
        is_shadowed = first_use.setdefault(note, (path, line)) != (path, line)
        changes.append({"shadowed": is_shadowed, "in_file": file, "at": position})
    the_card = (cards.c.file == bindparam("in_file")) & (cards.c.position == bindparam("at"))
    database.execute_each(cards.update().where(the_card), changes)


def _all_where(condition: ColumnElement[bool]) -> Select[Any]:
    joined = EVERY_CARD.join(names, _OWN_NAME).join(texts, OWN_TEXT)
    query: Select[Any] = _STORED.select_from(joined)
    return query.where(condition).order_by(*COURSE_ORDER)


def _stored(database: Database, query: Select[Any], today: Day, **values: Any) -> list[StoredCard]:
    found = []
    for number, name, course, location, file, body, *fields in database.stream(query, **values):
        schedule = Schedule(*fields)
        # A card that has no events has no row in `schedules`.
        schedule = NEW if schedule.misses is None else schedule.as_of(today)
        found.append(StoredCard(number, name, course, location, file, body, schedule))
    return found
