"""A Gmean that counts near misses and narrow hits in part, and so varies less between repeats."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ZERO_RECALL, ratio

_MOST_LUCK = 0.15
_LUCKY_SAMPLES = 11


def margins(scores: Floats, y: Integers) -> Floats:
    """From samples by anything by classes: the true class's lead over the best of the others."""
    if scores.shape[-1] == 2:
        return ((scores[..., 1] - scores[..., 0]).T * (2 * y - 1).astype(scores.dtype)).T
    others, rows = scores.copy(), np.arange(len(y))
    others[rows, ..., y] = -np.inf
    return scores[rows, ..., y] - others.max(axis=-1)


def hit_chances(margins: Floats, n_samples: int) -> Floats:
    """Each sample's chance to be classified rightly, had the folds been drawn again.

    A share of the margins' variance is put down to the luck of the folds, and less of it in a large
    study. Each margin is drawn towards the mean by as much as that luck would spread them again.
    """
    luck = min(_MOST_LUCK, _LUCKY_SAMPLES / n_samples)
    # Naive Bayes gives a few samples enormous margins.
    bounded = np.tanh(ratio(margins, 1.5 * np.median(np.abs(margins), axis=0) + 1e-20))
    mean, variance = bounded.mean(axis=0), bounded.var(axis=0) + 1e-6
    deviates = (mean + (1 - luck) ** 0.5 * (bounded - mean)) / np.sqrt(luck * variance)
    return (1 + np.tanh(0.85 * deviates)) / 2  # the normal distribution function, to within 0.01


def expected_gmean(chances: Floats, y: Integers, weights: Floats) -> Floats:
    members = (y == np.unique(y)[:, None]) * weights
    recalls = np.tensordot(ratio(members, members.sum(axis=1, keepdims=True)), chances, 1)
    return np.exp(np.log(recalls.clip(min=ZERO_RECALL)).mean(axis=0))
