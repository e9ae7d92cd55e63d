"""Replaying the log into its caches: each card's schedule, and the answers of each day."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from operator import itemgetter
from sqlite3 import Connection
from typing import Any

from rung.app.common.bulk import batches, in_bulk
from rung.db import reading
from rung.db.rows import Rows
from rung.scheduler.days import Day
from rung.scheduler.events import Event, as_event
from rung.scheduler.replay import moves, steps
from rung.scheduler.schedule import NEW, Rule, Schedule

_ADD_TALLY = """INSERT INTO tallies VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET answers = answers + excluded.answers, taken_ms = taken_ms + excluded.taken_ms"""
_AMONG = "IN (SELECT value FROM json_each(?))"
# Longer than this, the learner had walked away.
_LONGEST_ANSWER_MS = 10 * 60 * 1000
_CARDS_AT_ONCE = 2000


def _no_answers() -> list[int]:
    return [0, 0]


class Tallies:
    """Changes to the answers by day, by the gap that they tested (0 for none), and by result."""

    def __init__(self) -> None:
        self._sums: dict[tuple[Day, int, bool], list[int]] = defaultdict(_no_answers)

    def count(self, history: Sequence[Event], rule: Rule, sign: int = 1) -> Schedule:
        """Add one card's answers, or with a sign of -1 take them back. Returns its schedule."""
        after, tallies = NEW, self._sums
        for event, before, after in steps(history, rule):  # noqa: B007
            if (passed := event.passed) is not None:
                sums = tallies[event.day, (moves(event) and before.interval_days) or 0, passed]
                taken_ms = event.taken_ms or 0
                sums[0] += sign
                sums[1] += sign * (
                    taken_ms if taken_ms < _LONGEST_ANSWER_MS else _LONGEST_ANSWER_MS
                )
        return after

    def include(self, other: "Tallies") -> None:
        for key, (answers, taken_ms) in other._sums.items():
            sums = self._sums[key]
            sums[0] += answers
            sums[1] += taken_ms

    def save(self, sqlite: Connection) -> None:
        sqlite.executemany(_ADD_TALLY, ((*key, *s) for key, s in self._sums.items() if any(s)))


def schedule_rows(schedules: Iterable[tuple[int, Schedule]]) -> Rows:
    return Rows.of(("card", *Schedule._fields), [(card, *schedule) for card, schedule in schedules])


def save_schedules(sqlite: Connection, rows: Rows, are_new: bool = False) -> None:
    # IGNORE is three times quicker, as SQLite need not be ready to take a statement back.
    rows.insert(sqlite, f"INSERT OR {'IGNORE' if are_new else 'REPLACE'} INTO schedules")


def histories(
    sqlite: Connection, where: str = "1", values: Sequence[Any] = ()
) -> Iterator[list[Event]]:
    """Card by card. `where` is SQL over the events table."""
    sql = f"SELECT * FROM events WHERE {where} ORDER BY card, time_ms, device, sequence"
    for _, group in groupby(map(as_event, sqlite.execute(sql, values)), itemgetter(0)):
        yield list(group)


def histories_of(sqlite: Connection, cards: Collection[int]) -> Iterator[list[Event]]:
    return histories(sqlite, f"card {_AMONG}", [json.dumps(list(cards))])


def history_of(sqlite: Connection, card: int) -> list[Event]:
    return [event for history in histories(sqlite, "card = ?", [card]) for event in history]


def replayed(
    sqlite: Connection, cards: Collection[int], tallies: Tallies, sign: int = 1
) -> Iterator[tuple[int, Schedule]]:
    """The schedule of each of these cards that has events, whose answers go into `tallies`."""
    sql = f"SELECT number, substr(name, 1, instr(name, '/')) FROM names WHERE number {_AMONG}"
    course_of = dict(sqlite.execute(sql, [json.dumps(list(cards))]))
    rules = {course: reading.rule_of(sqlite, course) for course in set(course_of.values())}
    for history in histories_of(sqlite, cards):
        card = history[0].card
        yield card, tallies.count(history, rules[course_of[card]], sign)


@in_bulk()
def rebuild(sqlite: Connection) -> None:
    """From the whole log, as after a change of scheduler. Call it while writing."""
    sqlite.execute("DELETE FROM schedules")
    sqlite.execute("DELETE FROM tallies")
    tallies = Tallies()
    numbers = [number for (number,) in sqlite.execute("SELECT number FROM names ORDER BY 1")]
    for cards in batches(numbers, _CARDS_AT_ONCE):
        save_schedules(sqlite, schedule_rows(replayed(sqlite, cards, tallies)), are_new=True)
    tallies.save(sqlite)
