import numpy as np
import pytest
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from rung.app.exams.analysis import analyse
from rung.app.exams.papers import Dealt, Seat
from rung.app.exams.roster import Student
from rung.app.questions.score import Score


def test_item_analysis_against_scipy_and_statsmodels():
    rng = np.random.default_rng(0)
    shares = (rng.normal(size=(60, 1)) + rng.normal(size=(60, 4)) > 0).astype(float)
    points = [1, 2, 3, 4]
    seat = Seat(Student("s"), "", [Dealt(f"q{n}", 0, p, "") for n, p in enumerate(points)])
    marked = [(seat, [Score(s, choices=[f"{s:g}"]) for s in row.tolist()]) for row in shares]
    analysis = analyse([*marked, (seat, None), (seat, [Score(None)] * 4)])
    earned = shares * points
    covariance = np.cov(earned.T)
    assert analysis.students == 60
    assert analysis.alpha == pytest.approx(4 / 3 * (1 - np.trace(covariance) / covariance.sum()))
    for n, card in enumerate(analysis.cards):
        right = int(shares[:, n].sum())
        fit = stats.pearsonr(shares[:, n], earned.sum(axis=1) - earned[:, n])
        assert card.difficulty == pytest.approx(
            (right / 60, *proportion_confint(right, 60, method="wilson"))
        )
        assert card.discrimination == pytest.approx((fit.statistic, *fit.confidence_interval()))
        assert dict(card.choices) == {"1": right, "0": 60 - right}
