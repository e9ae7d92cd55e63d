"""The cards to ask: today's, those for practice, and the next that will be due."""

from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain
from typing import Any

from sqlalchemy import Select, bindparam, func, select

from rung.db.cards import COURSE_ORDER, EVERY_CARD, IS_IN_USE, IS_STUDIED, OWN_SCHEDULE
from rung.db.courses import all_courses
from rung.db.database import Database
from rung.db.files import IS_COMPLETED
from rung.db.search import matching, seen_in_future
from rung.db.tables import cards, courses, files, schedules, tallies
from rung.scheduler.days import Day
from rung.scheduler.queue import Candidate, Limits, Plan, plan_day

# A course whose files are out of reach keeps its rows from before there was a `sibling`.
_NOTE = func.coalesce(cards.c.sibling, cards.c.note).label("note")
_CANDIDATES = select(
    cards.c.card, _NOTE, courses.c.id, cards.c.kind, schedules.c.last_taken_ms
).where(IS_IN_USE, schedules.c.suspended.is_not(True))
# Starting from `schedules`, whose indexes find the few cards of a day.
_SCHEDULED = _CANDIDATES.select_from(schedules.join(cards, OWN_SCHEDULE).join(files).join(courses))


def plan_for(database: Database, search: str, today: Day, limits: Limits) -> Plan:
    wanted = matching(search, today)
    due = _SCHEDULED.where(wanted, schedules.c.due_day <= today)
    misdated = _SCHEDULED.where(wanted, seen_in_future(today))
    new = _CANDIDATES.select_from(EVERY_CARD).where(
        courses.c.number == bindparam("course"),
        (files.c.role == "deck") | IS_COMPLETED,
        schedules.c.due_day.is_(None),
        wanted,
    )
    new = new.order_by(*COURSE_ORDER)
    introduced, reviewed = _counts_on(database, today)
    # The plan reads only as many new cards as it needs, so the rest of each stream is closed.
    with ExitStack() as streams:

        def candidates(query: Select[Any], **values: int) -> Iterator[Candidate]:
            rows = streams.enter_context(closing(database.stream(query, **values)))
            return map(Candidate._make, rows)

        return plan_day(
            chain(
                candidates(due.order_by(schedules.c.due_day, *COURSE_ORDER)),
                candidates(misdated.order_by(schedules.c.seen_day, *COURSE_ORDER)),
            ),
            [candidates(new, course=course.number) for course in all_courses(database)],
            _notes_seen_on(database, today),
            introduced,
            reviewed,
            limits,
        )


def cards_to_practise(database: Database, search: str, today: Day) -> list[Candidate]:
    """Due or not: soonest first, and then those not yet begun."""
    query = (
        _CANDIDATES.select_from(EVERY_CARD)
        .where(IS_STUDIED, matching(search, today))
        .order_by(schedules.c.due_day.nulls_last(), *COURSE_ORDER)
    )
    return list(map(Candidate._make, database.stream(query)))


def next_due(database: Database, today: Day) -> tuple[Day, int] | None:
    """The first later day with reviews, and how many. Those put off today count for tomorrow."""
    due_day = schedules.c.due_day
    days = _SCHEDULED.with_only_columns(due_day).where(due_day.is_not(None))
    earliest = database.scalar(days.order_by(due_day).limit(1))
    if earliest is None:
        return None
    notes = _SCHEDULED.with_only_columns(_NOTE)
    misdated = notes.where(seen_in_future(today))
    day = today + 1 if database.rows(misdated.limit(1)) else max(earliest, today + 1)
    due = notes.where(due_day <= day).union_all(misdated).subquery()
    return day, database.scalar(select(func.count(due.c.note.distinct())))


def _notes_seen_on(database: Database, day: Day) -> list[int]:
    query = (
        select(_NOTE)
        .join_from(schedules, cards, OWN_SCHEDULE)
        .where(schedules.c.seen_day == day, ~cards.c.shadowed)
    )
    return [note for (note,) in database.stream(query)]


def _counts_on(database: Database, day: Day) -> tuple[int, int]:
    """How many cards were introduced on that day, and how many reviewed."""
    counts = (
        select(func.count()).where(schedules.c.first_day == day),
        select(func.count()).where(schedules.c.seen_day == day),
        select(func.sum(tallies.c.answers)).where(tallies.c.day == day, tallies.c.gap_days != 0),
    )
    [(introduced, seen, reviews)] = database.rows(select(*(c.scalar_subquery() for c in counts)))
    # Never more than the cards seen: a wrong clock may have used this date long ago.
    return introduced, min(reviews or 0, seen)
