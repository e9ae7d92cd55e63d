"""Holidays: days on which nothing is asked, and which do not break a streak."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import NamedTuple

from rung.scheduler.clock import is_in_future
from rung.scheduler.days import Day

LONGEST_DAYS = 3650


class Holiday(NamedTuple):
    """A run of days off. It replaces what was left of the last, so an empty one ends that."""

    start: Day
    back: Day


def day_back(holidays: Sequence[Holiday], today: Day) -> Day | None:
    """When the present holiday ends, if there is one. They come in the order they were chosen."""
    for start, back in reversed(holidays):
        if not is_in_future(start, today):
            return back if max(start, today) < back else None
    return None


def days_off(holidays: Sequence[Holiday]) -> set[Day]:
    """Every day that was spent on holiday."""
    days: set[Day] = set()
    for (start, back), following in zip_longest(holidays, holidays[1:]):
        # A choice made with the clock set back must not wipe out a holiday that was taken.
        if following and not is_in_future(start, following.start):
            back = min(back, following.start)
        days.update(range(start, back))
    return days
