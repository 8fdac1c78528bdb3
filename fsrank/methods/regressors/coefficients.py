"""A few coefficients with no penalty, and their errors: log hazard ratios, or slopes."""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.regressors.losses import (
    Loss,
    Slopes,
    curvature,
    evaluate,
    new_slopes,
    slopes_at,
)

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
        information, contributions = (
            X.T @ times_hessian(loss, slopes, X),
            _contributions(X, loss, slopes),
        )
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


def one_at_a_time(X: Floats, loss: Loss, offset: Floats) -> Coefficients:
    """Each column's own Cox model, beside a part of the predictor that is held fixed."""
    deviations = np.where(X.std(axis=0) > 1e-9, X.std(axis=0), np.inf)
    columns = np.ascontiguousarray(((X - X.mean(axis=0)) / deviations).T, dtype=float)
    estimates, information = _newton(columns, loss, offset)
    errors = np.where(information > 1e-4, 1 / np.sqrt(information.clip(1e-4)) / deviations, np.inf)
    return Coefficients(estimates / deviations, errors)


def times_hessian(loss: Loss, slopes: Slopes, X: Floats) -> Floats:
    return slopes.weights[:, None] * X - _set_means(loss, slopes, X)[1]


def _contributions(X: Floats, loss: Loss, slopes: Slopes) -> Floats:
    """Each sample's part in the score."""
    own, expected = _set_means(loss, slopes, X)
    if not loss.is_cox:
        return slopes.residuals[:, None] * (X - own)
    return slopes.residuals[:, None] * X + expected - loss.targets[:, None] * own


def _set_means(loss: Loss, slopes: Slopes, X: Floats) -> tuple[Floats, Floats]:
    """By sample: the mean of the smallest set that it is in, and those of all, by its shares."""
    own, expected = np.empty(X.shape), np.empty(X.shape)
    for first, end in zip(loss.starts[:-1], loss.starts[1:], strict=True):
        samples, counts = loss.order[first:end], loss.counts[first:end, None]
        hazards, totals = slopes.hazards[samples, None], slopes.totals[first:end, None]
        means = np.cumsum(hazards * X[samples], axis=0) / totals
        ends = np.append(np.flatnonzero(counts), len(samples) - 1)
        own[samples] = means[ends[np.searchsorted(ends, np.arange(len(samples)))]]
        expected[samples] = hazards * np.cumsum((counts / totals * means)[::-1], axis=0)[::-1]
    return own, expected


@kernel
def _newton(columns: Floats, loss: Loss, offset: Floats) -> tuple[Floats, Floats]:
    estimates, information = np.zeros(len(columns)), np.zeros(len(columns))
    slopes, predictor = new_slopes(len(offset)), np.zeros(len(offset))
    for feature in range(len(columns)):
        values, least, change = columns[feature], np.inf, 0.0
        for _ in range(_MOST_STEPS):
            for sample in range(len(values)):
                predictor[sample] = offset[sample] + (estimates[feature] + change) * values[sample]
            value = evaluate(loss, predictor, slopes)
            if value > least + 1e-9:
                change /= 2
                continue
            estimates[feature] += change
            least, information[feature], score = value, curvature(loss, slopes, values), 0.0
            for sample in range(len(values)):
                score += values[sample] * slopes.residuals[sample]
            change = score / (information[feature] + 1e-10)
            if abs(change) < 1e-5:
                break
    return estimates, information
