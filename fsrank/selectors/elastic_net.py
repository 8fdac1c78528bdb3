"""The order in which features enter an elastic net on the class indicators, as its penalty falls.

With W the weights, features by classes, the objective is
|Y - X W|^2 / 2n + penalty * (sum of the lengths of W's rows + |W|^2 / 2),
so a feature enters for all classes at once.
"""

import numpy as np

from fsrank.arrays import Floats
from fsrank.compiled import kernel
from fsrank.training import Training

_PENALTIES = np.geomspace(0.85, 0.02, 14)
_TOLERANCE = 1e-3
_MOST_SWEEPS = 200


def elastic_net(training: Training, count: int) -> Floats:
    net = Net(training)
    first_penalty = float(net.pulls.max())
    scores = np.zeros(len(net.pulls))
    for index, share in enumerate(_PENALTIES):
        net.solve(share * first_penalty)
        lengths = np.linalg.norm(net.weights, axis=1)
        entered = (lengths > 0) & (scores == 0)
        scores[entered] = len(_PENALTIES) - index + lengths[entered] / (1 + lengths[entered])
        if np.count_nonzero(scores) >= count:
            break
    # Features that never entered follow, by how close they came.
    return np.where(scores > 0, scores, net.pulls / (1 + net.pulls))


class Net:
    """Coordinate descent on a working set, which grows until no other feature would enter."""

    def __init__(self, training: Training) -> None:
        standardised = training.standardised().X
        self.X = standardised - standardised.mean(axis=0)
        indicators = np.eye(len(training.class_sizes()))[:, training.y]
        indicators /= np.sqrt(training.class_sizes() / len(training.y))[:, None]
        self.residuals = np.ascontiguousarray(
            indicators - indicators.mean(axis=1, keepdims=True), dtype=np.float32
        )
        self.weights = np.zeros((self.X.shape[1], len(indicators)), np.float32)
        self.is_working = np.zeros(self.X.shape[1], bool)
        self.pulls = self._pulls()

    def solve(self, penalty: float) -> None:
        self.is_working |= self.pulls > penalty
        while self.is_working.any():
            working = np.flatnonzero(self.is_working)
            weights, columns = self.weights[working], np.ascontiguousarray(self.X.T[working])
            _descend(columns, penalty, weights, self.residuals, np.empty_like(weights[0]))
            self.weights[working] = weights
            self.pulls = self._pulls()
            left_out = (self.pulls > penalty * (1 + _TOLERANCE)) & ~self.is_working
            self.is_working = self.weights.any(axis=1) | left_out
            if not left_out.any():
                return
            self.is_working[working] = True

    def _pulls(self) -> Floats:
        return np.linalg.norm(self.residuals @ self.X, axis=0) / len(self.X)


@kernel
def _descend(
    columns: Floats, penalty: float, weights: Floats, residuals: Floats, free: Floats
) -> None:
    n_classes, n_samples = residuals.shape
    for _ in range(_MOST_SWEEPS):
        largest_change = 0.0
        for feature in range(len(columns)):
            values, squared_length = columns[feature], 0.0
            for label in range(n_classes):
                pull, errors = np.float32(0), residuals[label]
                for sample in range(n_samples):
                    pull += values[sample] * errors[sample]
                free[label] = weights[feature, label] + pull / n_samples
                squared_length += free[label] ** 2
            kept = max(1 - penalty / np.sqrt(squared_length + 1e-30), 0) / (1 + penalty)
            for label in range(n_classes):
                change = np.float32(kept * free[label]) - weights[feature, label]
                if change != 0:
                    weights[feature, label] += change
                    largest_change, errors = max(largest_change, abs(change)), residuals[label]
                    for sample in range(n_samples):
                        errors[sample] -= change * values[sample]
        if largest_change < _TOLERANCE * penalty:
            return
