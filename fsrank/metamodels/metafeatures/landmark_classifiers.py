"""Closed-form stand-ins for classifiers, each fitted on every number of leading features at once.

Each gives class scores: selectors by classes by test samples by sizes.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.numerics import ratio
from fsrank.metamodels.metafeatures.subsample import Subsample

ON_ALL_FEATURES = ("ridge", "centroids", "neighbours")
RIDGE_PENALTY = 20
_NEIGHBOURS = 5


@dataclass(frozen=True, eq=False)
class LandmarkFold:
    """One fold. `training` and `test` are selectors by samples by features, the best first."""

    training: Floats
    test: Floats
    members: Floats
    """Classes by training samples."""
    priors: Floats
    sizes: Integers
    """The numbers of leading features to learn from."""

    @cached_property
    def class_averages(self) -> Floats:
        """Multiplied into values by training sample, it gives their mean in each class."""
        return ratio(self.members, self.members.sum(axis=1, keepdims=True))


def ridge(fold: LandmarkFold, penalty: float) -> Floats:
    """Least squares on each class against the rest, with a penalised intercept.

    With `L` the Cholesky factor of the penalised Gram matrix, a prediction from the first k
    features is the sum of the first k terms of `(L⁻¹ x) * (L⁻¹ Xᵀ y)`. Factoring a matrix that
    is bordered by those right-hand sides gives both, in one call.
    """
    training, test = (
        np.concatenate([np.ones_like(X[..., :1]), X], axis=-1) for X in (fold.training, fold.test)
    )
    weighted = training * (training.shape[1] * fold.priors @ fold.class_averages)[:, None]
    columns = np.concatenate(
        [training.swapaxes(1, 2) @ weighted, (2 * fold.members - 1) @ weighted, test], axis=1
    )
    selectors, height, width = columns.shape
    bordered = np.zeros((selectors, height, height))
    bordered[..., :width] = columns
    diagonal = np.arange(height)
    bordered[:, diagonal, diagonal] += np.where(diagonal < width, penalty, 1e12)
    solved = np.linalg.cholesky(bordered)[:, width:, :width].astype(np.float32)
    targets, samples = np.split(solved, [len(fold.members)], axis=1)
    return samples[:, None] @ (targets[..., None] * _leading_terms(width, fold.sizes + 1))


def bayes(fold: LandmarkFold, smoothing: float) -> Floats:
    """Gaussian naive Bayes, with `smoothing` added to each variance."""
    means = fold.class_averages @ fold.training
    residuals = fold.training - fold.members.T @ means
    variances = fold.class_averages @ residuals**2 + smoothing
    surprise = (fold.test[:, None] - means[:, :, None]) ** 2 / variances[:, :, None]
    surprise += np.log(variances)[:, :, None]
    totals = surprise @ _leading_terms(means.shape[-1], fold.sizes)
    return np.log(fold.priors + 1e-30)[:, None, None] - totals / 2


def votes(fold: LandmarkFold) -> Floats:
    """As in a tree, what counts is on which side of a feature's middle a sample lies."""
    middle = (fold.priors @ fold.class_averages @ fold.training)[:, None]
    training, test = (np.tanh(3 * (X - middle)) for X in (fold.training, fold.test))
    return bayes(replace(fold, training=training, test=test), smoothing=0.3)


def neighbours(fold: LandmarkFold) -> Floats:
    scores = []
    distances: Floats = np.zeros((), np.float32)
    for start, stop in pairwise([0, *fold.sizes]):
        test, training = fold.test[..., start:stop], fold.training[..., start:stop]
        lengths = np.sum(test**2, axis=-1)[..., None] + np.sum(training**2, axis=-1)[:, None]
        distances = distances + lengths - 2 * test @ training.swapaxes(1, 2)
        scores.append(_nearest_votes(distances, fold.class_averages))
    return np.stack(scores, axis=-1).swapaxes(1, 2)


def on_all_features(subsample: Subsample, test: Mask) -> Floats:
    """Test samples by `ON_ALL_FEATURES` by classes, from the samples' inner products alone."""
    members, similarity = subsample.members[:, ~test], subsample.similarity
    averages = ratio(members, members.sum(axis=1, keepdims=True))
    known, new = similarity[np.ix_(~test, ~test)], similarity[np.ix_(test, ~test)]
    weights = averages.sum(axis=0, dtype=float) * len(known) / len(members)
    duals = np.linalg.solve(known + RIDGE_PENALTY * (1 + np.diag(1 / weights)), 2 * members.T - 1)
    distances = similarity.diagonal()[test, None] + known.diagonal() - 2 * new
    scores = (
        (new + RIDGE_PENALTY) @ duals,
        new @ averages.T - np.sum(averages @ known * averages, axis=1) / 2,
        _nearest_votes(distances, averages),
    )
    return np.stack(scores, axis=1)


def _nearest_votes(squared_distances: Floats, class_averages: Floats) -> Floats:
    """The last axis goes from training samples to classes. Nearer samples count for more."""
    last = min(_NEIGHBOURS, squared_distances.shape[-1]) - 1
    is_near = squared_distances <= np.partition(squared_distances, last)[..., [last]]
    votes = is_near / np.sqrt(squared_distances.clip(min=1e-6)) @ class_averages.T
    return np.log(votes / votes.sum(axis=-1, keepdims=True) + 1e-3)


def _leading_terms(terms: int, sizes: Integers) -> Floats:
    """Multiplied into terms, it sums the first so many of them, and quicker than `cumsum` does."""
    return (np.arange(terms)[:, None] < sizes).astype(np.float32)
