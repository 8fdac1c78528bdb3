"""Measures of a prediction. Any leading axes, such as pairs and sizes, are kept."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ZERO_RECALL
from fsrank.data.batches import within_batch_weights
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.methods.forest.ranks import averaged, rank_columns


def confusion(
    y: Integers, predicted: Integers, n_classes: int, weights: Floats | None = None
) -> Floats:
    """Counts, or sums of weights, by true class and predicted class."""
    leading = predicted.shape[:-1]
    tables = np.arange(np.prod(leading, dtype=int)).reshape(*leading, 1)
    cells = (tables * n_classes + y) * n_classes + predicted
    by_cell = None if weights is None else np.tile(weights, tables.size)
    counts = np.bincount(cells.ravel(), by_cell, minlength=tables.size * n_classes**2)
    return counts.reshape(*leading, n_classes, n_classes).astype(float)


def recalls(y: Integers, predicted: Integers, weights: Floats | float = 1.0) -> Floats:
    """The recall of each class that occurs in `y`."""
    members = ((y == np.unique(y)[:, None]) * weights).T
    return ((predicted == y).astype(float) @ members / members.sum(axis=0)).round(12)


def gmean(y: Integers, predicted: Integers, weights: Floats | float = 1.0) -> Floats:
    return np.exp(np.log(np.maximum(recalls(y, predicted, weights), ZERO_RECALL)).mean(axis=-1))


def balanced_accuracy(y: Integers, predicted: Integers, weights: Floats | float = 1.0) -> Floats:
    return recalls(y, predicted, weights).mean(axis=-1)


def mcc(y: Integers, predicted: Integers, n_classes: int, weights: Floats | None = None) -> Floats:
    """Matthews' correlation coefficient; zero where only one class is predicted."""
    counts = confusion(y, predicted, n_classes, weights)
    true, called, n = counts.sum(axis=-1), counts.sum(axis=-2), len(y)
    covariance = n * np.trace(counts, axis1=-2, axis2=-1) - (true * called).sum(axis=-1)
    variances = (n**2 - (true**2).sum(axis=-1)) * (n**2 - (called**2).sum(axis=-1))
    return covariance / np.sqrt(np.maximum(variances, 1))


def auc(y: Integers, scores: Floats) -> Floats:
    """The area under the ROC curve of each class against the rest, averaged over the classes."""
    # A probability rounds to 1 long before its odds do.
    is_binary = scores.shape[-1] == 2
    evidence = scores - scores[..., ::-1] if is_binary else log_probabilities(scores)
    areas = []
    for label in [1] if is_binary else np.unique(y):
        ranks = averaged(rank_columns(evidence[..., label].reshape(-1, len(y)).T))
        members = y == label
        areas.append(0.5 + (ranks[members].mean(axis=0, dtype=float) - 0.5) / (1 - members.mean()))
    return np.mean(areas, axis=0).clip(0, 1).reshape(scores.shape[:-2])


def all_metrics(y: Integers, scores: Floats, batches: Integers | None = None) -> dict[str, Floats]:
    """Classes are compared within `batches`."""
    weights: Floats = np.ones(len(y))
    predicted, area = scores.argmax(axis=-1), None
    if batches is not None and batches.any():
        weights = within_batch_weights(y, batches)
        parts = [(rows, weights[rows].sum()) for rows in (batches == each for each in set(batches))]
        area = sum(share * auc(y[rows], scores[..., rows, :]) for rows, share in parts if share)
        weights = weights * np.bincount(y)[y] / np.bincount(y, weights)[y]
    return {
        "gmean": gmean(y, predicted, weights),
        "balanced_accuracy": balanced_accuracy(y, predicted, weights),
        "auc": auc(y, scores) if area is None else np.asarray(area),
        "mcc": mcc(y, predicted, scores.shape[-1], weights),
    }
