import numpy as np
import pytest
from samples import labelled, training_of
from sklearn.base import clone
from sklearn.covariance import ledoit_wolf
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.svm import LinearSVC

from fsrank.methods.classifiers.large_solver import solve_large
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.methods.classifiers.path_solver import solve_path
from fsrank.methods.classifiers.registry import AT_SCIKIT_LEARN_DEFAULTS, CLASSIFIERS

pytestmark = pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")

LINEAR = {"logistic": LogisticRegression(solver="liblinear"), "svm": LinearSVC(random_state=0)}


def split(n_features, n_classes, sparse=False, balanced=False, n_train=70):
    X, y = labelled(n_train + 90, n_features, n_classes, sparse=sparse)
    everything = training_of(X, y)
    training = training_of(everything.X[:n_train].astype(float), y[:n_train], balanced)
    return training, everything.X[n_train:]


def one_against_rest(estimator, X, y, X_test, weights=None):
    margins = [
        estimator.fit(X.astype(float), y == label, weights).decision_function(X_test)
        for label in np.unique(y)
    ]
    return np.transpose(margins)


@pytest.mark.parametrize("name", ["logistic", "svm", "naive_bayes"])
@pytest.mark.parametrize(("n_classes", "sparse"), [(2, False), (2, True), (4, False), (5, True)])
def test_the_path_predicts_as_scikit_learn_does(name, n_classes, sparse):
    training, X_test = split(100, n_classes, sparse)
    ours = (
        AT_SCIKIT_LEARN_DEFAULTS[name](training, np.arange(1, 101)).scores(X_test).argmax(axis=-1)
    )
    agreement = []
    for size in range(1, 101, 3):
        X, new = training.X[:, :size].astype(float), X_test[:, :size].astype(float)
        if name == "naive_bayes":
            theirs = GaussianNB().fit(X, training.y).predict(new)
        else:
            theirs = one_against_rest(LINEAR[name], X, training.y, new).argmax(axis=1)
        agreement.append(ours[size - 1] == theirs)
    assert np.mean(agreement) >= 0.995


@pytest.mark.parametrize("name", LINEAR)
@pytest.mark.parametrize(
    ("sizes", "n_train", "sparse"),
    [([5, 20, 100], 70, False), ([400], 70, False), ([625], 620, True), ([625], 620, False)],
)
def test_balanced_margins_match_scikit_learn(name, sizes, n_train, sparse):
    training, X_test = split(sizes[-1], 3, sparse, balanced=True, n_train=n_train)
    training, X_test = training.standardised, training.standardiser(X_test)
    ours = CLASSIFIERS[name](training, np.array(sizes)).scores(X_test)
    cost = {"logistic": 0.1, "svm": 0.02}[name]
    exact = clone(LINEAR[name]).set_params(C=cost, intercept_scaling=cost**-0.5, tol=1e-8)
    weights = n_train / (3 * np.bincount(training.y))[training.y]
    for size, margins in zip(sizes, ours, strict=True):
        theirs = one_against_rest(
            exact, training.X[:, :size], training.y, X_test[:, :size], weights
        )
        assert np.abs(margins - theirs).mean() < 0.01 * theirs.std()


def test_balanced_naive_bayes_matches_scikit_learn():
    training, X_test = split(30, 3, sparse=True, balanced=True)
    ours = CLASSIFIERS["naive_bayes"](training, np.array([4, 30])).scores(X_test)
    theirs = GaussianNB(priors=[1 / 3] * 3, var_smoothing=0.1).fit(training.X, training.y)
    assert np.allclose(log_probabilities(ours[1]), theirs.predict_log_proba(X_test), atol=1e-2)


@pytest.mark.parametrize(
    ("sizes", "n_train"), [([1, 7, 100], 70), ([300], 70), ([210], 510), ([625], 620)]
)
def test_lda_matches_a_plain_one(sizes, n_train):
    training, X_test = split(sizes[-1], 3, balanced=True, n_train=n_train)
    training, X_test = training.standardised, training.standardiser(X_test)
    ours = CLASSIFIERS["lda"](training, np.array(sizes)).scores(X_test)
    for size, scores in zip(sizes, ours, strict=True):
        X, y = training.X[:, :size].astype(float), training.y
        means = np.array([X[y == label].mean(axis=0) for label in range(3)])
        precision = np.linalg.inv(ledoit_wolf(X - means[y], assume_centered=True)[0])
        offsets = X_test[:, None, :size] - means
        plain = -np.einsum("sci,ij,scj->sc", offsets, precision, offsets, optimize=True) / 2
        assert np.allclose(log_probabilities(scores), log_probabilities(plain), atol=1e-3)


def test_centroids_match_scikit_learn():
    training, X_test = split(60, 3, balanced=True)
    X, y = training.X.astype(float), training.y
    theirs = NearestCentroid(shrink_threshold=1.0).fit(X, y)
    deviations = theirs.within_class_std_dev_ + np.median(theirs.within_class_std_dev_)
    plain = -(((X_test[:, None] - theirs.centroids_) / deviations) ** 2).sum(axis=2) / 2
    (ours,) = CLASSIFIERS["centroids"](training, np.array([60])).scores(X_test)
    assert np.allclose(log_probabilities(ours), log_probabilities(plain), atol=1e-4)


def test_knn_matches_scikit_learn():
    training, X_test = split(20, 3, balanced=True)
    ours = CLASSIFIERS["knn"](training, np.array([6, 20])).scores(X_test)
    for size, scores in zip((6, 20), ours, strict=True):
        theirs = KNeighborsClassifier(weights="distance").fit(training.X[:, :size], training.y)
        votes = theirs.predict_proba(X_test[:, :size]) / np.bincount(training.y)
        assert np.allclose(np.exp(scores), votes / votes.sum(axis=1, keepdims=True), atol=3e-3)


@pytest.mark.parametrize("name", CLASSIFIERS)
def test_a_small_class_is_not_ignored(name):
    rng = np.random.default_rng(0)
    y = (np.arange(1200) % 10 == 0).astype(int)
    X = (rng.normal(size=(1200, 5)) + 0.8 * y[:, None]).astype(np.float32)
    training = training_of(X[:200], y[:200], balanced=True).with_values(X[:200])
    (scores,) = CLASSIFIERS[name](training, np.array([5])).scores(X[200:])
    assert scores.argmax(axis=1)[y[200:] == 1].mean() > 0.55


@pytest.mark.parametrize("name", CLASSIFIERS)
@pytest.mark.parametrize(("sizes", "n_samples"), [([1, 3], 12), ([40], 12), ([210], 510)])
def test_constant_features_give_finite_scores(name, sizes, n_samples):
    training = training_of(np.ones((n_samples, sizes[-1])), np.arange(n_samples) % 3, balanced=True)
    assert np.isfinite(CLASSIFIERS[name](training, np.array(sizes)).scores(training.X)).all()


@pytest.mark.parametrize("is_logistic", [True, False])
@pytest.mark.parametrize("n_problems", [1, 7])
def test_the_two_solvers_find_the_same_weights(is_logistic, n_problems):
    training = split(100, 7, balanced=True)[0].standardised
    signs = 2.0 * (training.y == np.arange(n_problems)[:, None]) - 1
    problem = (training.X, np.float32(0.3), signs, training.sample_weights)
    large, path = (
        solve_large(*problem, is_logistic),
        solve_path(*problem, np.array([100]), is_logistic),
    )
    for ours, theirs in zip(large, path, strict=True):
        assert np.linalg.norm(ours - theirs) < 0.02 * np.linalg.norm(theirs)
