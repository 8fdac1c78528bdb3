"""Nearest shrunken centroids (Tibshirani, Hastie, Narasimhan and Chu, 2002)."""

import numpy as np

from fsrank.arrays import Integers
from fsrank.classifiers.model import LinearModel
from fsrank.training import Training

SHRINKAGE = 1.0
"""In standard errors. It is at most half the largest difference, so that some always remain."""


def centroids(training: Training, sizes: Integers) -> LinearModel:
    means, class_sizes, n_samples = (
        training.moments().means,
        training.class_sizes(),
        len(training.y),
    )
    overall = class_sizes @ means / n_samples
    within = np.sqrt(training.scatter()[1] / max(n_samples - len(class_sizes), 1))
    error_factors = np.sqrt(np.maximum(1 / class_sizes - 1 / n_samples, 1e-12))[:, None]
    weights = np.zeros((len(sizes), *means.shape), np.float32)
    intercepts = np.tile(np.log(training.priors()), (len(sizes), 1))
    for index, size in enumerate(sizes):
        deviations = np.maximum(within[:size] + np.median(within[:size]), 1e-6)
        differences = (means[:, :size] - overall[:size]) / (error_factors * deviations)
        shrinkage = min(SHRINKAGE, np.abs(differences).max() / 2)
        offsets = (differences - differences.clip(-shrinkage, shrinkage)) * error_factors
        weights[index, :, :size] = offsets / deviations
        intercepts[index] -= (offsets * (offsets / 2 + overall[:size] / deviations)).sum(axis=1)
    return LinearModel(weights, intercepts.astype(np.float32))
