import numpy as np
import pytest
from samples import labelled, training_of
from scipy import optimize, special, stats
from scipy.spatial.distance import cdist
from sklearn import feature_selection
from sklearn.linear_model import MultiTaskElasticNet
from sklearn.metrics import mutual_info_score
from sklearn.svm import LinearSVC

from fsrank.methods.selectors.elastic_net import new_net, walk_path
from fsrank.methods.selectors.mutual_information import bin_count
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.selectors.registry import SELECTORS
from fsrank.model_selection.pairs import methods_of
from fsrank.model_selection.protocols import PAPER

RANKING = [name for name, selector in SELECTORS.items() if selector]


@pytest.fixture(params=[(2, False), (4, False), (3, True)], ids=str)
def data(request):
    n_classes, sparse = request.param
    X, y = labelled(50, 300, n_classes, sparse=sparse)
    X = X * np.random.default_rng(1).lognormal(sigma=0.3, size=300)
    return X, y, training_of(X, y, balanced=True)


def by_class(X, y):
    return [X[y == label] for label in np.unique(y)]


def test_chi2(data):
    _, y, training = data
    theirs = feature_selection.chi2(training.X.astype(float), y)[0]
    assert np.allclose(SELECTORS["chi2"](training, 10), theirs, rtol=1e-9)


def test_fisher(data):
    _, y, training = data
    X = training.X.astype(float)
    between = sum(len(part) * (part.mean(0) - X.mean(0)) ** 2 for part in by_class(X, y))
    within = sum(len(part) * part.var(0) for part in by_class(X, y))
    assert np.allclose(SELECTORS["fisher"](training, 10), between / within, rtol=1e-9)


def plain_relieff(training, for_distances):
    X, y = training.X.astype(float), training.y
    priors, plain = np.bincount(y) / len(y), np.zeros(X.shape[1])
    distances = cdist(for_distances, for_distances, "cityblock")
    for sample, own in enumerate(y):
        order = np.argsort(distances[sample], kind="stable")
        for label, prior in enumerate(priors):
            others = order[(y[order] == label) & (order != sample)]
            weight = -1 if label == own else prior / (1 - priors[own])
            plain += weight * np.abs(X[others[:5]] - X[sample]).mean(axis=0) / len(y)
    return plain


@pytest.mark.parametrize(("n_samples", "n_classes"), [(50, 2), (41, 4), (13, 3)])
def test_relieff(n_samples, n_classes):
    training = training_of(*labelled(n_samples, 300, n_classes))
    plain = plain_relieff(training, training.X)
    assert np.allclose(SELECTORS["relieff"](training, 10), plain, atol=1e-6)


def test_relieff_rounds_the_distances_of_many_samples_except_for_the_paper():
    training = training_of(*labelled(503, 2100, 2))
    exact, rounded = (plain_relieff(training, X) for X in (training.X, np.rint(255 * training.X)))
    assert np.allclose(SELECTORS["relieff"](training, 10), rounded, atol=1e-6)
    assert np.allclose(methods_of(PAPER).selectors["relieff"](training, 10), exact, atol=1e-6)
    assert np.corrcoef(exact, rounded)[0, 1] > 0.98


def test_moderated(data):
    X, y, training = data
    parts, freedom = by_class(X, y), len(y) - len(set(y))
    variances = sum(len(part) * part.var(0) for part in parts) / freedom
    logs = np.log(variances) - special.digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2)
    prior_freedom = 2 * optimize.brentq(lambda x: special.polygamma(1, x) - excess, 1e-3, 1e6)
    prior = np.exp(logs.mean() + special.digamma(prior_freedom / 2) - np.log(prior_freedom / 2))
    shrunk = (prior_freedom * prior + freedom * variances) / (prior_freedom + freedom)
    plain = stats.f_oneway(*parts).statistic * variances / shrunk
    assert np.allclose(SELECTORS["moderated"](training, 10), plain, rtol=1e-3, atol=1e-5)


def test_kruskal(data):
    X, y, training = data
    theirs = stats.kruskal(*by_class(X, y)).statistic
    assert np.allclose(SELECTORS["kruskal"](training, 10), theirs, atol=1e-4)


def test_mutual_information(data):
    X, y, training = data
    n_bins = bin_count(len(y), len(set(y)))
    bins = (stats.rankdata(X, axis=0) - 0.5) * n_bins // len(y)
    theirs = [mutual_info_score(y, column.astype(int)) for column in bins.T]
    assert np.allclose(SELECTORS["mutual_information"](training, 10), theirs)


def test_mrmr(data):
    X, y, training = data
    relevance = feature_selection.f_classif(X, y)[0]
    correlations, plain = np.abs(np.corrcoef(X.T)).clip(0.001), [relevance.argmax()]
    while len(plain) < 15:
        quotients = relevance / correlations[plain].mean(axis=0)
        quotients[plain] = -1
        plain.append(quotients.argmax())
    assert best_features(SELECTORS["mrmr"](training, 15), 15, training).tolist() == plain


def test_elastic_net(data):
    *_, training = data
    net, X = new_net(training), stats.zscore(training.X.astype(float))
    targets = net.residuals.T.astype(float)
    first = np.linalg.norm(X.T @ targets, axis=1).max() / len(X)
    walk_path(net, np.array([0.7, 0.5, 0.3]), 300, np.zeros(300))
    theirs = MultiTaskElasticNet(alpha=0.6 * first, l1_ratio=0.5, tol=1e-6).fit(X, targets)
    assert np.count_nonzero(theirs.coef_) > 10
    assert np.allclose(net.weights, theirs.coef_.T, atol=2e-3)


def test_svm_rfe():
    training = training_of(*labelled(50, 128), balanced=True)
    X, y, remaining = training.standardised.X, training.y, np.arange(128)
    ours = best_features(SELECTORS["svm_rfe"](training, 64), 64, training)
    while len(remaining) > 8:
        svm = LinearSVC(C=0.02, intercept_scaling=0.02**-0.5, tol=1e-8)
        svm.fit(X[:, remaining], y, training.sample_weights)
        remaining = remaining[np.argsort(-np.abs(svm.coef_[0]))[: len(remaining) // 2]]
        assert set(ours[: len(remaining)]) == set(remaining)


@pytest.mark.parametrize("name", RANKING)
def test_planted_features_come_first_and_constant_ones_last(name):
    X, y = labelled(80, 200, 3, shift=3)
    X[:, 100:] = 7
    training = training_of(X, y, balanced=True)
    best = best_features(SELECTORS[name](training, 10), 10, training)
    assert best[:3].max() < 10
    assert best.max() < 100


@pytest.mark.parametrize("name", RANKING)
@pytest.mark.parametrize("n_features", [1, 30])
def test_nothing_but_constant_features(name, n_features):
    training = training_of(np.ones((12, n_features)), np.arange(12) % 2, balanced=True)
    count = min(5, n_features)
    assert len(best_features(SELECTORS[name](training, count), count, training)) == count


def test_ties_fall_at_random():
    X, y = labelled()
    picks = [best_features(np.zeros(100), 10, training_of(X, y, seed=seed)) for seed in range(50)]
    assert np.mean(picks) == pytest.approx(49.5, abs=5)
