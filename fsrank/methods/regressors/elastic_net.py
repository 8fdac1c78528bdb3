"""The elastic net's path, by least squares or Cox's model.

The objective is loss + penalty * (sum of |weights| + ridge * |weights|^2 / 2). Coordinate descent
works on a set of features that grows until no other would enter.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.classifiers.model import LinearModel
from fsrank.methods.regressors.losses import Loss, Slopes, evaluate, slopes_at
from fsrank.methods.regressors.ridge import linear_model
from fsrank.methods.training import Training

SHARES = np.geomspace(0.85, 0.02, 20)
_TOLERANCE = 1e-2
_MOST_SWEEPS = 300


class Point(NamedTuple):
    penalty: float
    weights: Floats
    pulls: Floats
    """How high a penalty each feature could overcome to enter."""
    residuals: Floats


def elastic_net(training: Training, sizes: Integers, noise_share: float = 0.6) -> LinearModel:
    """The penalty falls until it is `noise_share` of the pull of the luckiest noise feature."""
    loss, weights = training.loss, np.zeros((len(sizes), training.X.shape[1]))
    for row, size in zip(weights, sizes, strict=True):
        X = training.X[:, :size]
        luckiest = math.sqrt(2 * math.log(size + 1) * X.var(axis=0).mean())
        for point in net_path(X, loss):
            row[:size] = point.weights
            if point.penalty <= noise_share * luckiest * np.linalg.norm(point.residuals):
                break
    return linear_model(weights, training.X, loss)


def entry_order(training: Training, count: int) -> Floats:
    """The elastic net as a selector. Features that never entered follow, by how close they came."""
    scores = np.zeros(training.X.shape[1])
    for index, point in enumerate(net_path(training.standardised.X, training.loss)):
        entered, pulls = np.flatnonzero((point.weights != 0) & (scores == 0)), point.pulls
        lengths = np.abs(point.weights[entered])
        scores[entered] = len(SHARES) - index + lengths / (1 + lengths)
        if np.count_nonzero(scores) >= count:
            break
    return np.where(scores > 0, scores, pulls / (1 + pulls))


def net_path(
    X: Floats,
    loss: Loss,
    shares: Floats = SHARES,
    ridge: float = 1.0,
    tolerance: float = _TOLERANCE,
) -> Iterator[Point]:
    """The fit at each of `shares` of the penalty at which the first feature enters."""
    slopes, predictor = slopes_at(loss)[1], np.zeros(len(X))
    pulls = np.abs(slopes.residuals.astype(X.dtype) @ X)
    working, fitted = np.empty(0, np.int64), np.empty(0)
    columns = np.empty((0, len(X)), np.float32)
    for penalty in shares * float(pulls.max()):
        is_solved = False
        while True:
            waiting = pulls > penalty * (1 + tolerance * is_solved)
            waiting[working] = False
            new = _strongest(pulls, np.flatnonzero(waiting), max(32, len(working)))
            if len(new):
                working, fitted = np.append(working, new), np.append(fitted, np.zeros(len(new)))
                columns = np.concatenate([columns, _within_batches(X, new, loss)])
            elif is_solved:
                break
            _descend(columns, loss, slopes, predictor, fitted, penalty, ridge, tolerance)
            pulls, is_solved = np.abs(slopes.residuals.astype(X.dtype) @ X), True
        weights = np.zeros(X.shape[1])
        weights[working] = fitted
        yield Point(penalty, weights, pulls, slopes.residuals.copy())


def _strongest(pulls: Floats, candidates: Integers, count: int) -> Integers:
    """Correlated features pull together, and most of them let go once a few have entered."""
    return candidates[np.argsort(-pulls[candidates], kind="stable")[:count]]


def _within_batches(X: Floats, features: Integers, loss: Loss) -> Floats:
    """A row for each feature. Centred in each batch, it makes the Hessian's diagonal enough."""
    ordered, sizes = X.take(features, axis=1)[loss.order].astype(float), np.diff(loss.starts)
    means = np.add.reduceat(ordered, loss.starts[:-1]) / sizes[:, None]
    columns = np.empty((len(features), len(X)), np.float32)
    columns[:, loss.order] = (ordered - means.repeat(sizes, axis=0)).T
    return columns


@kernel
def _descend(
    columns: Floats,
    loss: Loss,
    slopes: Slopes,
    predictor: Floats,
    weights: Floats,
    penalty: float,
    ridge: float,
    tolerance: float,
) -> None:
    """Each sweep is on the quadratic that touches the loss where the sweep starts."""
    residuals = slopes.residuals
    for _ in range(_MOST_SWEEPS):
        largest_pull = 0.0
        for feature in range(len(weights)):
            values, pull, bend = columns[feature], 0.0, 0.0
            for sample in range(len(values)):
                pull += values[sample] * residuals[sample]
                bend += values[sample] * values[sample] * slopes.weights[sample]
            free = pull + bend * weights[feature]
            kept = np.sign(free) * max(abs(free) - penalty, 0.0) / (bend + ridge * penalty + 1e-30)
            change = kept - weights[feature]
            if change != 0:
                weights[feature] = kept
                largest_pull = max(largest_pull, abs(change) * bend)
                for sample in range(len(values)):
                    predictor[sample] += change * values[sample]
                    residuals[sample] -= change * values[sample] * slopes.weights[sample]
        evaluate(loss, predictor, slopes)
        if largest_pull <= tolerance * penalty:
            return
