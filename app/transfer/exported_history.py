"""A card's schedule and events as Anki keeps them."""

from collections.abc import Iterator, Sequence

from rung.content.formats import anki_writing as anki
from rung.scheduler.events import Context, Event, EventKind, Rating
from rung.scheduler.replay import moves, steps
from rung.scheduler.schedule import Rule, Schedule

_LONGEST_ANSWER_MS = 10 * 60 * 1000


def outgoing_card(
    order: int, schedule: Schedule, history: Sequence[Event], rule: Rule
) -> anki.OutgoingCard:
    memory = None
    if schedule.stability and schedule.difficulty:
        memory = round(schedule.stability, 4), round(schedule.difficulty, 3)
    return anki.OutgoingCard(
        order,
        schedule.due_day,
        schedule.interval_days or 1,
        bool(schedule.suspended),
        schedule.misses,
        memory,
        list(_log(history, rule)),
    )


def _log(history: Sequence[Event], rule: Rule) -> Iterator[anki.LogEntry]:
    """Its answers and resets, but none that was undone."""
    for event, before, after in steps(history, rule):
        gaps = after.interval_days or 0, before.interval_days or 0
        if event.passed is not None:
            kind = _type_of(event, before)
            ease = 0 if kind == anki.PREVIEWING else anki.USUAL_EASE
            taken_ms = max(0, min(event.taken_ms or 0, _LONGEST_ANSWER_MS))
            rating = int(Rating.of(event.passed, event.rating))
            yield event.time_ms, rating, *gaps, ease, taken_ms, kind
        elif event.kind == EventKind.RESET and before.due_day:
            yield event.time_ms, 0, *gaps, 0, 0, anki.BY_HAND


def _type_of(answer: Event, before: Schedule) -> int:
    if moves(answer):
        return anki.REVIEWING if before.due_day else anki.LEARNING
    if answer.context == Context.RETRY:
        return anki.LEARNING if before.first_day == answer.day else anki.RELEARNING
    # An answer in a lesson or a test moved nothing, and nor does a preview.
    return anki.PREVIEWING
