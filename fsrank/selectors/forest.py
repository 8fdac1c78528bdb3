"""A random forest's Gini importance."""

import numpy as np

from fsrank.arrays import Floats
from fsrank.forest.gini import gini_importance
from fsrank.forest.growing import Cases, ForestSettings
from fsrank.training import Training

_SETTINGS = ForestSettings(trees=1000, candidates=100)


def forest(training: Training, _count: int) -> Floats:
    cases = Cases(training.ranked().ranks, training.y, np.arange(len(training.y)))
    return gini_importance(cases, _SETTINGS, training.rng("forest selector"))
