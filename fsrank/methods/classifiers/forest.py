"""The random forest as a classifier. It is balanced by dividing its votes by the class sizes."""

import math
from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.methods.classifiers.model import scores_from_votes
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.forest.ranks import values_by_rank
from fsrank.methods.forest.voting import Forest, fit_forest
from fsrank.methods.training import Training

_MANY_FEATURES = 200


@stored("Forests", forests="forests", class_weights="class_weights")
@dataclass(frozen=True)
class Forests:
    forests: tuple[Forest, ...]
    class_weights: Floats

    def scores(self, X: Floats) -> Floats:
        votes = [forest.votes(X, len(self.class_weights)) for forest in self.forests]
        return scores_from_votes(np.array(votes) * self.class_weights)


def forest(training: Training, sizes: Integers, trees: int = 100) -> Forests:
    cases, rng = training.cases.ungrouped(), training.rng("forest classifier")
    values, forests = values_by_rank(training.X, cases.ranks), []
    for size in sizes:
        leading = cases._replace(ranks=np.ascontiguousarray(cases.ranks[:, :size]))
        forests.append(fit_forest(leading, values, _settings(size, trees), rng))
    return Forests(tuple(forests), training.priors / training.class_sizes)


def _settings(n_features: int, trees: int) -> ForestSettings:
    """Among many features few tell anything, so more trees and candidates are needed."""
    if n_features > _MANY_FEATURES:
        return ForestSettings(3 * trees, max(100, math.isqrt(n_features)))
    return ForestSettings(trees, math.isqrt(n_features))
