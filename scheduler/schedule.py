"""Where a card stands, and what a rule must do to move it on."""

from typing import NamedTuple, Protocol

from msgspec import Struct
from msgspec.structs import replace

from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day
from rung.scheduler.events import Rating

MISSES_TO_FLAG = 8


class Memory(NamedTuple):
    """What FSRS knows of a card, and the day of the answer that it dates from."""

    stability: float
    difficulty: float
    day: Day


class Schedule(Struct, frozen=True, gc=False):
    """When a card is due, and what its answers add up to. The default is a new card."""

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
            return replace(self, due_day=min(self.due_day, today))
        return self


NEW = Schedule()
# What a rule makes of an answer: the gap and due day, then stability, difficulty and their day.
# A plain tuple, since a replay makes one for every answer.
Move = tuple[int, Day, float | None, float | None, Day | None]


class Rule(Protocol):
    """A way to choose a card's next gap: the ladder, or FSRS."""

    @property
    def first_gap_days(self) -> int:
        """The gap for a card whose lesson has just been completed."""

    @property
    def measures_time(self) -> bool:
        """Whether a pass counts for more the longer it has been since `memory_day`."""

    @property
    def ratings(self) -> tuple[Rating, ...]:
        """Those that it tells apart, which are offered to a learner who grades themselves."""

    def moved(self, schedule: Schedule, day: Day, passed: bool, rating: int | None) -> Move:
        """What an answer on that day leads to. `passed` and `rating` are as in an event."""

    def entered(
        self, schedule: Schedule, due_day: Day, gap_days: int, memory: Memory | None
    ) -> Schedule:
        """The schedule of a card from another tool, which keeps its due day."""
