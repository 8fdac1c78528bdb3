from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import rankdata
from sklearn.feature_selection import chi2, f_classif
from sklearn.linear_model import Ridge
from sklearn.naive_bayes import GaussianNB

from fsrank.data.options import InputOptions
from fsrank.data.problem import prepare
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
