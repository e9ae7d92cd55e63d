"""The ladder, which is the default rule: a pass climbs to the next gap, and a miss starts again."""

from bisect import bisect_right
from functools import lru_cache
from typing import NamedTuple

from msgspec.structs import replace

from rung.scheduler.days import Day
from rung.scheduler.events import Rating
from rung.scheduler.schedule import Memory, Move, Schedule

GAPS_DAYS = (1, 3, 7, 14, 30)


class Ladder(NamedTuple):
    """A rule with a fixed list of gaps."""

    gaps_days: tuple[int, ...] = GAPS_DAYS

    @property
    def first_gap_days(self) -> int:
        return self.gaps_days[0]

    @property
    def measures_time(self) -> bool:
        return False

    @property
    def ratings(self) -> tuple[Rating, ...]:
        return Rating.AGAIN, Rating.GOOD

    def moved(self, schedule: Schedule, day: Day, passed: bool, rating: int | None) -> Move:
        gaps, gap, due_day = self.gaps_days, schedule.interval_days, schedule.due_day
        if gap is None or due_day is None or not passed:
            gap = gaps[0]
        elif day < due_day:
            # A pass before the card is due changes nothing.
            return gap, due_day, None, None, None
        else:
            # The next longer gap, or else the last.
            gap = gaps[bisect_right(gaps, gap, 0, len(gaps) - 1)]
        return gap, day + gap, None, None, None

    def entered(
        self, schedule: Schedule, due_day: Day, gap_days: int, memory: Memory | None
    ) -> Schedule:
        return replace(schedule, interval_days=_nearest(self.gaps_days, gap_days), due_day=due_day)


LADDER = Ladder()


@lru_cache(maxsize=1024)
def _nearest(gaps_days: tuple[int, ...], gap_days: int) -> int:
    return min(gaps_days, key=lambda gap: abs(gap - gap_days))
