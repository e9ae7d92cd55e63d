"""How the learner is doing, as plain data."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from rung.app.collection.collection import Collection, decode_card
from rung.content.model.marks import unmarked
from rung.db import reading, replay, statistics
from rung.scheduler.days import Day
from rung.scheduler.holidays import days_off

if TYPE_CHECKING:
    from rung.scheduler.recall_model import Recall

# An estimate of a mean needs no more, and replaying FSRS is the slow part.
_CARDS_SAMPLED = 3000


class Rate(NamedTuple):
    name: str
    reviews: int
    passes: int

    @property
    def rate(self) -> float:
        return self.passes / self.reviews


class Statistics(NamedTuple):
    today: Day
    answers_by_day: dict[Day, int]
    minutes: int
    streak: int
    # Cards due on each of the next 30 days; the first includes those overdue.
    load: list[int]
    # By gap in days; 0 is for cards that are not scheduled.
    cards_per_rung: dict[int, int]
    by_rung: list[Rate]
    by_lesson: list[Rate]
    by_tag: list[Rate]
    weakest: list[dict[str, Any]]
    mistakes: list[dict[str, Any]]
    calibration: list[Rate]


def gather(collection: Collection) -> Statistics:
    today = collection.today
    rows = partial(statistics.rows, collection.sqlite, today=today)
    days, load, groups = rows("days"), dict(rows("load")), rows("groups")
    answers = {day: count for day, count, _ in days}
    per_rung: Counter[int] = Counter()
    for _, gap, count in reading.cards_per_rung(collection.sqlite):
        per_rung[rung_of(gap or 0)] += count
    return Statistics(
        today=today,
        answers_by_day=answers,
        minutes=round(sum(ms for *_, ms in days) / 60_000),
        streak=_streak(set(answers), days_off(reading.holidays(collection.sqlite)), today),
        load=[load.get(day, 0) for day in range(30)],
        cards_per_rung=dict(sorted(per_rung.items())),
        by_rung=_rates(
            (str(rung_of(gap)), reviews, passes) for gap, reviews, passes in rows("gaps")
        ),
        by_lesson=sorted(_rates((g[0], *g[2:]) for g in groups if g[0]), key=lambda r: r.rate),
        by_tag=sorted(
            _rates((t, *g[2:]) for g in groups for t in g[1].split()), key=lambda r: r.rate
        ),
        weakest=[
            {
                "id": name,
                "prompt": unmarked(decode_card(body).prompt),
                "passes": passes,
                "misses": misses,
            }
            for name, body, passes, misses in rows("weakest")
        ],
        mistakes=[{"id": name, "message": text, "times": n} for name, text, n in rows("mistakes")],
        calibration=_rates((str(percent), n, right) for percent, n, right in rows("confidence")),
    )


def rung_of(gap_days: int) -> int:
    """FSRS and other ladders give any gap, which is counted under the next rung down."""
    return max(rung for rung in (0, 1, 3, 7, 14, 30, 90, 365) if rung <= gap_days)


def recall_estimator(collection: Collection) -> Callable[[], "Recall | None"]:
    """Reads the log now. The slow rest, scikit-learn included, can run in any thread."""
    cards = [card for (card,) in statistics.rows(collection.sqlite, "scheduled", collection.today)]
    sample = cards[:: -(-len(cards) // _CARDS_SAMPLED) or 1]
    histories, today = list(replay.histories_of(collection.sqlite, sample)), collection.today

    def estimate() -> "Recall | None":
        if not histories:
            return None
        from rung.scheduler.recall_model import recall_today

        return recall_today(histories, today)

    return estimate


def _rates(rows: Iterable[tuple[Any, ...]]) -> list[Rate]:
    totals: dict[str, Rate] = {}
    for name, reviews, passes in rows:
        _, earlier, passed = totals.get(name, (name, 0, 0))
        totals[name] = Rate(name, earlier + reviews, passed + passes)
    return list(totals.values())


def _streak(studied: set[Day], paused: set[Day], today: Day) -> int:
    """Neither a holiday nor today, which is not over, breaks it."""
    day, streak = today, 0
    while day in studied or day in paused or day == today:
        streak += day in studied
        day -= 1
    return streak
