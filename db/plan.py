"""The cards to ask: today's, those for practice, and the next that will be due."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Generator, Mapping
from contextlib import ExitStack, closing
from itertools import groupby
from operator import attrgetter
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Select, exists, func, select

from rung.content.model.cards import SELF_GRADED_KINDS
from rung.db.cards import COURSE_ORDER, EVERY_CARD, IS_IN_USE, IS_STUDIED, OWN_SCHEDULE
from rung.db.database import Database
from rung.db.rows import LISTED, as_list
from rung.db.search import matching, seen_in_future
from rung.db.study_files import is_released, study_files
from rung.db.tables import cards, courses, events, files, schedules, tallies
from rung.scheduler.days import Day
from rung.scheduler.events import COPIED, Context, EventKind
from rung.scheduler.pace import paced_today
from rung.scheduler.queue import (
    SHARED,
    Allowance,
    Candidate,
    Limits,
    Plan,
    one_per_note,
    plan_day,
)

# A course whose files are out of reach keeps its rows from before there was a `sibling`.
_NOTE = func.coalesce(cards.c.sibling, cards.c.note).label("note")
_ANY = select(
    cards.c.card,
    _NOTE,
    courses.c.id,
    cards.c.kind,
    schedules.c.last_taken_ms,
    cards.c.file,
    schedules.c.due_day,
).where(IS_IN_USE)
_CANDIDATES = _ANY.where(schedules.c.suspended.is_not(True))
# Starting from `schedules`, whose indexes find the few cards of a day.
_FROM_SCHEDULES = schedules.join(cards, OWN_SCHEDULE).join(files).join(courses)
_SCHEDULED = _CANDIDATES.select_from(_FROM_SCHEDULES)
# File by file as they are listed, and in each from the top. The join gives that order, and asking
# for it would have SQLite read every card before it gave the first.
_NEW_IN_FILES = _CANDIDATES.select_from(
    LISTED.join(files, files.c.number == LISTED.c.value)
    .join(courses)
    .join(cards)
    .outerjoin(schedules, OWN_SCHEDULE)
).where(schedules.c.due_day.is_(None))
_HAS_DEADLINE = files.c.deadline.is_not(None)


class Terms(NamedTuple):
    """What the learner's settings and choices allow today."""

    # For SHARED, and for each course that has its own.
    limits: Mapping[str, Limits]
    courses_without_new: Collection[str] = ()
    holds_new_back: bool = False
    is_paused: bool = False


