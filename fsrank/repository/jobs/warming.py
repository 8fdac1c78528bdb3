"""The smallest inputs that make every kernel compile."""

import numpy as np

from fsrank.data.problem import prepare
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PROTOCOLS
from fsrank.models.members import Recipe, fit_members
from fsrank.synthetic import planted


def run_every_kernel() -> None:
    problem = prepare(planted(10, 20))
    for protocol in PROTOCOLS.values():
        score_pairs(problem, protocol, range(1), threads=1)
    training = prepare_all(problem, (0,)).training
    fit_members(training, [Recipe("boruta", "logistic", 5, on_ranks=True)])
    # Many samples in many classes take a forest with wider keys.
    y = np.arange(600) % 33
    cases = Cases(y.astype(np.uint16)[:, None], y, np.arange(600))
    permutation_importance(cases, ForestSettings(1, 1), training.rng("warming"))
