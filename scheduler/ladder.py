"""A card's schedule as a pure function of its events and a rule. The default rule is the ladder."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from rung.scheduler.clock import days_elapsed, is_in_future
from rung.scheduler.days import Day
from rung.scheduler.events import Context, Event, EventKind, in_force

GAPS_DAYS = (1, 3, 7, 14, 30)
MISSES_TO_FLAG = 8
_ANSWER = EventKind.ANSWER.value
_CONTEXTS_THAT_MOVE = frozenset((Context.REVIEW, Context.PRACTICE))
_PLACE = re.compile(r"(\d+) (\d+)")


class Schedule(NamedTuple):
    """The default is a new card."""

    interval_days: int | None = None
    due_day: Day | None = None
    # The day it used up a place in the allowance of new cards.
    first_day: Day | None = None
    # The day it was last answered, skipped or introduced; it and its siblings rest on that day.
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

    def as_of(self, today: Day) -> "Schedule":
        """The schedule that holds today: a card that was last seen in the future is due now."""
        if self.due_day and is_in_future(self.seen_day, today):
            return self._replace(due_day=min(self.due_day, today))
        return self


NEW = Schedule()
# What a rule makes of an answer: the gap and due day, then stability, difficulty and their day.
Move = tuple[int, Day, float | None, float | None, Day | None]
# An event, and the schedule before and after it.
Step = tuple[Event, Schedule, Schedule]


class Rule(Protocol):
    @property
    def first_gap_days(self) -> int:
        """For a card whose lesson has just been completed."""

    @property
    def measures_time(self) -> bool:
        """Whether a pass counts for more the longer it has been since `memory_day`."""

    def moved(self, schedule: Schedule, day: Day, passed: bool) -> Move: ...

    def entered(self, schedule: Schedule, due_day: Day, gap_days: int) -> Schedule:
        """For a card from another tool, which keeps its due day."""


class Ladder(NamedTuple):
    gaps_days: tuple[int, ...] = GAPS_DAYS

    @property
    def first_gap_days(self) -> int:
        return self.gaps_days[0]

    @property
    def measures_time(self) -> bool:
        return False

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
    """The schedule after an answer that counts."""
    _, was_due, first_day, seen_day, suspended, _, _, _, passes, misses, _ = schedule
    # The comparison saves a call, since a replay does this for every answer.
    if seen_day and seen_day > day and is_in_future(seen_day, day):
        schedule = _brought_back(schedule, day)
        first_day = schedule.first_day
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


def _brought_back(schedule: Schedule, day: Day) -> Schedule:
    """A schedule from the future, with its rung kept and its gap counted from `day`."""
    if schedule.due_day is None or schedule.interval_days is None:
        return schedule
    return schedule._replace(
        due_day=min(schedule.due_day, day + schedule.interval_days),
        first_day=None if is_in_future(schedule.first_day, day) else schedule.first_day,
    )


def moves(event: Event) -> bool:
    """Whether it is an answer that counts, as a retry or one in a lesson does not."""
    return event.kind == _ANSWER and event.context in _CONTEXTS_THAT_MOVE


def steps(events: Sequence[Event], rule: Rule = LADDER) -> Iterator[Step]:
    """One card's events, given in order of time, each with what it did."""
    before, events = NEW, in_force(events)
    false_days = _days_that_never_passed(events) if rule.measures_time else {}
    for event in events:
        # `moves`, spelt out: the call would be a twentieth of a replay's time.
        if event.kind == _ANSWER and event.context in _CONTEXTS_THAT_MOVE:
            if false_days and before.memory_day and event in false_days:
                before = before._replace(memory_day=before.memory_day + false_days[event])
            after = after_answer(before, event.day, event.passed or False, rule, event.taken_ms)
        else:
            after = _after_other(before, event, rule)
        yield event, before, after
        before = after


def after_one_more(events: Sequence[Event], day: Day, passed: bool, rule: Rule) -> Schedule:
    """What a review on that day would lead to. It is a replay, as the saved result will be."""
    review = Event(0, 0, 0, 0, EventKind.ANSWER, day, Context.REVIEW, passed)
    *_, (_, _, after) = steps([*events, review], rule)
    return after


def _days_that_never_passed(events: Sequence[Event]) -> dict[Event, int]:
    """The answers that a jump of the clock made look late, and by how much."""
    days = [event.day for event in events if event.passed is not None]
    if days == sorted(days):
        return {}
    answers = list(filter(moves, events))
    elapsed = days_elapsed([answer.day for answer in answers])
    return {
        answer: answer.day - previous.day - real
        for previous, answer, real in zip(answers, answers[1:], elapsed[1:], strict=False)
        if answer.day - previous.day > real
    }


def _after_other(before: Schedule, event: Event, rule: Rule) -> Schedule:
    match event.kind:
        case EventKind.PLACE if place := _PLACE.fullmatch(event.given or ""):
            return rule.entered(before, int(place[1]), int(place[2]))
        case EventKind.INTRODUCE if before.due_day is None:
            gap = rule.first_gap_days
            return before._replace(interval_days=gap, due_day=event.day + gap, seen_day=event.day)
        case EventKind.SKIP:
            return before.as_of(event.day)._replace(seen_day=event.day)
        case EventKind.SUSPEND | EventKind.RESUME:
            return before._replace(suspended=event.kind == EventKind.SUSPEND)
        case EventKind.RESET:
            return Schedule(suspended=before.suspended)
    return before
