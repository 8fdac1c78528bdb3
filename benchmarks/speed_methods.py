"""Each method beside its fastest peer, on one thread. A cell is the peer's time over ours.

A peer that would take minutes gets only the first columns, and its time is not scaled up: such a
ratio is a lower bound, marked with >.
"""

import sys
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import fast_select
import mrmr
import numpy as np
import pandas as pd
import polars as pl
import pyfru
from pymfe.mfe import MFE
from scipy import stats
from shapes import SHAPES
from sklearn import feature_selection, linear_model, neighbors
from sklearn.base import clone
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import LinearSVC
from timing import print_row, seconds

import fsrank
from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import Kind
from fsrank.data.problem import prepare
from fsrank.methods.classifiers.registry import CLASSIFIERS
from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.ranks import rank_columns
from fsrank.methods.selectors.elastic_net import SHARES, elastic_net
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.selectors.registry import SELECTORS
from fsrank.methods.training import Training
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.protocols import STANDARD
from fsrank.preprocessing.pipeline import fit_preprocessor
from fsrank.preprocessing.step import Context

Call = Callable[[Floats, Integers], Any]
KEPT = 50
TREES = 100


class Peer(NamedTuple):
    call: Call
    most_cells: float = np.inf


@dataclass(frozen=True)
class Method:
    ours: Call
    peers: list[Peer]
    takes: str = "scaled"


def training_of(X: Floats, y: Integers) -> Training:
    return Training(X, y, np.arange(len(y)), (0,), balanced=True)


def selector(name: str, *peers: Peer) -> Method:
    select: Any = SELECTORS[name]
    return Method(lambda X, y: select(training_of(X, y), min(KEPT, X.shape[1])), list(peers))


def classifier(name: str, *estimators: Any) -> Method:
    """Fit and predict at each size of the `standard` protocol."""

    def sizes(X: Floats) -> Integers:
        return np.unique(np.minimum(STANDARD.sizes, X.shape[1]))

    def theirs(estimator: Any, X: Floats, y: Integers) -> None:
        for size in sizes(X):
            clone(estimator).fit(X[:, :size], y).predict(X[::4, :size])

    def ours(X: Floats, y: Integers) -> None:
        CLASSIFIERS[name](training_of(X, y), sizes(X)).scores(X[::4])

    return Method(ours, [Peer(partial(theirs, each)) for each in estimators], "top")


def our_forest(X: Floats, y: Integers) -> None:
    cases = Cases(rank_columns(X), y, np.arange(len(y)))
    gini_importance(cases, ForestSettings(TREES, 100), np.random.default_rng(0))


def scikit_learn_forest(X: Floats, y: Integers) -> None:
    RandomForestClassifier(TREES, max_features=min(100, X.shape[1])).fit(X, y)


def pyfru_forest(X: Floats, y: Integers) -> None:
    forest = pyfru.RandomForestClassifier(TREES, min(100, X.shape[1]), threads=1)
    forest.fit(pl.DataFrame(X, orient="row"), pl.Series(y.astype(str), dtype=pl.Categorical))


def fast_select_relieff(X: Floats, y: Integers) -> None:
    fast_select.ReliefF(5, n_neighbors=5, backend="cpu", n_jobs=1).fit(X, y)


def mrmr_selection(X: Floats, y: Integers) -> None:
    mrmr.mrmr_classif(pd.DataFrame(X), pd.Series(y), KEPT, n_jobs=1, show_progress=False)


_STEPS: dict[tuple[int, ...], int] = {}


def elastic_net_path(X: Floats, y: Integers) -> None:
    """Down to the penalty at which ours stops, which the first of its timed runs looks up."""
    if X.shape not in _STEPS:
        scores = elastic_net(training_of(X, y), min(KEPT, X.shape[1]))
        _STEPS[X.shape] = len(SHARES) + 1 - int(scores[scores >= 1].min(initial=len(SHARES)))
    X, targets = (stats.zscore(each) for each in (X, np.eye(y.max() + 1, dtype=X.dtype)[y]))
    X, targets = np.nan_to_num(X), targets[:, :1] if y.max() == 1 else targets
    alphas = 2 * np.linalg.norm(X.T @ targets, axis=1).max() / len(X) * SHARES[: _STEPS[X.shape]]
    linear_model.enet_path(X, targets.squeeze(), alphas=alphas, tol=1e-3, precompute=False)


