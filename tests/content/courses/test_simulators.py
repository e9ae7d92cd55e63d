"""The regression course's data sets give the figures that its lessons were planned on."""

import runpy
from types import SimpleNamespace

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.special import expit
from sklearn.feature_selection import SelectFromModel, SequentialFeatureSelector
from sklearn.linear_model import (
    ElasticNet,
    Lasso,
    LassoCV,
    LinearRegression,
    LogisticRegression,
    Ridge,
    lasso_path,
)
from sklearn.metrics import log_loss, mean_absolute_error, roc_auc_score, root_mean_squared_error
from sklearn.model_selection import cross_val_score

from rung.content.parsing.course_files import BUNDLED_FOLDER

data = SimpleNamespace(**runpy.run_path(str(BUNDLED_FOLDER / "regression/lib/simulators.py")))
RMSE = "neg_root_mean_squared_error"


def agree(got, figures):
    """To within one unit in the last digit given."""
    wanted = [
        pytest.approx(float(text), abs=1.001 * 10 ** -len(text.partition(".")[2]))
        for text in figures.split()
    ]
    assert np.ravel(got).tolist() == wanted


def ols(x, y):
    return sm.OLS(y, sm.add_constant(x)).fit()


def test_flights():
    train, test = data.split(data.flights(), data.FLIGHTS_TRAIN)
    inputs = ["held", "fare", "weekend"]
    predicted = LinearRegression().fit(train[inputs], train.bookings).predict(test[inputs])
    baseline = test.held + (train.bookings - train.held).mean()
    agree([mean_absolute_error(test.bookings, p) for p in (baseline, predicted)], "7.52 6.94")
    others = (["weekend"], ["weekend", "held"], ["weekend", "demand"])
    slopes = [ols(train[["fare", *more]], train.bookings).params["fare"] for more in others]
    agree(slopes, "0.910 -0.007 -0.103")
    residuals = (test.bookings - predicted).to_numpy()[np.argsort(predicted)]
    agree([residuals[:250].std(), residuals[-250:].std()], "6.9 11.1")
    full, full_later = train.bookings >= 150, test.bookings >= 150
    chances = (
        LogisticRegression(C=1e6, max_iter=1000)
        .fit(train[inputs], full)
        .predict_proba(test[inputs])
    )
    agree([log_loss(full_later, p) for p in (chances, [full.mean()] * len(test))], "0.193 0.501")


def test_snapshots():
    rng = np.random.default_rng(11)
    frame, k = data.snapshots(rng).to_numpy(), data.SNAPSHOTS_TRAIN
    X, y = data.standardise(frame[:, :3], by=frame[:k, :3]), frame[:, 3]
    design, full, weights = sm.add_constant(X[:k, [0, 2]]), y[:k] >= 150, np.zeros(3)
    for _ in range(20_000):
        weights -= 0.5 * design.T @ (expit(design @ weights) - full) / k
    agree([log_loss(full, expit(design @ weights)), *weights], "0.2136 -3.69 4.14 0.36")
    models = LinearRegression(), Ridge(50), Lasso(3)
    agree(
        [mean_absolute_error(y[k:], m.fit(X[:k], y[:k]).predict(X[k:])) for m in models],
        "6.90 7.05 7.63",
    )
    fits = [
        np.array([m.fit(X[rows], y[rows]).coef_ for rows in data.resamples(rng, k, 100)])
        for m in models
    ]
    agree([fit[:, 0].std() for fit in fits], "5.2 0.3 3.8")
    agree((fits[2][:, :2] == 0).sum(axis=0), "0 26")


def test_kink_and_panels():
    x, y = data.kink()
    line, hinged = ols(x, y), ols(np.column_stack([x, np.maximum(x - 30, 0)]), y)
    agree(
        [*line.params, line.bse[1], line.rsquared, hinged.rsquared],
        "14.3557 1.0932 0.044 0.758 0.890",
    )
    agree(sm.stats.durbin_watson(line.resid), "0.904")
    fits = {name: ols(x, y) for name, (x, y) in data.panels().items()}
    agree([fits[name].rsquared for name in ("healthy", "bend")], "0.939 0.919")
    fanned = fits["funnel"].resid[np.argsort(fits["funnel"].fittedvalues)]
    agree([fanned[:20].std(), fanned[-20:].std()], "0.75 4.56")
    influence = fits["remote"].get_influence()
    agree([fits[name].params[1] for name in ("healthy", "remote")], "1.456 1.183")
    agree([influence.hat_matrix_diag[-1], influence.cooks_distance[0][-1]], "0.155 5.72")