class Planner:
    """Today's cards that match a search, read once, so that any part of them can be planned.

    What is left of the limits, and the pace of homework, are the same whichever part that is.
    """

    def __init__(
        self, database: Database, search: str, today: Day, terms: Terms, by_risk: bool = False
    ) -> None:
        """Reviews come oldest first, or with `by_risk` those most likely to be forgotten."""
        self._database, self._today, self._terms = database, today, terms
        wanted = matching(search, today)
        self.files = study_files(database)
        self._with_new = [
            file
            for file in self.files
            if file.gives_new_cards(today) and file.course not in terms.courses_without_new
        ]
        self._new_in_files = _NEW_IN_FILES.where(wanted)
        # Files that have been found to hold no new card.
        self._used_up: set[int] = set()
        self._notes_seen = _notes_seen_on(database, today)
        self._due = due_cards(database, today, by_risk)
        reviews = list(one_per_note(self._due, set(self._notes_seen)))
        self.allowances = self._allowances(reviews)
        self._homework, self._paced = self._read_homework(reviews)
        if search:
            self._due = due_cards(database, today, by_risk, wanted)
        if search and self._homework:
            query = select(cards.c.card).select_from(EVERY_CARD).where(_HAS_DEADLINE, wanted)
            matches = {card for (card,) in database.stream(query)}
            self._homework = [each for each in self._homework if each.card in matches]

    def plan(self, only: Collection[int] | None = None) -> Plan:
        """`only` has the numbers of the files to draw on, if not all."""
        if self._terms.is_paused:
            return Plan([], [])
        wanted = {file.number for file in self.files} if only is None else only
        by_course = defaultdict(list)
        for file in self._with_new:
            if file.number in wanted:
                by_course[file.course].append(file.number)
        # The plan reads only as many new cards as it needs, so the rest of each stream is closed.
        with ExitStack() as streams:
            new = {
                course: streams.enter_context(closing(self._new_cards(numbers)))
                for course, numbers in by_course.items()
            }
            due = (each for each in self._due if each.file in wanted)
            homework = [each for each in self._homework if each.file in wanted]
            return plan_day(due, new, self._notes_seen, self.allowances, homework, self._paced)

    def _new_cards(self, numbers: list[int]) -> Generator[Candidate, None, None]:
        unread = deque(number for number in numbers if number not in self._used_up)
        with closing(self._database.stream(self._new_in_files, listed=as_list(unread))) as rows:
            for file, own in groupby(map(Candidate._make, rows), attrgetter("file")):
                while (passed := unread.popleft()) != file:
                    self._used_up.add(passed)
                yield from own
        self._used_up.update(unread)

    def _allowances(self, reviews: list[Candidate]) -> dict[str, Allowance]:
        limits, today = self._terms.limits, self._today
        counts = _counts_by_course(self._database, today, limits.keys() - {SHARED})
        introduced, reviewed = _counts_on(self._database, today)
        counts[SHARED] = (
            introduced - sum(own for own, _ in counts.values()),
            max(0, reviewed - sum(own for _, own in counts.values())),
        )
        due = defaultdict(list)
        for review in reviews:
            due[review.course if review.course in limits else SHARED].append(review)
        allowances = {}
        for owner, (introduced, reviewed) in counts.items():
            left = Allowance.left_of(limits[owner], introduced, reviewed, due[owner], today)
            allowances[owner] = (
                left._replace(new=0, is_behind=True) if self._terms.holds_new_back else left
            )
        return allowances

    def _read_homework(self, reviews: list[Candidate]) -> tuple[list[Candidate], set[int]]:
        """The new cards with a deadline, soonest first, and those of them that today must ask."""
        deadlines = {file.number: file.deadline for file in self._with_new if file.deadline}
        if not deadlines:
            return [], set()
        today = self._today
        not_skipped = _NEW_IN_FILES.where(schedules.c.seen_day.is_distinct_from(today))
        waiting: dict[Day, list[Candidate]] = defaultdict(list)
        for card in _read(self._database, not_skipped, listed=as_list(deadlines)):
            waiting[deadlines[card.file]].append(card)
        begun = select(files.c.deadline).select_from(_FROM_SCHEDULES)
        begun = begun.where(IS_IN_USE, _HAS_DEADLINE, schedules.c.first_day == today)
        begun_today = Counter(deadline for (deadline,) in self._database.stream(begun))
        in_use = [*self._notes_seen, *(review.note for review in reviews)]
        soonest_first = [each for deadline in sorted(waiting) for each in waiting[deadline]]
        return soonest_first, paced_today(waiting, begun_today, in_use, today)


def due_cards(
    database: Database, today: Day, by_risk: bool = False, *conditions: ColumnElement[bool]
) -> list[Candidate]:
    """Every card that is due, siblings and all: the oldest first, or else the most at risk."""
    released = _SCHEDULED.where(is_released(today), *conditions)
    order = _risk_order(today) if by_risk else [schedules.c.due_day]
    due = released.where(schedules.c.due_day <= today).order_by(*order, *COURSE_ORDER)
    misdated = released.where(seen_in_future(today)).order_by(schedules.c.seen_day, *COURSE_ORDER)
    return _read(database, due) + _read(database, misdated)


def cards_to_practise(
    database: Database, search: str, today: Day, by_risk: bool = False
) -> list[Candidate]:
    """Due or not: soonest first, or else the most at risk, and then those not yet begun."""
    order = _risk_order(today) if by_risk else [schedules.c.due_day.nulls_last()]
    query = _CANDIDATES.select_from(EVERY_CARD)
    query = query.where(IS_STUDIED, is_released(today), matching(search, today))
    return _read(database, query.order_by(*order, *COURSE_ORDER))


