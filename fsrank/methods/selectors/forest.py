"""A random forest's Gini importance."""

from fsrank._runtime.arrays import Floats
from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.training import Training

_SETTINGS = ForestSettings(trees=1000, candidates=100)


def forest(training: Training, _count: int) -> Floats:
    cases = training.cases().ungrouped()
    return gini_importance(cases, _SETTINGS, training.rng("forest selector"))
