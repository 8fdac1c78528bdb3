from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.feature_selection import chi2, f_classif
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from fsrank.data.options import InputOptions
from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset
from fsrank.metamodels.metafeatures import landmark_classifiers as classifiers
from fsrank.metamodels.metafeatures import landmark_selectors as selectors
from fsrank.metamodels.metafeatures.landmarks import BALANCED, PLAIN, landmarks
from fsrank.metamodels.metafeatures.subsample import MOST_FEATURES, MOST_SAMPLES, draw_subsample
from fsrank.synthetic import planted


@pytest.fixture(scope="module")
def subsample():
    data = planted(45, 30, n_classes=3, imbalance=2)
    return draw_subsample(prepare(replace(data, X=data.X.round(1))), by_kind=False)


@pytest.fixture(scope="module")
def training(subsample):
    return np.arange(len(subsample.y)) % 4 != np.arange(2)[:, None]


def explained_share(X, y):
    f_ratio = f_classif(X.astype(float), y)[0] * 2 / (len(y) - 3)
    return f_ratio / (1 + f_ratio)


def test_the_selectors_equal_scikit_learn_in_each_fold(subsample, training):
    ranked = rankdata(subsample.X, "min", axis=0)
    for fold, rows in enumerate(training):
        X, y = subsample.X[rows], subsample.y[rows]
        for selector, expected in [
            (selectors.chi2, chi2(X, y)[0] / len(y)),
            (selectors.fisher, explained_share(X, y)),
            (selectors.ranks, explained_share(ranked[rows], y)),
        ]:
            assert selector(subsample, training)[fold] == pytest.approx(expected, abs=1e-4)


def test_relief_equals_a_plain_loop(subsample, training):
    rows, differences = training[0], {True: [], False: []}
    for sample in np.flatnonzero(rows):
        nearest = np.argsort(np.linalg.norm(subsample.X - subsample.X[sample], axis=1))[1:]
        for alike, found in differences.items():
            six = nearest[(subsample.y[nearest] == subsample.y[sample]) == alike][:6]
            found += [
                np.abs(subsample.X[sample] - subsample.X[other]) for other in six if rows[other]
            ]
    expected = np.mean(differences[False], axis=0) - np.mean(differences[True], axis=0)
    assert selectors.relief(subsample, training)[0] == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("size", [1, 7, 30])
@pytest.mark.parametrize("priors", [[1 / 3] * 3, [0.5, 0.3, 0.2]])
def test_the_classifiers_equal_scikit_learn_at_each_size(subsample, training, size, priors):
    rows, priors = training[0], np.array(priors)
    members, y = subsample.members[:, rows], subsample.y[rows]
    fold = classifiers.LandmarkFold(
        subsample.X[None, rows], subsample.X[None, ~rows], members, priors, np.array([size])
    )
    X = subsample.X[:, :size].astype(float)

    with_ones = np.hstack([np.ones((len(X), 1)), X])
    weights = (len(y) * priors / np.bincount(y))[y]
    ridge = Ridge(0.5, fit_intercept=False).fit(with_ones[rows], 2 * members.T - 1, weights)
    scores = classifiers.ridge(fold, 0.5)[0, ..., 0].T
    assert scores == pytest.approx(ridge.predict(with_ones[~rows]), abs=1e-3)

    expected = GaussianNB(priors=priors).fit(X[rows], y).predict_joint_log_proba(X[~rows])
    scores = classifiers.bayes(fold, 1e-9)[0, ..., 0].T - size * np.log(2 * np.pi) / 2
    assert scores == pytest.approx(expected, abs=1e-2)


@pytest.mark.parametrize("grid", [PLAIN, BALANCED], ids=lambda grid: grid.name)
def test_landmarks_tell_signal_from_noise(grid):
    def level(shift):
        problem = prepare(planted(80, 300, shift=shift))
        return np.mean(list(landmarks(draw_subsample(problem, False), grid).values()))

    assert level(3) > 0.97
    assert level(0) < 0.62


