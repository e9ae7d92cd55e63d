"""FSRS as a rule, through the fsrs library."""

from datetime import UTC, datetime

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS

from rung.scheduler.days import Day
from rung.scheduler.schedule import Move, Schedule


class Fsrs:
    """The rule that sets each gap from a model of how fast the card is forgotten."""

    first_gap_days = 1
    measures_time = True

    def __init__(self, parameters: tuple[float, ...] = ()) -> None:
        """With no parameters, the library's defaults."""
        # Rung has its own retries within a sitting, and a replay must always give the same result.
        self._scheduler = fsrs.Scheduler(
            parameters or DEFAULT_PARAMETERS,
            learning_steps=(),
            relearning_steps=(),
            enable_fuzzing=False,
        )

    def moved(self, schedule: Schedule, day: Day, passed: bool) -> Move:
        rating = fsrs.Rating.Good if passed else fsrs.Rating.Again
        card, _ = self._scheduler.review_card(_card(schedule), rating, _midnight(day))
        gap = max(1, (card.due - _midnight(day)).days)
        return gap, day + gap, card.stability, card.difficulty, day

    def entered(self, schedule: Schedule, due_day: Day, gap_days: int) -> Schedule:
        if schedule.memory_day is None:
            # With no history, a gap is the best guess at stability, and the difficulty is middling.
            last_day = max(1, due_day - gap_days)
            schedule = schedule._replace(
                stability=float(gap_days), difficulty=5.0, memory_day=last_day
            )
        return schedule._replace(interval_days=gap_days, due_day=due_day)

    def recall(self, schedule: Schedule, day: Day) -> float:
        """The chance of a pass on that day."""
        return float(self._scheduler.get_card_retrievability(_card(schedule), _midnight(day)))


def _card(schedule: Schedule) -> fsrs.Card:
    if schedule.memory_day is None:
        return fsrs.Card(card_id=0, due=_midnight(1))
    last = _midnight(schedule.memory_day)
    return fsrs.Card(
        card_id=0,
        state=fsrs.State.Review,
        stability=schedule.stability,
        difficulty=schedule.difficulty,
        due=last,
        last_review=last,
    )


def _midnight(day: Day) -> datetime:
    """The library counts whole 24-hour spans, so it is given study days rather than times."""
    return datetime.fromordinal(day).replace(tzinfo=UTC)
