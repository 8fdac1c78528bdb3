"""Intervals whose unit is the subject."""

from collections.abc import Callable
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers

LEVEL = 0.95
Z = 1.96
# Cross-validated predictions share their training samples, so they vary more than independent
# ones would. benchmarks/intervals.py measures how often the widened intervals hold the truth.
VARIANCE_FROM_TRAINING = 1.5

_GAIN_FROM_ALL_SAMPLES = 1.25
_SHARES = np.linspace(0, 1, 2001)
_SUBJECTS_ASSUMED_ALIKE = 10


class Interval(NamedTuple):
    """`low` and `high` are None where there is too little to give an interval."""

    estimate: float
    low: float | None
    high: float | None

    def __format__(self, spec: str) -> str:
        figure = format(self.estimate, spec := spec or ".2f")
        if self.low is None or self.high is None:
            return figure
        return f"{figure} ({LEVEL:.0%} interval {self.low:{spec}} to {self.high:{spec}})"


def effective_size(weights: Floats, groups: Integers, results: Floats | None = None) -> float:
    """How many independent samples would give a weighted mean of `results` the same variance.

    A subject's samples count as one, except as far as their results are seen to differ.
    """
    weights = weights / weights.sum()
    apart, together = np.sum(weights**2), np.sum(np.bincount(groups, weights) ** 2)
    if results is None or together - apart < 1e-12 or not np.ptp(results):
        return float(1 / together)
    terms = weights * (results - weights @ results)
    own, joint = np.sum(terms**2), np.sum(np.bincount(groups, terms) ** 2)
    likeness = np.clip((joint - own) / (together - apart) / (own / apart + 1e-300), 0, 1)
    n_repeated = np.count_nonzero(np.bincount(groups) > 1)
    likeness += (1 - likeness) * _SUBJECTS_ASSUMED_ALIKE / (_SUBJECTS_ASSUMED_ALIKE + n_repeated)
    return float(1 / (apart + likeness * (together - apart)))


def score_interval(estimate: float, variance: Callable[[Floats], Floats]) -> Interval:
    """As Wilson's: every figure from 0 to 1 that, with its own variance, could have given this."""
    possible = np.r_[_SHARES[(_SHARES - estimate) ** 2 <= Z**2 * variance(_SHARES)], estimate]
    return Interval(float(estimate), float(possible.min()), float(possible.max()))


def for_the_whole_model(figure: Interval) -> Interval:
    """A fold's model learns from fewer samples, and the final one may part the classes further.

    Near 1 that outweighs sampling error, so the upper bound rises, as a distance between classes.
    """
    if figure.high is None or not 0.5 < figure.high < 1:
        return figure
    normal = NormalDist()
    return figure._replace(high=normal.cdf(_GAIN_FROM_ALL_SAMPLES * normal.inv_cdf(figure.high)))


def outer_repeats(n_samples: int) -> int:
    """Rounds of outer cross-validation. Few samples make each round both cheap and noisy."""
    return 1 if n_samples > 500 else min(max(round(150 / n_samples), 2), 4)
