"""A random forest's Gini importance."""

from fsrank.arrays import Floats
from fsrank.forest.gini import gini_importance
from fsrank.forest.growing import ForestSettings
from fsrank.training import Training

_SETTINGS = ForestSettings(trees=1000, candidates=100)


def forest(training: Training, _count: int) -> Floats:
    cases = training.cases().ungrouped()
    return gini_importance(cases, _SETTINGS, training.rng("forest selector"))
