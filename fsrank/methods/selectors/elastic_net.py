"""The order in which features enter an elastic net on the class indicators, as its penalty falls.

With W the weights, features by classes, the objective is
|Y - X W|^2 / 2n + penalty * (sum of the lengths of W's rows + |W|^2 / 2),
so a feature enters for all classes at once.
"""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.compiled import kernel, step
from fsrank.methods.loops import squared_length
from fsrank.methods.training import Training

SHARES = np.geomspace(0.85, 0.02, 14)
_TOLERANCE = 1e-3
_MOST_SWEEPS = 200
_BLOCK = 512  # features whose sums stay in the processor's cache


class Net(NamedTuple):
    """Coordinate descent on a working set, which grows until no other feature would enter."""

    X: Floats
    residuals: Floats
    """Classes by samples."""
    weights: Floats
    pulls: Floats
    """How high a penalty each feature could overcome to enter."""
    working: Integers
    is_working: Mask
    columns: Floats
    """The working features' values, in a row each."""
    scratch: Floats


def elastic_net(training: Training, count: int) -> Floats:
    net, scores = new_net(training), np.zeros(training.X.shape[1])
    walk_path(net, SHARES, count, scores)
    # Features that never entered follow, by how close they came.
    return np.where(scores > 0, scores, net.pulls / (1 + net.pulls))


def new_net(training: Training) -> Net:
    """With balanced classes, `X` is not quite centred, but the indicators are."""
    X, shares = training.standardised.X, training.class_sizes[:, None] / len(training.y)
    (n_samples, n_features), n_classes = X.shape, len(shares)
    indicators = ((training.y == np.arange(n_classes)[:, None]) - shares) / np.sqrt(shares)
    if n_classes == 2:  # one indicator mirrors the other
        indicators = indicators[:1] / np.sqrt(shares[1])
    return Net(
        X=X,
        residuals=indicators.astype(np.float32),
        weights=np.zeros((n_features, len(indicators)), np.float32),
        pulls=np.zeros(n_features, np.float32),
        working=np.empty(n_features, np.int64),
        is_working=np.zeros(n_features, bool),
        columns=np.empty((n_features, n_samples), np.float32),
        scratch=np.empty(max(_BLOCK, n_classes), np.float32),
    )


@kernel
def walk_path(net: Net, shares: Floats, count: int, scores: Floats) -> None:
    """Lower the penalty through `shares` of the largest pull, until `count` features are in."""
    first_penalty, n_working, n_entered = _measure_pulls(net), 0, 0
    for index in range(len(shares)):
        penalty = shares[index] * first_penalty
        n_working = _admit(net, n_working, penalty)
        solved = -1
        while solved < n_working:
            _descend(net, n_working, penalty)
            _measure_pulls(net)
            solved, n_working = n_working, _admit(net, n_working, penalty * (1 + _TOLERANCE))
        for feature in net.working[:n_working]:
            length = np.sqrt(squared_length(net.weights[feature]))
            if length > 0 and scores[feature] == 0:
                scores[feature] = len(shares) - index + length / (1 + length)
                n_entered += 1
        if n_entered >= count:
            return


@step
def _measure_pulls(net: Net) -> float:
    largest = 0.0
    for start in range(0, len(net.pulls), _BLOCK):
        pulls = net.pulls[start : start + _BLOCK]
        for label in range(len(net.residuals)):
            for feature in range(len(pulls)):
                net.scratch[feature] = 0
            for sample in range(len(net.X)):
                values, error = net.X[sample, start:], net.residuals[label, sample]
                for feature in range(len(pulls)):
                    net.scratch[feature] += error * values[feature]
            for feature in range(len(pulls)):
                pulls[feature] = net.scratch[feature] ** 2 + (pulls[feature] if label else 0)
        for feature in range(len(pulls)):
            pulls[feature] = np.sqrt(pulls[feature]) / len(net.X)
            largest = max(largest, pulls[feature])
    return largest


@step
def _admit(net: Net, n_working: int, penalty: float) -> int:
    for feature in range(len(net.pulls)):
        if net.pulls[feature] > penalty and not net.is_working[feature]:
            values, mean = net.columns[n_working], np.float32(0)
            for sample in range(len(values)):
                values[sample] = net.X[sample, feature]
                mean += values[sample] / np.float32(len(values))
            for sample in range(len(values)):
                values[sample] -= mean
            net.working[n_working], net.is_working[feature] = feature, True
            n_working += 1
    return n_working


@step
def _descend(net: Net, n_working: int, penalty: float) -> None:
    n_classes, n_samples = net.residuals.shape
    free = net.scratch[:n_classes]
    for _ in range(_MOST_SWEEPS):
        largest_change = np.float32(0)
        for place in range(n_working):
            values, weights = net.columns[place], net.weights[net.working[place]]
            for label in range(n_classes):
                pull, errors = np.float32(0), net.residuals[label]
                for sample in range(n_samples):
                    pull += values[sample] * errors[sample]
                free[label] = weights[label] + pull / n_samples
            kept = max(1 - penalty / (np.sqrt(squared_length(free)) + 1e-30), 0) / (1 + penalty)
            for label in range(n_classes):
                errors = net.residuals[label]
                change = np.float32(kept * free[label]) - weights[label]
                if change != 0:
                    weights[label] += change
                    largest_change = max(largest_change, abs(change))
                    for sample in range(n_samples):
                        errors[sample] -= change * values[sample]
        if largest_change < _TOLERANCE * penalty:
            return
