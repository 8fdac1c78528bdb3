"""Shadow features: shuffled copies, which show how important a feature can look by chance."""

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.forest.random import below, random_state, shuffle

FEWEST_SHADOWS = 5


def with_shadows(ranks: Integers, groups: Integers, rng: np.random.Generator) -> Integers:
    """The columns of `ranks`, then a fresh shadow of each, doubled until there are five.

    A subject's values move together, so a shadow repeats itself within subjects as a real feature
    does. Otherwise noise that is constant within subjects would beat its shadows.
    """
    n_samples, n_features = ranks.shape
    n_shadows = n_features
    while n_shadows < FEWEST_SHADOWS:
        n_shadows *= 2
    joined = np.empty((n_samples, n_features + n_shadows), ranks.dtype)
    joined[:, :n_features] = ranks
    by_group = groups.argsort(kind="stable").astype(np.uint32)
    starts = np.zeros(groups[by_group[-1]] + 2, np.uint32)
    np.bincount(groups).cumsum(out=starts[1:])
    order, sources = np.arange(len(starts) - 1, dtype=np.uint32), by_group.copy()
    _fill_shadows(joined, n_features, by_group, starts, order, sources, random_state(rng))
    return joined


@kernel
def _fill_shadows(
    joined: Integers,
    n_features: int,
    by_group: Integers,
    starts: Integers,
    order: Integers,
    sources: Integers,
    state: Integers,
) -> None:
    original = 0
    for shadow in range(n_features, joined.shape[1]):
        if len(order) == len(sources):
            shuffle(state, sources, len(sources))
        else:
            shuffle(state, order, len(order))
            place = 0
            for group in order:
                for member in range(starts[group + 1] - starts[group]):
                    other = place - below(state, member + 1)
                    sources[place] = sources[other]
                    sources[other] = by_group[starts[group] + member]
                    place += 1
        for place in range(np.uint64(len(sources))):
            value = joined[sources[place], np.uint64(original)]
            joined[by_group[place], np.uint64(shadow)] = value
        original = original + 1 if original + 1 < n_features else 0
