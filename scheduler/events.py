"""What the log records about a learner."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial
from typing import Any, NamedTuple

from rung.scheduler.days import Day


class EventKind(IntEnum):
    """What an event records. The numbers are stored, and an unknown one is kept and ignored."""

    ANSWER = 1
    SKIP = 2
    UNDO = 3
    # A card is put on the ladder because its lesson was completed.
    INTRODUCE = 4
    # Logged under the lesson's own name.
    COMPLETE = 5
    SUSPEND = 6
    RESUME = 7
    RESET = 8
    # The choice of a scheduler or a holiday, logged under a name of its own. The latest holds.
    CHOICE = 9
    # Where an imported card stood: `given` is its due day and its gap in days.
    PLACE = 10


class Context(IntEnum):
    """Where an answer was given. These numbers are stored."""

    REVIEW = 1
    RETRY = 2
    PRACTICE = 3
    LESSON = 4
    EXAM = 5


class Event(NamedTuple):
    """One entry in the log: something that happened to a card."""

    card: int
    time_ms: int
    # Each run of Rung draws its own, so a copied or restored database never reuses one.
    device: int
    # Above that of every event that the database held at the time; 0 if imported.
    sequence: int
    kind: int
    day: Day
    context: int | None = None
    passed: bool | None = None
    override: bool = False
    seed: int | None = None
    given: str | None = None
    taken_ms: int | None = None
    target_device: int | None = None
    target_sequence: int | None = None
    # How sure the learner was, in percent.
    confidence: int | None = None
    # The author's message, if the answer was a known mistake.
    mistake: str | None = None


# Makes an event of a whole row, in half the time of Event._make.
as_event: Callable[[Sequence[Any]], Event] = partial(tuple.__new__, Event)


def in_force(events: Sequence[Event]) -> Sequence[Event]:
    """The events that have not been undone, without the undos themselves."""
    undone = {(e.target_device, e.target_sequence) for e in events if e.target_device is not None}
    if not undone:
        return events
    return [e for e in events if e.kind != EventKind.UNDO and (e.device, e.sequence) not in undone]