def test_twins():
    rng, k = np.random.default_rng(3), data.TWINS_TRAIN
    X, y = data.twins(rng)
    draws = data.resamples(rng, k, 80)
    for model, figures in (
        (LinearRegression(), "1.34 0.095 0.785"),
        (Ridge(30), "0.05 0.090 0.807"),
    ):
        fits = np.array([model.fit(X[rows], y[rows]).coef_ for rows in draws])
        error = mean_absolute_error(y[k:], model.fit(X[:k], y[:k]).predict(X[k:]))
        agree([fits[:, 0].std(), fits.sum(axis=1).std(), error], figures)


def test_diamond_and_paths():
    X, y = data.diamond()
    agree([m.fit(X, y).coef_ for m in (LinearRegression(), Ridge(55))], "2.204 0.486 1.259 0.619")
    assert [Lasso(a, tol=1e-10).fit(X, y).coef_[1] == 0 for a in (0.772, 0.774)] == [False, True]
    X, y = data.paths()
    _, path, _ = lasso_path(X, y - y.mean(), alphas=np.geomspace(4, 1e-3, 400))
    assert (np.argsort((path != 0).argmax(axis=1)) + 1).tolist() == [1, 3, 4, 5, 6, 2]
    chosen = LassoCV().fit(X, y)
    agree(chosen.alpha_, "0.087")
    assert (np.flatnonzero(chosen.coef_ == 0) + 1).tolist() == [2, 6]


def forward_five(X, y):
    selector = SequentialFeatureSelector(LinearRegression(), n_features_to_select=5, scoring=RMSE)
    return selector.fit(X, y).get_support()


def test_noise():
    X, y, X_test, y_test = data.noise()
    kept = forward_five(X, y)
    scores = [
        -cross_val_score(LinearRegression(), x, y, scoring=RMSE).mean() for x in (X[:, kept], 0 * X)
    ]
    guesses = LinearRegression().fit(X[:, kept], y).predict(X_test[:, kept]), 0 * y_test + y.mean()
    agree(scores + [root_mean_squared_error(y_test, g) for g in guesses], "0.896 0.965 1.079 0.994")


def test_rentals():
    frame, k = data.rentals(), data.RENTALS_TRAIN
    assert frame[["rating", "reply"]].isna().sum().tolist() == [1299, 940]
    y = frame.pop("nights")
    filled = frame.fillna(frame[:k].median())
    X = data.standardise(filled, by=filled[:k])

    def error(model, columns=X.columns):
        return root_mean_squared_error(
            y[k:], model.fit(X[columns][:k], y[:k]).predict(X[columns][k:])
        )

    line, p_values = LinearRegression(), ols(X[:k], y[:k]).pvalues
    mean_only = root_mean_squared_error(y[k:], 0 * y[k:] + y[:k].mean())
    agree([error(line), mean_only, line.score(X[k:], y[k:])], "5.465 5.662 0.068")
    agree(p_values[["id", "reply"]], "0.42 0.66")
    assert p_values.drop(["id", "reply"]).max() < 0.01
    penalised = Ridge(100), Lasso(0.01), ElasticNet(0.01, l1_ratio=0.9)
    agree([error(model) for model in penalised], "5.466 5.465 5.465")
    assert all(model.coef_.all() for model in penalised)
    forward = X.columns[forward_five(X[:k], y[:k])]
    by_lasso = X.columns[
        SelectFromModel(Lasso(0.01), threshold="median").fit(X[:k], y[:k]).get_support()
    ]
    assert list(forward) == ["guests", "rating", "km", "whole", "top"]
    assert set(forward) ^ set(by_lasso) == {"whole", "laundry"}
    agree([error(line, forward), error(line, by_lasso)], "5.479 5.482")


def test_churn():
    frame, k = data.churn(), data.CHURN_TRAIN
    y = frame.pop("left")
    X = data.standardise(frame, by=frame[:k])
    model = LogisticRegression().fit(X[:k], y[:k])
    chances, left = model.predict_proba(X[k:])[:, 1], y[k:]
    assert (left.sum(), (chances > 0.1).sum(), left[chances > 0.1].sum()) == (94, 208, 34)
    agree(
        [model.score(X[k:], left), roc_auc_score(left, chances), chances.max()], "0.961 0.767 0.27"
    )
    agree(np.exp(model.coef_), "1.81 0.69 0.83 0.46")
    straight = LinearRegression().fit(X[:k], y[:k]).predict(X[k:])
    agree([straight.min(), straight.max()], "-0.092 0.126")
