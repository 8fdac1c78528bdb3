"""A few coefficients with no penalty, and their errors: log hazard ratios, or slopes."""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.regressors.losses import Loss, Slopes, slopes_at

_MOST_STEPS = 30


class Coefficients(NamedTuple):
    """In the outcome's terms. An error is infinite where the data set no bound."""

    estimates: Floats
    errors: Floats


def coefficients(X: Floats, loss: Loss, groups: Integers) -> Coefficients:
    """Where a subject has several samples, the errors are the sandwich estimate over subjects."""
    deviations = np.where(X.std(axis=0) > 0, X.std(axis=0), 1.0)
    X, weights = (X - X.mean(axis=0)) / deviations, np.zeros(X.shape[1])
    value, slopes = slopes_at(loss)
    for _ in range(_MOST_STEPS):
        information, contributions = _derivatives(X, loss, slopes)
        inverse = np.linalg.inv(information + 1e-10 * np.eye(len(weights)))
        change = inverse @ contributions.sum(axis=0)
        while (tried := slopes_at(loss, X @ (weights + change)))[0] > value + 1e-9:
            change /= 2
        if value - tried[0] < 1e-12:
            break
        weights, (value, slopes) = weights + change, tried
    by_subject = np.zeros((groups.max() + 1, len(weights)))
    np.add.at(by_subject, groups, contributions)
    if len(np.unique(groups)) < len(groups):
        variances = ((by_subject @ inverse) ** 2).sum(axis=0)
    else:
        freedom = max(len(X) - len(weights) - (len(loss.starts) - 1), 1)
        variances = np.diag(inverse) * (1 if loss.is_cox else 2 * value / freedom)
    errors = np.where(np.diag(inverse) < 1e4, np.sqrt(np.abs(variances)), np.inf)
    return Coefficients(weights * loss.unit / deviations, errors * loss.unit / deviations)


def _derivatives(X: Floats, loss: Loss, slopes: Slopes) -> tuple[Floats, Floats]:
    """The information, and each sample's part in the score."""
    information, contributions = (X.T * slopes.weights) @ X, X * slopes.residuals[:, None]
    for first, end in zip(loss.starts[:-1], loss.starts[1:], strict=True):
        samples, counts = loss.order[first:end], loss.counts[first:end, None]
        hazards, totals = slopes.hazards[samples, None], slopes.totals[first:end, None]
        means = np.cumsum(hazards * X[samples], axis=0) / totals
        information -= (counts * means).T @ means
        if loss.is_cox:
            ends = np.append(np.flatnonzero(counts), len(samples) - 1)
            own_set = ends[np.searchsorted(ends, np.arange(len(samples)))]
            expected = hazards * np.cumsum((counts / totals * means)[::-1], axis=0)[::-1]
            contributions[samples] += expected - loss.targets[samples, None] * means[own_set]
        else:
            contributions[samples] -= slopes.residuals[samples, None] * means[-1]
    return information, contributions
