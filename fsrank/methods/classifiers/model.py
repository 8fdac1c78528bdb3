"""What a classifier is: a function that fits a model on the first k features, for several k."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.methods.training import MANY_SAMPLES, Training


class Model(Protocol):
    def scores(self, X: Floats) -> Floats:
        """Sizes by samples by classes: log probabilities up to a constant, or margins."""


Classifier = Callable[[Training, Integers], Model]
"""Takes samples whose features stand best first, and sizes that rise to the number of features."""


@stored("LinearModel", weights="weights", intercepts="intercepts")
@dataclass(frozen=True)
class LinearModel:
    weights: Floats
    """Sizes by classes by features, with zeros past each size."""
    intercepts: Floats

    def scores(self, X: Floats) -> Floats:
        n_sizes, n_classes, n_features = self.weights.shape
        margins = X @ self.weights.reshape(-1, n_features).T
        return (margins.reshape(len(X), n_sizes, n_classes) + self.intercepts).swapaxes(0, 1)


def log_probabilities(scores: Floats) -> Floats:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def scores_from_votes(votes: Floats) -> Floats:
    """A class without a vote is unlikely, not impossible."""
    return np.log(votes / votes.sum(axis=-1, keepdims=True) + 1e-3)


def fit_sizes(
    training: Training, sizes: Integers, fit: Callable[[Training, Integers, int], LinearModel]
) -> LinearModel:
    """Call `fit(training, sizes, n_features)`, on principal axes if one wide model is wanted.

    Penalised weights lie in the span of the samples, so rotating to it changes nothing.
    """
    n_features = training.X.shape[1]
    if len(sizes) > 1 or not _axes_pay(training) or not training.axes.squared_lengths.size:
        return fit(training, sizes, n_features)
    coordinates, squared_lengths = training.axes
    rotated = fit(training.with_values(coordinates), np.array([len(squared_lengths)]), n_features)
    by_sample = (rotated.weights[0] / squared_lengths) @ coordinates.T
    return LinearModel((by_sample.astype(np.float32) @ training.X)[None], rotated.intercepts)


def _axes_pay(training: Training) -> bool:
    """Finding them takes the cube of the samples, which many features or many classes repay."""
    (n_samples, n_features), n_classes = training.X.shape, len(training.class_sizes)
    n_fits = n_classes if n_classes > 2 and training.outcome is None else 1
    is_cheap = n_samples <= MANY_SAMPLES or n_samples**2 < 200 * n_fits * n_features
    return n_features > n_samples and is_cheap
