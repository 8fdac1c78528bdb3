"""What a selector is: a function that scores features, of which the best are kept."""

from collections.abc import Callable

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.training import Training

Selector = Callable[[Training, int], Floats]
"""Takes samples scaled from 0 to 1 and how many features will be kept. Higher scores are better."""


def best_features(scores: Floats, count: int, training: Training) -> Integers:
    """The `count` best features, best first. Ties fall at random, not by column number."""
    count = min(count, len(scores))
    contenders = np.flatnonzero(scores >= np.partition(scores, -count)[-count])
    best = contenders[np.argsort(-scores[contenders])]
    if (scores[best[1:]] == scores[best[:-1]]).any():
        contenders = training.rng("ties").permutation(contenders)
        best = contenders[np.argsort(-scores[contenders], kind="stable")]
    return best[:count]


def score_ratio(numerator: Floats, denominator: Floats) -> Floats:
    """Zero over zero is zero, and more than zero over zero outranks every other ratio."""
    return numerator / np.maximum(denominator, 1e-30)
