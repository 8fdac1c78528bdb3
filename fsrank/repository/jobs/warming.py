"""The smallest inputs that make every kernel compile."""

import numpy as np

from fsrank.analysis.effects import feature_effects
from fsrank.data.problem import prepare
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PROTOCOLS, protocol_for
from fsrank.models.members import Recipe, fit_members
from fsrank.models.signature import fit_signature
from fsrank.synthetic import continuous, planted, survival


def run_every_kernel() -> None:
    problem = prepare(planted(10, 20))
    for protocol in PROTOCOLS.values():
        score_pairs(problem, protocol, range(1), threads=1)
    training = prepare_all(problem, (0,)).training
    fit_members(training, [Recipe("boruta", "logistic", 5, on_ranks=True)])
    for data in (continuous(12, 8, 1), survival(14, 8, 1, follow_up=1000)):
        numeric = prepare(data)
        score_pairs(numeric, protocol_for(numeric.outcome.kind), range(1), threads=1)
        fit_signature(numeric, None, 0)
        feature_effects(numeric, 0)
    # Many samples in many classes take a forest with wider keys.
    y = np.arange(600) % 33
    cases = Cases(y.astype(np.uint16)[:, None], y, np.arange(600))
    for each in (cases, cases._replace(is_numeric=True)):
        permutation_importance(each, ForestSettings(1, 1), training.rng("warming"))
