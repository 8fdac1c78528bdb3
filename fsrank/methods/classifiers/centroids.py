"""Nearest shrunken centroids (Tibshirani, Hastie, Narasimhan and Chu, 2002)."""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.numerics import column_medians
from fsrank.methods.classifiers.model import LinearModel
from fsrank.methods.training import Training

SHRINKAGE = 1.0
"""In standard errors. It is at most half the largest difference, so that some always remain."""


class _Spreads(NamedTuple):
    overall: Floats
    """Each feature's mean."""
    within: Floats
    """Each feature's standard deviation within the classes."""
    medians: Floats
    """For each size, the median of those, which is added to each."""
    error_factors: Floats
    """For each class, the standard error of its offset, in standard deviations."""


def centroids(training: Training, sizes: Integers) -> LinearModel:
    means, class_sizes = training.moments.means, training.class_sizes
    n_samples = len(training.y)
    within = np.sqrt(training.scatter()[1] / max(n_samples - len(class_sizes), 1))
    is_used = np.arange(len(within))[:, None] < sizes
    spreads = _Spreads(
        overall=training.moments.overall,
        within=within,
        medians=column_medians(np.where(is_used, within[:, None], np.nan)),
        error_factors=np.sqrt(np.maximum(1 / class_sizes - 1 / n_samples, 1e-12)),
    )
    weights = np.zeros((len(sizes), *means.shape), np.float32)
    constants = np.zeros(weights.shape[:2])
    _shrink(means, spreads, sizes, weights, constants)
    return LinearModel(weights, (np.log(training.priors) - constants).astype(np.float32))


@kernel
def _shrink(
    means: Floats, spreads: _Spreads, sizes: Integers, weights: Floats, constants: Floats
) -> None:
    for index in range(len(sizes)):
        largest = 0.0
        for label in range(len(means)):
            for feature in range(sizes[index]):
                offset, _ = _offset(means[label], spreads, index, feature)
                largest = max(largest, abs(offset) / spreads.error_factors[label])
        for label in range(len(means)):
            reach = min(SHRINKAGE, largest / 2) * spreads.error_factors[label]
            for feature in range(sizes[index]):
                offset, deviation = _offset(means[label], spreads, index, feature)
                offset -= min(max(offset, -reach), reach)
                weights[index, label, feature] = offset / deviation
                middle = offset / 2 + spreads.overall[feature] / deviation
                constants[index, label] += offset * middle


@step
def _offset(centroid: Floats, spreads: _Spreads, index: int, feature: int) -> tuple[float, float]:
    """How far a class lies from the overall mean, in deviations; and one such deviation."""
    deviation = max(spreads.within[feature] + spreads.medians[index], 1e-6)
    return (centroid[feature] - spreads.overall[feature]) / deviation, deviation
