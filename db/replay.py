"""Replaying the log into its caches: each card's schedule, and the answers of each day."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from datetime import date
from functools import cache

from msgspec.structs import astuple
from sqlalchemy import Insert, func, select
from sqlalchemy.dialects.sqlite import insert

from rung.app.common.bulk import batches, in_bulk
from rung.db.choices import rule_of
from rung.db.database import Database
from rung.db.events import histories_of
from rung.db.rows import LISTED, Rows, as_list
from rung.db.tables import names, schedules, tallies
from rung.scheduler.events import COPIED, Event
from rung.scheduler.replay import steps
from rung.scheduler.schedule import NEW, Rule, Schedule

_ADD_SCHEDULES = schedules.insert().prefix_with("OR IGNORE")
_REPLACE_SCHEDULES = schedules.insert().prefix_with("OR REPLACE")
# Longer than this, the learner had walked away.
_LONGEST_ANSWER_MS = 10 * 60 * 1000
_CARDS_AT_ONCE = 2000
_DAYS = date.max.toordinal() + 1


class Tallies:
    """Changes to the count and the time of answers: by day, gap tested (0 for none) and result."""

    def __init__(self) -> None:
        # Each key is those three as one number. Tuples would be slow to look up and to pickle.
        self._answers: dict[int, int] = defaultdict(int)
        self._taken_ms: dict[int, int] = defaultdict(int)

    def count(self, history: Sequence[Event], rule: Rule, sign: int = 1) -> Schedule:
        """Add one card's answers, or with a sign of -1 take them back. Returns its schedule."""
        after, answers, times_ms = NEW, self._answers, self._taken_ms
        for event, before, after in steps(history, rule):
            passed = event.passed
            if passed is None or event.target_sequence == COPIED:
                continue
            # Only an answer that counts gives a new schedule.
            gap_days = 0 if after is before else before.interval_days or 0
            key = (gap_days * _DAYS + event.day) * 2 + (1 if passed else 0)
            taken_ms = event.taken_ms or 0
            # Not `min`, which is slower: a replay does this for every answer.
            if taken_ms > _LONGEST_ANSWER_MS:
                taken_ms = _LONGEST_ANSWER_MS
            answers[key] += sign
            times_ms[key] += sign * taken_ms
        return after

    def include(self, other: "Tallies") -> None:
        for ours, theirs in (self._answers, other._answers), (self._taken_ms, other._taken_ms):
            for key, change in theirs.items():
                ours[key] += change

    def save(self, database: Database) -> None:
        changes = []
        for key, answers in self._answers.items():
            gap_and_day, passed = divmod(key, 2)
            gap_days, day = divmod(gap_and_day, _DAYS)
            if answers or self._taken_ms[key]:
                changes.append((day, gap_days, passed, answers, self._taken_ms[key]))
        database.insert_many(_add_to_tallies(), tuple(tallies.c.keys()), changes)


def schedule_rows(by_card: Iterable[tuple[int, Schedule]]) -> Rows:
    rows = [(card, *astuple(schedule)) for card, schedule in by_card]
    return Rows.of(("card", *Schedule.__struct_fields__), rows)


def save_schedules(database: Database, rows: Rows, are_new: bool = False) -> None:
    # IGNORE is three times quicker, as SQLite need not be ready to take a statement back.
    rows.insert(database, _ADD_SCHEDULES if are_new else _REPLACE_SCHEDULES)


def replayed(
    database: Database, cards: Collection[int], changes: Tallies, sign: int = 1
) -> Iterator[tuple[int, Schedule]]:
    """The schedule of each of these cards that has events, whose answers go into `changes`."""
    rules = rules_of(database, cards)
    for history in histories_of(database, cards):
        card = history[0].card
        yield card, changes.count(history, rules[card], sign)


def rules_of(database: Database, cards: Collection[int]) -> dict[int, Rule]:
    """The rule of each card's course."""
    course = func.substr(names.c.name, 1, func.instr(names.c.name, "/"))
    query = select(names.c.number, course).where(names.c.number.in_(select(LISTED)))
    course_of = dict(database.stream(query, listed=as_list(cards)))
    rules = {course: rule_of(database, course) for course in set(course_of.values())}
    return {card: rules[course] for card, course in course_of.items()}


@in_bulk()
def rebuild(database: Database) -> None:
    """Make the caches anew, as after a change of scheduler. Call it while writing."""
    database.execute(schedules.delete())
    database.execute(tallies.delete())
    totals = Tallies()
    in_order = select(names.c.number).order_by(names.c.number)
    for cards in batches([number for (number,) in database.stream(in_order)], _CARDS_AT_ONCE):
        save_schedules(database, schedule_rows(replayed(database, cards, totals)), are_new=True)
    totals.save(database)


@cache
def _add_to_tallies() -> Insert:
    new = insert(tallies)
    sums = {name: tallies.c[name] + new.excluded[name] for name in ("answers", "taken_ms")}
    return new.on_conflict_do_update(index_elements=tallies.primary_key, set_=sums)
