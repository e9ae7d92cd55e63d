"""What the log records about a learner."""

from collections.abc import Sequence
from enum import IntEnum

from msgspec import Struct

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
    # Where an imported card stood: `given` is its due day and its gap in days, and then perhaps
    # its `Memory`.
    PLACE = 10
    # The learner chose a card's due day, which is `given`.
    SET_DUE = 11
    # What a practice test came to, as JSON in `given`. It is logged under a name of its own.
    SCORE = 12
    # Cards went to another course: their new names by their old, as JSON in `given`. It too is
    # logged under a name of its own.
    MOVE = 13


class Context(IntEnum):
    """Where an answer was given. These numbers are stored."""

    REVIEW = 1
    RETRY = 2
    PRACTICE = 3
    LESSON = 4
    EXAM = 5
    # In another tool, and there too without any effect on the schedule.
    PREVIEW = 6


class Rating(IntEnum):
    """How well a card was remembered. These numbers are stored, and are its keys."""

    AGAIN = 1
    HARD = 2
    GOOD = 3
    EASY = 4

    @classmethod
    def of(cls, passed: bool | None, logged: int | None = None) -> "Rating":
        """That of an answer, from its `passed` and `rating`."""
        if logged in (cls.HARD, cls.EASY):
            return cls(logged)
        return cls.GOOD if passed else cls.AGAIN

    @property
    def passed(self) -> bool:
        return self is not Rating.AGAIN

    @property
    def logged(self) -> int | None:
        """What an event's `rating` holds: nothing where `passed` says it all."""
        return self.value if self in (Rating.HARD, Rating.EASY) else None


# The `target_sequence` of an answer that came with its card from another course.
COPIED = 0


class Event(Struct, frozen=True, order=True, gc=False):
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
    # An answer's variant. In a change to several cards at once, the sequence of its first event.
    seed: int | None = None
    given: str | None = None
    taken_ms: int | None = None
    target_device: int | None = None
    # An answer has no target, and keeps its `card_version` here, which every release syncs.
    target_sequence: int | None = None
    # How sure the learner was, in percent.
    confidence: int | None = None
    # The author's message, if the answer was a known mistake.
    mistake: str | None = None
    # For a pass that was rated Hard or Easy. Any other is Good, and a miss is Again.
    rating: int | None = None

    @property
    def card_version(self) -> int | None:
        """Of an answer: what the card was when it was given, if that was logged."""
        return self.target_sequence


EVENT_FIELDS = Event.__struct_fields__


def in_force(events: Sequence[Event]) -> Sequence[Event]:
    """The events that have not been undone, without the undos themselves."""
    undone = {(e.target_device, e.target_sequence) for e in events if e.target_device is not None}
    if not undone:
        return events
    return [e for e in events if e.kind != EventKind.UNDO and (e.device, e.sequence) not in undone]
