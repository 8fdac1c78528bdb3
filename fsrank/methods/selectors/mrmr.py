"""Minimum redundancy, maximum relevance (Ding and Peng, 2005), in its quotient form.

Each step takes the feature with the best ratio of Fisher score to mean absolute correlation with
the features already taken.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.compiled import kernel
from fsrank.methods.loops import add_scaled
from fsrank.methods.selectors.fisher import fisher
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training

POOL = 1000
"""Only this many of the most relevant features compete."""
LEAST_CORRELATION = 0.001


def mrmr(training: Training, count: int) -> Floats:
    relevance = fisher(training, count)
    pool = best_features(relevance, max(POOL, count), training)
    values = training.columns(pool).X
    values -= values.mean(axis=0)
    values /= np.maximum(np.linalg.norm(values, axis=0), 1e-30)
    places = np.zeros(len(pool))
    work = np.zeros((2, len(pool)), np.float32)
    _take_in_turn(values, relevance[pool], min(count, len(pool)), work[0], work[1], places)
    scores = np.zeros_like(relevance)
    scores[pool] = places
    return scores


@kernel
def _take_in_turn(
    values: Floats,
    relevance: Floats,
    count: int,
    correlations: Floats,
    redundancy: Floats,
    places: Floats,
) -> None:
    taken = 0
    for place in range(count, 0, -1):
        places[taken] = place
        for sample in range(len(values)):
            add_scaled(correlations, values[sample, taken], values[sample])
        best = -1.0
        for feature in range(len(places)):
            redundancy[feature] += max(abs(correlations[feature]), LEAST_CORRELATION)
            correlations[feature] = 0
            if relevance[feature] > best * redundancy[feature] and places[feature] == 0:
                taken, best = feature, relevance[feature] / redundancy[feature]
