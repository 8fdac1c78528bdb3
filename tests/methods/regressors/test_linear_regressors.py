import tracemalloc

import numpy as np
import pytest
from outcome_samples import (
    BATCH,
    EVENT,
    SUBJECT,
    TIME,
    X_R,
    drawn,
    loss_of,
    numeric_training,
    plain_gradient,
)
from scipy import stats
from sklearn.linear_model import ElasticNet, Ridge

from fsrank.methods.regressors.coefficients import coefficients
from fsrank.methods.regressors.elastic_net import elastic_net, entry_order, net_path
from fsrank.methods.regressors.losses import cox, least_squares, score_statistics, slopes_at
from fsrank.methods.regressors.ridge import ridge, ridge_path
from fsrank.methods.selectors.score_test import rank_score_test, score_test

both_outcomes = pytest.mark.parametrize("kind", ["continuous", "survival"])
IN_R = cox(TIME, EVENT, BATCH)


def test_cox_regression_matches_r():
    alone, by_subject = (coefficients(X_R, IN_R, groups) for groups in (np.arange(60), SUBJECT))
    assert alone.estimates == pytest.approx([1.07698829, 0.25081237, -0.35839015], abs=1e-6)
    assert alone.errors == pytest.approx([0.29688908, 0.22836989, 0.13053552], abs=1e-6)
    assert by_subject.errors == pytest.approx([0.27393962, 0.20375121, 0.11350585], abs=1e-6)
    losses = [slopes_at(IN_R)[0], slopes_at(IN_R, X_R @ alone.estimates)[0]]
    assert losses == pytest.approx([112.1680, 103.1131], abs=1e-4)


def test_cox_score_test_and_ridge_match_r():
    scores, information = score_statistics(IN_R, slopes_at(IN_R)[1], X_R)
    assert scores**2 / information == pytest.approx([10.2694467, 0.2185984, 3.0246551])
    weights = ridge_path(X_R, IN_R, np.array([3]), np.array([10.0]))[0]
    assert weights == pytest.approx([0.57504258, 0.13439122, -0.24769782], abs=1e-3)


def test_a_slope_matches_scipy():
    X, y, batches = drawn("continuous")
    ours = coefficients(X[:, :1], least_squares(y, batches), np.arange(80))
    theirs = stats.linregress(X[:, 0], y)
    assert np.ravel(ours) == pytest.approx([theirs.slope, theirs.stderr])


def test_a_hazard_ratio_without_a_bound_has_no_finite_error():
    X = np.column_stack([TIME < 4, np.ones(60), X_R[:, 0]])
    errors = coefficients(X, IN_R, np.arange(60)).errors
    assert np.isinf(errors).tolist() == [True, True, False]


def test_the_score_test_of_a_number_is_its_squared_correlation():
    X, y, batches = drawn("continuous")
    training = numeric_training(X, y, batches)
    for select, values in ((score_test, X), (rank_score_test, stats.rankdata(X, axis=0))):
        plain = 80 * np.corrcoef(y, values.T)[0, 1:] ** 2
        assert select(training, 1) == pytest.approx(plain, abs=1e-4)


@both_outcomes
def test_a_feature_that_only_tells_the_batch_gets_nothing(kind):
    X, y, batches = drawn(kind, n_batches=3)
    X[:, 5] = 0.37 * batches
    training, size = numeric_training(X, y, batches), np.array([30])
    assert score_test(training, 1)[5] == 0
    assert entry_order(training, 30)[5] < 1e-3
    for learner in (ridge, elastic_net):
        weights = np.abs(learner(training, size).weights[0, 0])
        assert weights[5] < 0.01 * weights[0]


@pytest.mark.parametrize("sizes", [[3, 10, 200], [200]])
def test_ridge_matches_scikit_learn(sizes):
    X, y, batches = drawn("continuous", 60, 200)
    ours = ridge(numeric_training(X[:40], y[:40], batches[:40]), np.array(sizes), spread=2)
    for size, predicted in zip(sizes, ours.scores(X[40:])[..., 0], strict=True):
        theirs = Ridge(X[:40, :size].var(axis=0).sum() / 2).fit(X[:40, :size], y[:40])
        assert predicted == pytest.approx(theirs.predict(X[40:, :size]), abs=0.02)


@both_outcomes
@pytest.mark.parametrize(("n_features", "spread"), [(10, 1000), (300, 0.3), (300, 30)])
def test_ridge_reaches_the_minimum(kind, n_features, spread):
    X, y, batches = drawn(kind, 80, n_features, effect=3, n_batches=3)
    training = numeric_training(X, y, batches)
    weights = ridge(training, np.array([n_features]), spread).weights[0, 0] / training.loss.unit
    at_zero, gradient = (X.T @ plain_gradient(y, batches, X @ w) for w in (0 * weights, weights))
    gradient += X.var(axis=0).sum() / spread * weights
    assert np.linalg.norm(gradient) < 2e-3 * np.linalg.norm(at_zero)


def test_the_elastic_net_matches_scikit_learn():
    X, y, batches = drawn("continuous", 60, 200)
    loss = least_squares(y, batches)
    for point in net_path(X, loss, np.array([0.8, 0.3, 0.05]), tolerance=1e-6):
        theirs = ElasticNet(2 * point.penalty / 60, l1_ratio=0.5, tol=1e-10).fit(X, loss.targets)
        assert point.weights == pytest.approx(theirs.coef_, abs=1e-4)


@both_outcomes
def test_the_elastic_net_reaches_each_minimum(kind):
    X, y, batches = drawn(kind, 80, 200, effect=2, n_batches=3)
    for penalty, weights, *_ in net_path(X, loss_of(y, batches), tolerance=1e-4):
        pulls = -X.T @ plain_gradient(y, batches, X @ weights) / penalty - weights
        assert pulls[weights != 0] == pytest.approx(np.sign(weights[weights != 0]), abs=0.01)
        assert np.abs(pulls).max() < 1.01
    assert np.count_nonzero(weights) > 32


@both_outcomes
def test_the_elastic_net_finds_the_few_features_that_matter(kind):
    training = numeric_training(*drawn(kind, 200, 500))
    assert set(np.argsort(-entry_order(training, 3))[:3]) == {0, 1, 2}
    weights = elastic_net(training, np.array([2, 500])).weights[:, 0]
    assert np.sign(weights[:, :3]).tolist() == [[1, -1, 0], [1, -1, 1]]
    assert np.count_nonzero(weights[1]) < 40


@both_outcomes
def test_memory_grows_only_with_the_values(kind):
    training, size = numeric_training(*drawn(kind, 20, 30_000)), np.array([30_000])
    for is_measured in (False, True):  # the first round may compile
        if is_measured:
            tracemalloc.start()
        ridge(training.with_values(training.X), size), elastic_net(training, size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * training.X.nbytes


@pytest.mark.parametrize("learner", [ridge, elastic_net])
@pytest.mark.parametrize("lacking", ["events", "values"])
def test_with_nothing_to_learn_every_risk_is_zero(learner, lacking):
    X, y, batches = drawn("survival", 20, 50)
    y["event"] &= lacking != "events"
    training = numeric_training(X * (lacking != "values"), y, batches)
    assert not learner(training, np.array([50])).scores(X).any()
