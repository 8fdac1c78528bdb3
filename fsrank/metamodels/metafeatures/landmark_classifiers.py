"""Closed-form stand-ins for classifiers, each fitted on every number of leading features at once.

Each gives class scores: selectors by classes by test samples by sizes.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio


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


def _leading_terms(terms: int, sizes: Integers) -> Floats:
    """Multiplied into terms, it sums the first so many of them, and quicker than `cumsum` does."""
    return (np.arange(terms)[:, None] < sizes).astype(np.float32)