def test_no_fold_separates_a_subject():
    data = planted(30, 300, shift=0)
    thrice = np.repeat(np.arange(30), 3)
    X = data.X[thrice] + np.random.default_rng(0).normal(0, 0.01, (90, 300))
    unlinked = replace(data, X=X, obs=data.obs[thrice], options=InputOptions(subject="none"))
    linked = unlinked.with_role("subject", thrice.astype(str).astype(object))
    leaky, honest = (
        np.mean(list(landmarks(draw_subsample(prepare(each), False), BALANCED).values()))
        for each in (unlinked, linked)
    )
    assert leaky > 0.9
    assert honest < 0.7


def test_a_subsample_is_bounded_and_keeps_a_small_class_and_the_signal():
    problem = prepare(planted(1000, 2500, imbalance=120, shift=4))
    subsample = draw_subsample(problem, by_kind=False)
    assert subsample.X.shape[1] == MOST_FEATURES
    assert len(subsample.y) <= MOST_SAMPLES + 10
    assert np.bincount(subsample.y).min() == np.bincount(problem.y).min()
    assert landmarks(subsample, BALANCED)["balanced_fisher_bayes"] > 0.95


def test_splits_find_a_marker_that_outliers_hide_and_diverse_skips_a_copy():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    X, everyone = random.normal(size=(60, 4)), np.ones((1, 60), bool)
    X[:, :3] += np.outer(y, [1.5, 1.5, 1.2])
    X[:, 1] = X[:, 0] + random.normal(0, 0.01, 60)
    X[:, 3] = np.where(np.arange(60) == 0, 1000, y)
    subsample = draw_subsample(prepare(as_dataset(X, y, kind="log", subjects="none")), False)
    assert selectors.splits(subsample, everyone).argmax() == 3
    assert np.argsort(-selectors.fisher(subsample, everyone)[0]).tolist() == [0, 1, 2, 3]
    assert np.argsort(-selectors.diverse(subsample, everyone)[0])[:2].tolist() == [0, 2]


def test_the_classifiers_on_all_features_equal_scikit_learn(subsample):
    rows = np.zeros(len(subsample.y), bool)
    for label in range(3):  # with equal classes, no weights are needed
        rows[np.flatnonzero(subsample.y == label)[:8]] = True
    X, y = subsample.X - subsample.X.mean(axis=0), subsample.y[rows]
    X = np.c_[X / np.sqrt(X.var(axis=0).mean()), np.full(len(X), np.sqrt(20))]
    ridge, centroids, nearest = classifiers.on_all_features(subsample, ~rows).swapaxes(0, 1)
    expected = Ridge(20, fit_intercept=False).fit(X[rows], 2 * np.eye(3)[y] - 1).predict(X[~rows])
    assert ridge == pytest.approx(expected, abs=1e-3)
    expected = NearestCentroid().fit(X[rows, :-1], y).predict(X[~rows, :-1])
    assert np.array_equal(centroids.argmax(axis=1), expected)
    expected = KNeighborsClassifier(weights="distance").fit(X[rows], y).predict_proba(X[~rows])
    assert np.exp(nearest) - 1e-3 == pytest.approx(expected, abs=1e-3)
    values, members = X[None, :, :-1], subsample.members[:, rows]
    fold = classifiers.LandmarkFold(
        values[:, rows], values[:, ~rows], members, np.ones(3) / 3, np.array([4, 30])
    )
    assert pytest.approx(nearest, abs=1e-3) == classifiers.neighbours(fold)[0, ..., 1].T


def balanced_level(data):
    return np.mean(list(landmarks(draw_subsample(prepare(data), True), BALANCED).values()))


def test_landmarks_allow_for_batches():
    y = np.arange(100) % 2
    batches = np.where(np.arange(100) < 16, 1 - y, y)
    X = np.random.default_rng(0).normal(size=(100, 30)) + 2 * batches[:, None]
    ignored, allowed_for = (balanced_level(as_dataset(X, y, batches=b)) for b in ("none", batches))
    assert ignored > 0.75 > 0.65 > allowed_for


def test_landmarks_normalise_unless_told_not_to():
    random, y = np.random.default_rng(0), np.arange(40) % 2
    X = random.poisson(random.lognormal(7, 1, 300) * (1 + y[:, None])).astype(float)
    data = as_dataset(X * random.lognormal(0, 0.2, X.shape).round(1), y, kind="counts")
    assert balanced_level(replace(data, options=replace(data.options, normalise=False))) > 0.95
    assert balanced_level(data) < 0.7
