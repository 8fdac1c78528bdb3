"""A random forest's Gini importance."""

from fsrank._runtime.arrays import Floats
from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.training import MANY_SAMPLES, Training

_TREES = 1000


def forest(training: Training, _count: int) -> Floats:
    """On many samples, each tree has more splits and says more, so fewer are grown."""
    return _importance(training, min(max(_TREES * MANY_SAMPLES // len(training.y), 200), _TREES))


def full_forest(training: Training, _count: int) -> Floats:
    """The paper's, with as many trees on any number of samples."""
    return _importance(training, _TREES)


def _importance(training: Training, trees: int) -> Floats:
    cases, settings = training.cases.ungrouped(), ForestSettings(trees, candidates=100)
    return gini_importance(cases, settings, training.rng("forest selector"))
