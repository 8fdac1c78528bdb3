"""The smallest inputs that make the kernels compile."""

from collections.abc import Callable
from functools import cache, partial

import numpy as np

from fsrank.data.problem import prepare
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.training import Training
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PROTOCOLS, protocol_for
from fsrank.model_selection.splitters import StratifiedFolds
from fsrank.models.members import Recipe, fit_members
from fsrank.synthetic import continuous, planted, survival


@cache
def _training() -> Training:
    return prepare_all(prepare(planted(10, 20)), (0,)).training


def _fit(*recipes: Recipe) -> None:
    for member in fit_members(_training(), recipes):
        member.model.scores(member.scaling(_training().X[:, member.columns].copy()))


def _select(*selectors: str) -> None:
    _fit(*(Recipe(selector, "centroids", 5, on_ranks=True) for selector in selectors))


def _split() -> None:
    StratifiedFolds(range(1), (0,)).split(_training())


USUAL: tuple[Callable[[], None], ...] = (
    partial(_fit, Recipe("forest", "forest", 5), Recipe("boruta", "forest", 5)),
    partial(_fit, Recipe("none", "logistic")),
    partial(_select, "relieff"),
    partial(_select, "elastic_net"),
    partial(_fit, Recipe("none", "lda"), Recipe("none", "knn")),
    partial(_fit, Recipe("mrmr", "naive_bayes", 5)),
    partial(_select, "mutual_information"),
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
    fit_members(prepare_all(prepare(planted(600, 8)), (0,)).training, [Recipe("relieff", "lda")])
    # Many samples in many classes take a forest with wider keys.
    y = np.arange(600) % 33
    cases = Cases(y.astype(np.uint16)[:, None], y, np.arange(600))
    for each in (cases, cases._replace(is_numeric=True)):
        permutation_importance(each, ForestSettings(1, 1), _training().rng("warming"))