def halving_svm(X: Floats, y: Integers) -> None:
    X = np.nan_to_num(stats.zscore(X))
    while X.shape[1] > 4:
        weights = (LinearSVC(C=0.02).fit(X, y).coef_ ** 2).sum(axis=0)
        X = X[:, np.argsort(-weights)[: len(weights) // 2]]


def pymfe_statistics(X: Floats, y: Integers) -> None:
    wanted = ["cor", "cov", "eigenvalues", "kurtosis", "skewness", "sd", "class_ent"]
    top = X[:, np.argsort(-X.var(axis=0))[:2000]]
    MFE(features=wanted, summary=["min", "mean", "max"]).fit(top, y, precomp_groups=None).extract()


def impute_and_scale(X: Floats, y: Integers) -> None:
    steps = [SimpleImputer(strategy="median")] * bool(np.isnan(X).any())
    make_pipeline(*steps, MinMaxScaler()).fit_transform(X)


LOGISTIC = linear_model.LogisticRegression
METHODS = {
    "preprocessing": Method(
        lambda X, y: fit_preprocessor(X, Context(Kind.LOG, y, bool(np.isnan(X).any()))),
        [Peer(impute_and_scale)],
        "raw",
    ),
    "metafeatures": Method(fsrank.metafeatures, [Peer(pymfe_statistics)]),
    "chi2": selector("chi2", Peer(feature_selection.chi2), Peer(fast_select.chi2)),
    "fisher": selector("fisher", Peer(feature_selection.f_classif)),
    "moderated": selector("moderated", Peer(feature_selection.f_classif)),
    "kruskal": selector("kruskal", Peer(lambda X, y: stats.kruskal(*(X[y == c] for c in set(y))))),
    "mutual_information": selector(
        "mutual_information", Peer(feature_selection.mutual_info_classif, 3e5)
    ),
    "relieff": selector("relieff", Peer(fast_select_relieff)),
    "mrmr": selector("mrmr", Peer(mrmr_selection, 5e4)),
    "elastic_net": selector("elastic_net", Peer(elastic_net_path)),
    "svm_rfe": selector("svm_rfe", Peer(halving_svm)),
    "forest selector": Method(our_forest, [Peer(scikit_learn_forest), Peer(pyfru_forest, 4e6)]),
    "logistic": classifier(
        "logistic", OneVsRestClassifier(LOGISTIC(C=0.1, solver="liblinear")), LOGISTIC(C=0.1)
    ),
    "svm": classifier("svm", LinearSVC(C=0.02)),
    "naive_bayes": classifier("naive_bayes", GaussianNB()),
    "lda": classifier("lda", LinearDiscriminantAnalysis("lsqr", "auto")),
    "centroids": classifier("centroids", neighbors.NearestCentroid(shrink_threshold=1.0)),
    "knn": classifier("knn", neighbors.KNeighborsClassifier(weights="distance")),
    "forest classifier": classifier("forest", RandomForestClassifier()),
}


def views_of(shape: str) -> tuple[dict[str, Floats], Integers]:
    problem = prepare(SHAPES[shape]())
    training = prepare_all(problem, (0,)).training
    top = best_features(training.scatter()[0], max(STANDARD.sizes), training)
    views = {"raw": problem.X, "scaled": training.X, "top": training.columns(top).standardised.X}
    return views, problem.y


def ratio(method: Method, X: Floats, y: Integers) -> str:
    for call in (method.ours, *(peer.call for peer in method.peers)):
        call(np.ascontiguousarray(X[:, :20]), y)  # so that no one is timed compiling
    ours, ratios = seconds(partial(method.ours, X, y)), []
    for peer in method.peers:
        part = np.ascontiguousarray(X[:, : int(min(X.size, peer.most_cells)) // len(X)])
        ratios.append((seconds(partial(peer.call, part, y)) / ours, part.size < X.size))
    least, is_bound = min(ratios)
    return ">" * is_bound + (f"{least:.1f}" if least < 10 else f"{least:.0f}")


def main(names: list[str]) -> None:
    warnings.simplefilter("ignore")
    inputs = [views_of(shape) for shape in SHAPES]
    print_row(("Method", *SHAPES), True)
    for name in names or METHODS:
        method = METHODS[name]
        print_row((name, *(ratio(method, views[method.takes], y) for views, y in inputs)))


if __name__ == "__main__":
    main(sys.argv[1:])
