"""The smallest inputs that make the kernels compile."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from fsrank.data.problem import prepare
from fsrank.methods.classifiers.registry import CLASSIFIERS
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.selectors.relieff import relieff
from fsrank.methods.training import MANY_SAMPLES, Training
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PROTOCOLS, protocol_for
from fsrank.model_selection.splitters import StratifiedFolds
from fsrank.models.members import Recipe, fit_members
from fsrank.synthetic import continuous, planted, survival


@cache
def _training() -> Training:
    return prepare_all(prepare(planted(10, 20)), (0,)).training


def _select(*selectors: str) -> None:
    recipes = [Recipe(selector, "centroids", 5, on_ranks=True) for selector in selectors]
    fit_members(_training(), recipes)


def _classify(*classifiers: str) -> None:
    training = _training().standardised
    for name in classifiers:
        CLASSIFIERS[name](training, np.array([training.X.shape[1]])).scores(training.X)


def _grow_forests() -> None:
    _classify("forest")
    _select("forest", "boruta")


def _split() -> None:
    StratifiedFolds(range(1), (0,)).split(prepare(planted(10, 20)))


USUAL: tuple[Callable[[], None], ...] = (
    _grow_forests,
    partial(_classify, "logistic"),
    partial(_select, "elastic_net"),
    partial(_select, "relieff"),
    partial(_classify, "knn"),
    partial(_classify, "lda"),
    partial(_select, "mrmr", "mutual_information"),
    partial(_classify, "naive_bayes"),
    _split,
)
"""What most studies of classes need, in tasks that share few kernels. The longest stand first."""


def run_every_kernel() -> None:
    from fsrank.analysis.effects import feature_effects
    from fsrank.models.signature import fit_signature

    for task in USUAL:
        task()
    for protocol in PROTOCOLS.values():
        score_pairs(prepare(planted(10, 20)), protocol, range(1), threads=1)
    for data in (continuous(12, 8, 1), survival(14, 8, 1, follow_up=1000)):
        numeric = prepare(data)
        score_pairs(numeric, protocol_for(numeric.outcome.kind), range(1), threads=1)
        fit_signature(numeric, None, 0)
        feature_effects(numeric, 0)
    relieff(prepare_all(prepare(planted(MANY_SAMPLES + 1, 20)), (0,)).training, 1)
    # Many samples in many classes take a forest with wider keys.
    y = np.arange(600) % 33
    cases = Cases(y.astype(np.uint16)[:, None], y, np.arange(600))
    for each in (cases, cases._replace(is_numeric=True)):
        permutation_importance(each, ForestSettings(1, 1), _training().rng("warming"))
