"""A card's schedule as a pure function of its events and a rule. The default rule is the ladder."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from rung.scheduler.days import Day
from rung.scheduler.events import Context, Event, Kind, in_force

GAPS_DAYS = (1, 3, 7, 14, 30)
MISSES_TO_FLAG = 8
_ANSWER = Kind.ANSWER.value
_CONTEXTS_THAT_MOVE = frozenset((Context.REVIEW, Context.PRACTICE))
_PLACE = re.compile(r"(\d+) (\d+)")


class Schedule(NamedTuple):
    """The default is a new card."""

    interval_days: int | None = None
    due_day: Day | None = None
    # The day it used up a place in the allowance of new cards.
    first_day: Day | None = None
    # The day it was last answered or skipped; it and its siblings rest on that day.
    seen_day: Day | None = None
    suspended: bool = False
    # What FSRS remembers, and the day of the answer that it dates from.
    stability: float | None = None
    difficulty: float | None = None
    memory_day: Day | None = None
    passes: int = 0
    misses: int = 0
    last_taken_ms: int | None = None

    @property
    def flagged(self) -> bool:
        return self.misses >= MISSES_TO_FLAG


NEW = Schedule()
# What a rule makes of an answer: the gap and due day, then stability, difficulty and their day.
Move = tuple[int, Day, float | None, float | None, Day | None]
# An event, and the schedule before and after it.
Step = tuple[Event, Schedule, Schedule]


class Rule(Protocol):
    @property
    def first_gap_days(self) -> int:
        """For a card whose lesson has just been completed."""

    def moved(self, schedule: Schedule, day: Day, passed: bool) -> Move: ...

    def entered(self, schedule: Schedule, due_day: Day, gap_days: int) -> Schedule:
        """For a card from another tool, which keeps its due day."""


class Ladder(NamedTuple):
    gaps_days: tuple[int, ...] = GAPS_DAYS

    @property
    def first_gap_days(self) -> int:
        return self.gaps_days[0]

    def moved(self, schedule: Schedule, day: Day, passed: bool) -> Move:
        gaps, gap, due_day = self.gaps_days, schedule.interval_days, schedule.due_day
        if gap is None or due_day is None or not passed:
            gap = gaps[0]
        elif day < due_day:
            return gap, due_day, None, None, None
        else:
            gap = gaps[bisect_right(gaps, gap, 0, len(gaps) - 1)]
        return gap, day + gap, None, None, None

    def entered(self, schedule: Schedule, due_day: Day, gap_days: int) -> Schedule:
        return Schedule(_nearest(self.gaps_days, gap_days), due_day, *schedule[2:])


LADDER = Ladder()


@lru_cache(maxsize=1024)
def _nearest(gaps_days: tuple[int, ...], gap_days: int) -> int:
    return min(gaps_days, key=lambda gap: abs(gap - gap_days))


def after_answer(
    schedule: Schedule, day: Day, passed: bool, rule: Rule = LADDER, taken_ms: int | None = None
) -> Schedule:
    """Serves both the preview on a key and the saved result, so they cannot differ."""
    _, was_due, first_day, _, suspended, _, _, _, passes, misses, _ = schedule
    gap, due_day, stability, difficulty, memory_day = rule.moved(schedule, day, passed)
    if was_due is None:
        first_day = day
    elif passed:
        passes += 1
    else:
        misses += 1
    # Not the constructor, which takes twice as long: a replay does this for every answer.
    return tuple.__new__(
        Schedule,
        (gap, due_day, first_day, day, suspended, stability, difficulty, memory_day, passes, misses,
         taken_ms),
    )  # fmt: skip


def moves(event: Event) -> bool:
    """Whether it is an answer that counts, as a retry or one in a lesson does not."""
    return event.kind == _ANSWER and event.context in _CONTEXTS_THAT_MOVE


def steps(events: Sequence[Event], rule: Rule = LADDER) -> Iterator[Step]:
    """One card's events, given in order of time, each with what it did."""
    before = NEW
    for event in in_force(events):
        if moves(event):
            after = after_answer(before, event.day, event.passed or False, rule, event.taken_ms)
        else:
            after = _after_other(before, event, rule)
        yield event, before, after
        before = after


def _after_other(before: Schedule, event: Event, rule: Rule) -> Schedule:
    match event.kind:
        case Kind.PLACE if place := _PLACE.fullmatch(event.given or ""):
            return rule.entered(before, int(place[1]), int(place[2]))
        case Kind.INTRODUCE if before.due_day is None:
            gap = rule.first_gap_days
            return before._replace(interval_days=gap, due_day=event.day + gap)
        case Kind.SKIP:
            return before._replace(seen_day=event.day)
        case Kind.SUSPEND | Kind.RESUME:
            return before._replace(suspended=event.kind == Kind.SUSPEND)
        case Kind.RESET:
            return Schedule(suspended=before.suspended)
    return before
