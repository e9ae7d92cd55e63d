"""FSRS 6 as a rule.

Its published formulas are written out here, since a replay applies them to every answer and the
fsrs library takes ten times as long: 8 s more for a million answers. The library gives the default
parameters and their bounds, and a test holds the two to the same results.
"""

from math import e

import fsrs
from fsrs.scheduler import DEFAULT_PARAMETERS
from msgspec.structs import replace

from rung.scheduler.days import Day
from rung.scheduler.events import Rating
from rung.scheduler.fsrs_choice import RETENTION
from rung.scheduler.schedule import Memory, Move, Schedule

_AGAIN, _HARD, _GOOD, _EASY = map(int, Rating)
_LEAST_STABILITY = 0.001
_EASIEST, _MIDDLING, _HARDEST = 1.0, 5.0, 10.0
_LONGEST_GAP_DAYS = 36_500
# Stability is the number of days in which the chance of a pass falls to this.
_RECALL_AT_STABILITY = 0.9


class Fsrs:
    """The rule that sets each gap from a model of how fast the card is forgotten.

    It has no learning steps, since a sitting has its own retries, and adds no randomness.
    """

    first_gap_days = 1
    measures_time = True
    ratings = tuple(Rating)

    def __init__(self, parameters: tuple[float, ...] = (), retention: float = RETENTION) -> None:
        """With no parameters, the library's defaults. It raises ValueError for unusable ones."""
        # `w` is what FSRS's description calls them.
        self._w = w = tuple(fsrs.Scheduler(parameters or DEFAULT_PARAMETERS).parameters)
        self._decay = -w[20]
        self._factor = _RECALL_AT_STABILITY ** (1 / self._decay) - 1
        self._stretch = retention ** (1 / self._decay) - 1
        self._growth = e ** w[8]
        self._pull_to_easy = w[7] * self._first_difficulty(_EASY)

    def moved(self, schedule: Schedule, day: Day, passed: bool, rating: int | None) -> Move:
        w, stability, difficulty = self._w, schedule.stability, schedule.difficulty
        if rating != _HARD and rating != _EASY:
            rating = _GOOD if passed else _AGAIN
        if schedule.memory_day is None or stability is None or difficulty is None:
            stability, difficulty = w[rating - 1], self._first_difficulty(rating)
        else:
            stability = self._stability(stability, difficulty, day - schedule.memory_day, rating)
            difficulty += (_HARDEST - difficulty) * (w[6] * (_GOOD - rating)) / 9
            difficulty = self._pull_to_easy + (1 - w[7]) * difficulty
        # Each comparison nearly always saves the calls.
        if stability < _LEAST_STABILITY:
            stability = _LEAST_STABILITY
        if not _EASIEST <= difficulty <= _HARDEST:
            difficulty = _within_bounds(difficulty)
        gap = round(stability / self._factor * self._stretch) or 1
        if gap > _LONGEST_GAP_DAYS:
            gap = _LONGEST_GAP_DAYS
        return gap, day + gap, stability, difficulty, day

    def entered(
        self, schedule: Schedule, due_day: Day, gap_days: int, memory: Memory | None
    ) -> Schedule:
        if memory:
            stability = max(_LEAST_STABILITY, memory.stability)
            memory = Memory(stability, _within_bounds(memory.difficulty), memory.day)
        elif schedule.memory_day is None:
            # With no history, a gap is the best guess at stability.
            memory = Memory(float(gap_days), _MIDDLING, max(1, due_day - gap_days))
        else:
            return replace(schedule, interval_days=gap_days, due_day=due_day)
        return replace(
            schedule,
            interval_days=gap_days,
            due_day=due_day,
            stability=memory.stability,
            difficulty=memory.difficulty,
            memory_day=memory.day,
        )

    def recall(self, schedule: Schedule, day: Day) -> float:
        """The chance of a pass on that day."""
        if schedule.memory_day is None or schedule.stability is None:
            return 0.0
        days = max(0, day - schedule.memory_day)
        return float((1 + self._factor * days / schedule.stability) ** self._decay)

    def difficulty_for(self, gap_days: int, ease: float) -> float:
        """The difficulty at which a pass on the due day would multiply this gap by `ease`."""
        w = self._w
        gain = self._growth * gap_days ** -w[9] * (e ** ((1 - _RECALL_AT_STABILITY) * w[10]) - 1)
        return _within_bounds(11 - (ease - 1) / gain)

    def _first_difficulty(self, rating: int) -> float:
        difficulty: float = self._w[4] - e ** (self._w[5] * (rating - 1)) + 1
        return difficulty

    def _stability(self, before: float, difficulty: float, days: int, rating: int) -> float:
        """After an answer that comes so many days after the last."""
        w = self._w
        gain: float
        if days < 1:
            gain = e ** (w[17] * (rating - _GOOD + w[18])) * before ** -w[19]
            return before * (gain if rating == _AGAIN else max(gain, 1.0))
        forgotten = 1 - (1 + self._factor * days / before) ** self._decay
        if rating == _AGAIN:
            left = w[11] * difficulty ** -w[12] * ((before + 1) ** w[13] - 1)
            return float(min(left * e ** (forgotten * w[14]), before / e ** (w[17] * w[18])))
        gain = self._growth * (11 - difficulty) * before ** -w[9] * (e ** (forgotten * w[10]) - 1)
        if rating != _GOOD:
            gain *= w[15] if rating == _HARD else w[16]
        return float(before * (1 + gain))


def _within_bounds(difficulty: float) -> float:
    return min(max(difficulty, _EASIEST), _HARDEST)