def homework_left(database: Database, today: Day) -> list[Candidate]:
    """The cards with a deadline that are not done yet. Suspending one does not excuse it."""
    undo = events.alias()
    is_undone = exists().where(
        undo.c.card == events.c.card,
        undo.c.target_device == events.c.device,
        undo.c.target_sequence == events.c.sequence,
    )
    # As in a report, a pass that was imported from another tool does not count.
    is_a_pass = events.c.passed & (events.c.sequence != 0)
    # A rating with no version does not say what its card was, so that is taken to be as it is now.
    has_no_version = func.coalesce(events.c.target_sequence, COPIED) == COPIED
    counts = events.c.seed.is_not(None) | (has_no_version & cards.c.kind.in_(SELF_GRADED_KINDS))
    is_done = exists().where(events.c.card == cards.c.card, is_a_pass, counts, ~is_undone)
    query = _ANY.select_from(EVERY_CARD).where(_HAS_DEADLINE, is_released(today), ~is_done)
    return _read(database, query.order_by(*COURSE_ORDER))


def next_due(database: Database, today: Day) -> tuple[Day, int] | None:
    """The first later day with reviews, and how many. Those put off today count for tomorrow."""
    due_day = schedules.c.due_day
    released = _SCHEDULED.where(is_released(today + 1))
    days = released.with_only_columns(due_day).where(due_day.is_not(None))
    earliest = database.scalar(days.order_by(due_day).limit(1))
    if earliest is None:
        return None
    notes = released.with_only_columns(_NOTE)
    misdated = notes.where(seen_in_future(today))
    day = today + 1 if database.rows(misdated.limit(1)) else max(earliest, today + 1)
    due = notes.where(due_day <= day).union_all(misdated).subquery()
    return day, database.scalar(select(func.count(due.c.note.distinct())))


def _read(database: Database, query: Select[Any], **values: Any) -> list[Candidate]:
    return list(map(Candidate._make, database.stream(query, **values)))


def _risk_order(today: Day) -> list[ColumnElement[Any]]:
    """By the time since a card was answered, over the time that its memory was expected to last."""
    gap = func.max(schedules.c.interval_days, 1.0)
    under_fsrs = (today - schedules.c.memory_day) / schedules.c.stability
    on_the_ladder = (today - schedules.c.due_day + gap) / gap
    return [func.coalesce(under_fsrs, on_the_ladder).desc().nulls_last(), schedules.c.misses.desc()]


def _notes_seen_on(database: Database, day: Day) -> list[int]:
    query = (
        select(_NOTE)
        .join_from(schedules, cards, OWN_SCHEDULE)
        .where(schedules.c.seen_day == day, ~cards.c.shadowed)
    )
    return [note for (note,) in database.stream(query)]


def _counts_on(database: Database, day: Day) -> tuple[int, int]:
    """How many cards were introduced on that day, and how many reviewed."""
    # A card that has moved to another course has two names, whose histories begin alike.
    first_event = (
        select(func.printf("%d %d", events.c.device, events.c.sequence))
        .where(events.c.card == schedules.c.card, events.c.sequence != 0)
        .order_by(events.c.time_ms, events.c.sequence)
        .limit(1)
    )
    identity = func.coalesce(first_event.scalar_subquery(), schedules.c.card)
    counts = (
        select(func.count(identity.distinct())).where(schedules.c.first_day == day),
        select(func.count()).where(schedules.c.seen_day == day),
        select(func.sum(tallies.c.answers)).where(tallies.c.day == day, tallies.c.gap_days != 0),
    )
    [(introduced, seen, reviews)] = database.rows(select(*(c.scalar_subquery() for c in counts)))
    # Never more than the cards seen: a wrong clock may have used this date long ago.
    return introduced, min(reviews or 0, seen)


def _counts_by_course(
    database: Database, day: Day, course_ids: Collection[str]
) -> dict[str, tuple[int, int]]:
    """The same for each of these courses, which the tallies do not tell apart."""
    counts = dict.fromkeys(course_ids, (0, 0))
    if not counts:
        return counts
    was_introduced = schedules.c.first_day.is_not_distinct_from(day)
    was_answered = exists().where(
        events.c.card == cards.c.card,
        events.c.day == day,
        events.c.kind == EventKind.ANSWER,
        events.c.context.in_([Context.REVIEW, Context.PRACTICE]),
    )
    introduced = func.count().filter(was_introduced)
    reviewed = func.count().filter(~was_introduced & was_answered)
    query = (
        select(courses.c.id, introduced, reviewed)
        .select_from(_FROM_SCHEDULES)
        .where(schedules.c.seen_day == day, IS_IN_USE, courses.c.id.in_(course_ids))
        .group_by(courses.c.id)
    )
    return counts | {course: (new, old) for course, new, old in database.stream(query)}
