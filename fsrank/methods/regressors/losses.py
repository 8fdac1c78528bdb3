"""Least squares and Cox's partial likelihood, in one form, so that each solver is written once.

Both leave every batch a baseline of its own: a mean, or a hazard over time. Both have the Hessian
diag(weights) - sum over sets of count * shares @ shares.T, where a set is the samples at risk at
the time of an event (with Breslow's rule for ties), or for least squares a whole batch.
"""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.compiled import allocator, kernel, step
from fsrank.data.numeric_outcomes import Numeric, Survival


class Loss(NamedTuple):
    is_cox: bool
    targets: Floats
    """By sample: 1 for an event, or the number in standard deviations within batches."""
    order: Integers
    """The samples by batch, with the latest first, so that a risk set is a run from the start."""
    starts: Integers
    """Where each batch starts in `order`, and where the last one ends."""
    counts: Floats
    """By place in `order`: the events of the set that ends there, or the size of the batch."""
    origin: float = 0.0
    unit: float = 1.0
    """A prediction is `origin + unit * predictor`, in the outcome's own terms."""


class Slopes(NamedTuple):
    """The loss around one linear predictor."""

    residuals: Floats
    """By sample, the negative gradient. For Cox, these are the martingale residuals."""
    weights: Floats
    hazards: Floats
    totals: Floats
    """By place in `order`: the sum of the hazards up to there."""


def loss_of(outcome: Numeric, batches: Integers) -> Loss:
    if isinstance(outcome, Survival):
        return cox(outcome.time, outcome.event, batches)
    return least_squares(outcome.values, batches)


def least_squares(values: Floats, batches: Integers) -> Loss:
    order = np.argsort(batches, kind="stable")
    starts = _run_starts(batches[order])
    counts = np.zeros(len(values))
    counts[starts[1:] - 1] = np.diff(starts)
    centred = values - (np.bincount(batches, values) / np.bincount(batches).clip(1))[batches]
    unit = float(centred.std()) or 1.0
    return Loss(False, centred / unit, order, starts, counts, float(values.mean()), unit)


def cox(time: Floats, event: Mask, batches: Integers) -> Loss:
    order = np.lexsort((-time, batches))
    ties, counts = _run_starts(batches[order], time[order]), np.zeros(len(time))
    counts[ties[1:] - 1] = np.add.reduceat(event[order].astype(float), ties[:-1])
    return Loss(True, event.astype(float), order, _run_starts(batches[order]), counts)


def _run_starts(*keys: Floats | Integers) -> Integers:
    changes = np.any([key[1:] != key[:-1] for key in keys], axis=0)
    return np.flatnonzero(np.concatenate([[True], changes, [True]]))


def slopes_at(loss: Loss, predictor: Floats | None = None) -> tuple[float, Slopes]:
    """The loss and its slopes; without a predictor, those of the baselines alone."""
    values = np.zeros(len(loss.order)) if predictor is None else predictor
    return _slopes_at(loss, np.ascontiguousarray(values, dtype=float))


def null_residuals(loss: Loss) -> Floats:
    """The outcome as one number a sample, centred in each batch. For survival, log-rank scores."""
    return slopes_at(loss)[1].residuals


def sample_losses(outcome: Numeric, batches: Integers, predicted: Floats) -> Floats:
    """Each sample's part in the loss. A batch's shift spoils a number, but no order of risks."""
    loss = loss_of(outcome, batches)
    if not isinstance(outcome, Survival):
        return ((predicted - outcome.values) / loss.unit) ** 2 / 2
    expected = slopes_at(loss, predicted)[1].weights
    return expected - loss.targets * np.log(expected + 1e-300)


def score_statistics(loss: Loss, slopes: Slopes, X: Floats) -> tuple[Floats, Floats]:
    """By feature, the score and the information: the loss's fall and curvature along it."""
    return _score_statistics(loss, slopes, np.ascontiguousarray(X))


