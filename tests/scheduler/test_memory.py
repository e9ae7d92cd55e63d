"""Rung's FSRS against the fsrs library, which earlier releases called for every answer."""

import random
from datetime import UTC, datetime

import fsrs
import pytest
from fsrs.scheduler import LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS

from rung.scheduler.events import Rating
from rung.scheduler.fsrs_choice import FsrsChoice
from rung.scheduler.ladder import LADDER
from rung.scheduler.memory import Fsrs
from rung.scheduler.replay import after_answer
from rung.scheduler.rules import rule_from
from rung.scheduler.schedule import Schedule


@pytest.mark.parametrize("seed", range(12))
def test_every_figure_is_exactly_the_librarys(seed):
    rng = random.Random(seed)
    parameters = tuple(map(rng.uniform, LOWER_BOUNDS_PARAMETERS, UPPER_BOUNDS_PARAMETERS))
    if seed % 2:
        parameters = fsrs.Scheduler().parameters
    retention = rng.choice([0.7, 0.85, 0.9, 0.99])
    library = fsrs.Scheduler(parameters, retention, (), (), enable_fuzzing=False)
    rule = Fsrs(parameters, retention)
    for _ in range(30):
        card, schedule, day = fsrs.Card(1), Schedule(), 740_000
        for rating in rng.choices(list(Rating), [2, 2, 5, 1], k=15):
            midnight = datetime.fromordinal(day).replace(tzinfo=UTC)
            assert rule.recall(schedule, day) == library.get_card_retrievability(card, midnight)
            card, _ = library.review_card(card, fsrs.Rating(rating), midnight)
            schedule = after_answer(schedule, day, rating.passed, rule, rating=rating.logged)
            assert (schedule.stability, schedule.difficulty) == (card.stability, card.difficulty)
            assert schedule.due_day == card.due.toordinal()
            day += rng.choice([-1, 0, 1, schedule.interval_days, rng.randint(1, 400)])


def test_a_choice_reads_back_and_an_unreadable_one_gives_the_ladder():
    for choice in (
        FsrsChoice(),
        FsrsChoice(85),
        FsrsChoice(70, (85.0, 0.5)),
        FsrsChoice(90, (1.0,)),
    ):
        assert FsrsChoice.of(str(choice)) == choice
    assert {rule_from(text) for text in ("fsrs 5%", "fsrs 1 2", "fsrs x", "fsrs7")} == {LADDER}
