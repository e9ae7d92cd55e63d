"""Making sense of a log that was written while a clock was wrong.

A log cannot show whether the clock was ahead earlier or is behind now. So no answer is ever
discarded, and nothing here depends on the day on which the log is replayed.
"""

from collections.abc import Sequence
from datetime import date
from itertools import pairwise

from rung.scheduler.days import Day
from rung.scheduler.events import Event

# Time zones span 26 hours, so a traveller's date can go back this far with every clock right.
GRACE_DAYS = 2
_HOUR_MS = 60 * 60 * 1000
_DAY_MS = 24 * _HOUR_MS
_EPOCH_DAY = date(1970, 1, 1).toordinal()


def is_in_future(day: Day | None, today: Day) -> bool:
    """Whether a day is later than today by more than travel could explain."""
    return day is not None and day > today + GRACE_DAYS


def next_time_ms(now_ms: int, history: Sequence[Event]) -> int:
    """The time to give a card's next event: always after its last, whatever the clock says."""
    if not history or now_ms > history[-1].time_ms:
        return now_ms
    just_after = history[-1].time_ms + 1
    for event in reversed(history):
        if event.time_ms > now_ms + _DAY_MS and _has_its_own_time(event):
            # Until that time comes, every device queues its events behind this one. A millisecond
            # for each hour on the clock keeps them in their true order when they are merged.
            return max(just_after, event.time_ms + now_ms // _HOUR_MS)
    return just_after


def days_elapsed(days: Sequence[Day]) -> list[int]:
    """For each of a card's answers, the days that really passed since the one before.

    A clock that is put right has jumped twice, once each way. So a jump back is taken off the
    shortest gap that is long enough to be its other half.
    """
    if not days:
        return []
    gaps = [0, *(later - earlier for earlier, later in pairwise(days))]
    for jump_back in [-gap for gap in gaps if gap < -GRACE_DAYS]:
        if long_enough := [gap for gap in gaps if gap >= jump_back]:
            gaps[gaps.index(min(long_enough))] -= jump_back
    return [max(0, gap) for gap in gaps]


def _has_its_own_time(event: Event) -> bool:
    """False for an event whose time was moved on to follow another."""
    return not is_in_future(_EPOCH_DAY + event.time_ms // _DAY_MS, event.day)