@allocator
def new_slopes(n_samples: int) -> Slopes:
    return Slopes(np.zeros(n_samples), np.ones(n_samples), np.ones(n_samples), np.ones(n_samples))


@kernel
def _slopes_at(loss: Loss, predictor: Floats) -> tuple[float, Slopes]:
    slopes = new_slopes(len(predictor))
    return evaluate(loss, predictor, slopes), slopes


@step
def evaluate(loss: Loss, predictor: Floats, slopes: Slopes) -> float:
    """Fill in `slopes`, and return the loss."""
    value = 0.0
    for batch in range(len(loss.starts) - 1):
        first, end = loss.starts[batch], loss.starts[batch + 1]
        if loss.is_cox:
            value += _partial_likelihood(loss, first, end, predictor, slopes)
        else:
            value += _squares(loss, first, end, predictor, slopes)
    return value


@step
def _squares(loss: Loss, first: int, end: int, predictor: Floats, slopes: Slopes) -> float:
    mean = value = 0.0
    for sample in loss.order[first:end]:
        mean += predictor[sample] / (end - first)
    for sample in loss.order[first:end]:
        slopes.residuals[sample] = loss.targets[sample] - predictor[sample] + mean
        value += slopes.residuals[sample] ** 2 / 2
    slopes.totals[end - 1] = end - first
    return value


@step
def _partial_likelihood(
    loss: Loss, first: int, end: int, predictor: Floats, slopes: Slopes
) -> float:
    highest, value, total, cumulative = -np.inf, 0.0, 0.0, 0.0
    for sample in loss.order[first:end]:
        highest = max(highest, predictor[sample])
    for place in range(first, end):
        sample = loss.order[place]
        relative = max(predictor[sample] - highest, -300.0)  # a total's square must not vanish
        slopes.hazards[sample] = np.exp(relative)
        total += slopes.hazards[sample]
        slopes.totals[place] = total
        value -= loss.targets[sample] * relative
        if loss.counts[place]:
            value += loss.counts[place] * np.log(total)
    for place in range(end - 1, first - 1, -1):
        sample = loss.order[place]
        cumulative += loss.counts[place] / slopes.totals[place]
        slopes.weights[sample] = slopes.hazards[sample] * cumulative
        slopes.residuals[sample] = loss.targets[sample] - slopes.weights[sample]
    return value


@step
def curvature(loss: Loss, slopes: Slopes, direction: Floats) -> float:
    """The second derivative along a change of the predictor."""
    result = 0.0
    for batch in range(len(loss.starts) - 1):
        running = 0.0
        for place in range(loss.starts[batch], loss.starts[batch + 1]):
            sample = loss.order[place]
            running += slopes.hazards[sample] * direction[sample]
            result += slopes.weights[sample] * direction[sample] ** 2
            result -= loss.counts[place] * (running / slopes.totals[place]) ** 2
    return result


@kernel
def _score_statistics(loss: Loss, slopes: Slopes, X: Floats) -> tuple[Floats, Floats]:
    """`curvature` for all features at once, since a row's values lie side by side."""
    n_features = X.shape[1]
    scores, information, running = np.zeros(n_features), np.zeros(n_features), np.zeros(n_features)
    for batch in range(len(loss.starts) - 1):
        running[:] = 0
        # Counted from one of its values, a feature that is constant in a batch adds exactly zero.
        origin = X[loss.order[loss.starts[batch]]]
        for place in range(loss.starts[batch], loss.starts[batch + 1]):
            sample = loss.order[place]
            values, residual = X[sample], slopes.residuals[sample]
            hazard, weight = slopes.hazards[sample], slopes.weights[sample]
            pull = loss.counts[place] / slopes.totals[place] ** 2
            for feature in range(n_features):
                value = np.float64(values[feature]) - origin[feature]
                running[feature] += hazard * value
                scores[feature] += residual * value
                information[feature] += weight * value**2 - pull * running[feature] ** 2
    return scores, information
