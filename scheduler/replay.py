"""The replay of a card's events under a rule, which gives its schedule."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from msgspec.structs import replace

from rung.scheduler.clock import days_elapsed, is_in_future
from rung.scheduler.days import Day
from rung.scheduler.events import Context, Event, EventKind, Rating, in_force
from rung.scheduler.ladder import LADDER
from rung.scheduler.schedule import NEW, Memory, Rule, Schedule

_ANSWER = EventKind.ANSWER.value
_CONTEXTS_THAT_MOVE = frozenset((Context.REVIEW, Context.PRACTICE))
_PLACE = re.compile(r"(\d+) (\d+)(?: (\d{1,9}\.\d+) (\d{1,2}\.\d+) (\d{1,7}))?")
_DAY = re.compile(r"[1-9][0-9]{5}")

# An event, and the schedule before and after it.
Step = tuple[Event, Schedule, Schedule]


def moves(event: Event) -> bool:
    """Whether it is an answer that counts, as a retry or one in a lesson does not."""
    return event.kind == _ANSWER and event.context in _CONTEXTS_THAT_MOVE


def placing(due_day: Day, gap_days: int, memory: Memory | None) -> str:
    """The `given` of an event that places a card."""
    if not memory:
        return f"{due_day} {gap_days}"
    return f"{due_day} {gap_days} {memory.stability:.4f} {memory.difficulty:.3f} {memory.day}"


def steps(events: Sequence[Event], rule: Rule = LADDER) -> Iterator[Step]:
    """One card's events, given in order of time, each with what it did."""
    before, events = NEW, in_force(events)
    false_days = _days_that_never_passed(events) if rule.measures_time else {}
    for event in events:
        # `moves`, spelt out: the call would be a twentieth of a replay's time.
        if event.kind == _ANSWER and event.context in _CONTEXTS_THAT_MOVE:
            if false_days and before.memory_day and event in false_days:
                before = replace(before, memory_day=before.memory_day + false_days[event])
            after = after_answer(
                before, event.day, event.passed or False, rule, event.taken_ms, event.rating
            )
        else:
            after = _after_other(before, event, rule)
        yield event, before, after
        before = after


def after_one_more(events: Sequence[Event], day: Day, rating: Rating, rule: Rule) -> Schedule:
    """What a review on that day would lead to. It is a replay, as the saved result will be."""
    review = Event(
        0, 0, 0, 0, EventKind.ANSWER, day, Context.REVIEW, rating.passed, rating=rating.logged
    )
    _, _, after = list(steps([*events, review], rule))[-1]
    return after


def after_answer(
    schedule: Schedule,
    day: Day,
    passed: bool,
    rule: Rule = LADDER,
    taken_ms: int | None = None,
    rating: int | None = None,
) -> Schedule:
    """The schedule after an answer that counts."""
    # The comparison saves a call, since a replay does this for every answer.
    seen_day = schedule.seen_day
    if seen_day and seen_day > day and is_in_future(seen_day, day):
        schedule = _brought_back(schedule, day)
    gap, due_day, stability, difficulty, memory_day = rule.moved(schedule, day, passed, rating)
    first_day, passes, misses = schedule.first_day, schedule.passes, schedule.misses
    if schedule.due_day is None:
        first_day = day
    elif passed:
        passes += 1
    else:
        misses += 1
    return Schedule(
        gap, due_day, first_day, day, schedule.suspended, stability, difficulty, memory_day,
        passes, misses, taken_ms,
    )  # fmt: skip


def _brought_back(schedule: Schedule, day: Day) -> Schedule:
    """A schedule from the future, with its gap kept but counted from `day`."""
    if schedule.due_day is None or schedule.interval_days is None:
        return schedule
    return replace(
        schedule,
        due_day=min(schedule.due_day, day + schedule.interval_days),
        first_day=None if is_in_future(schedule.first_day, day) else schedule.first_day,
    )


def _due_on(schedule: Schedule, due_day: Day, today: Day, rule: Rule) -> Schedule:
    """A schedule with a due day of the learner's choice. Its gap and its memory stay."""
    # Either of these would keep the card from coming on that day.
    is_resting = schedule.seen_day == today and due_day <= today
    is_misdated = is_in_future(schedule.seen_day, today)
    return replace(
        schedule,
        interval_days=schedule.interval_days or rule.first_gap_days,
        due_day=due_day,
        seen_day=None if is_resting or is_misdated else schedule.seen_day,
    )


def _days_that_never_passed(events: Sequence[Event]) -> dict[Event, int]:
    """The answers that a jump of the clock made look late, and by how much."""
    days = [event.day for event in events if event.passed is not None]
    if days == sorted(days):
        return {}
    answers = list(filter(moves, events))
    elapsed = days_elapsed([answer.day for answer in answers])
    false_days = {}
    for (previous, answer), real_gap in zip(pairwise(answers), elapsed[1:], strict=True):
        apparent_gap = answer.day - previous.day
        if apparent_gap > real_gap:
            false_days[answer] = apparent_gap - real_gap
    return false_days


def _after_other(before: Schedule, event: Event, rule: Rule) -> Schedule:
    match event.kind:
        case EventKind.PLACE if place := _PLACE.fullmatch(event.given or ""):
            memory = None
            if place[3] and rule.measures_time:
                memory = Memory(float(place[3]), float(place[4]), int(place[5]))
            return rule.entered(before, int(place[1]), int(place[2]), memory)
        case EventKind.SET_DUE if day := _DAY.fullmatch(event.given or ""):
            return _due_on(before, int(day[0]), event.day, rule)
        case EventKind.INTRODUCE if before.due_day is None:
            gap = rule.first_gap_days
            return replace(before, interval_days=gap, due_day=event.day + gap, seen_day=event.day)
        case EventKind.SKIP:
            return replace(before.as_of(event.day), seen_day=event.day)
        case EventKind.SUSPEND | EventKind.RESUME:
            return replace(before, suspended=event.kind == EventKind.SUSPEND)
        case EventKind.RESET:
            return Schedule(suspended=before.suspended)
    return before
