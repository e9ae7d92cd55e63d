import random

import numpy as np
from msgspec.structs import replace

from rung.scheduler import fitting
from rung.scheduler.events import Context, Event, EventKind
from rung.scheduler.memory import Fsrs
from rung.scheduler.recall_fitting import fit_model
from rung.scheduler.recall_model import recall_today, reviews_of
from rung.scheduler.replay import after_answer
from rung.scheduler.rules import rule_from
from rung.scheduler.schedule import Schedule

START = 740_000


def simulated(cards, chance):
    """A learner whose chance of a pass is `chance` of FSRS's estimate."""
    rng, rule, histories = random.Random(1), Fsrs(), []
    for card in range(cards):
        day, schedule, history = START + rng.randrange(200), Schedule(), []
        for _ in range(6):
            passed = rng.random() < chance(rule.recall(schedule, day) or 0.7)
            history.append(
                Event(card, day * 10**4 + card, 1, 1, EventKind.ANSWER, day, Context.REVIEW, passed)
            )
            schedule = after_answer(schedule, day, passed, rule)
            day += rng.randint(1, 20)
        histories.append(history)
    return histories


def test_the_model_is_used_only_where_it_beats_fsrs_on_later_reviews():
    forgetful = recall_today(simulated(400, lambda p: p**4), START + 330, fit_model)
    assert forgetful.uses_model and forgetful.comparison.model < forgetful.comparison.fsrs - 0.02
    assert not recall_today(simulated(80, lambda p: p), START + 330, fit_model).uses_model
    assert recall_today(simulated(20, lambda p: p**4), START + 330, fit_model).comparison is None


def test_no_feature_comes_from_the_future():
    histories, cutoff = simulated(50, lambda p: p), START + 120
    changed = [[replace(e, passed=e.passed ^ (e.day >= cutoff)) for e in h] for h in histories]
    known = sum(event.day <= cutoff for history in histories for event in history[1:])
    before, after = (reviews_of(h, Fsrs())[0].features for h in (histories, changed))
    assert np.array_equal(before[:known], after[:known]) and not np.array_equal(before, after)


def test_fsrs_is_fitted_only_with_enough_reviews():
    assert fitting.fitted_parameters(simulated(50, lambda p: p)) == ()
    parameters = fitting.fitted_parameters(simulated(400, lambda p: p**4))
    fitted = rule_from(" ".join(map(str, ["fsrs", *parameters])))
    gaps = [after_answer(Schedule(), START, True, rule).interval_days for rule in (fitted, Fsrs())]
    assert isinstance(fitted, Fsrs) and gaps[0] < gaps[1]
