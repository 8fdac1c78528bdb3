"""The five nearest neighbours, each voting by the inverse of its Euclidean distance."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.lanes import LANES, lane, largest, load, minimum, padded
from fsrank.methods.classifiers.model import scores_from_votes
from fsrank.methods.loops import squared_length
from fsrank.methods.training import Training

NEIGHBOURS = 5


@dataclass(frozen=True)
class Neighbours:
    X: Floats
    y: Integers
    class_weights: Floats
    sizes: Integers

    def scores(self, X: Floats) -> Floats:
        votes = np.zeros((len(self.sizes), len(X), len(self.class_weights)))
        X = np.ascontiguousarray(X)
        for by_sample, size in zip(votes, self.sizes, strict=True):
            _vote(X[:, :size] @ self.X[:, :size].T, X, self.X, size, self.y, by_sample)
        return scores_from_votes(votes * self.class_weights)


def knn(training: Training, sizes: Integers) -> Neighbours:
    return Neighbours(training.X, training.y, training.priors / training.class_sizes, sizes)


@kernel
def _vote(
    products: Floats, new: Floats, known: Floats, size: int, y: Integers, votes: Floats
) -> None:
    """Samples as near as the last neighbour vote too, so that their order cannot matter."""
    nearest, norms = np.zeros(min(NEIGHBOURS, len(y)), np.float32), np.zeros(len(y), np.float32)
    squared, close = np.zeros(padded(len(y)), np.float32), np.zeros(len(y), np.int64)
    for other in range(len(y)):
        norms[other] = squared_length(known[other, :size])
    for other in range(len(y), len(squared)):
        squared[other] = np.inf
    for sample in range(len(products)):
        row, norm = products[sample], np.float32(squared_length(new[sample, :size]))
        for other in range(len(y)):
            squared[other] = norm + norms[other] - (row[other] + row[other])
        n_close = _shortlist(squared, len(y), nearest, close)
        _clear(nearest)
        for place in range(n_close):
            _insert(nearest, squared[close[place]])
        for place in range(n_close):
            if squared[close[place]] <= nearest[-1]:
                votes[sample, y[close[place]]] += 1 / np.sqrt(max(squared[close[place]], 1e-6))


@step
def _shortlist(squared: Floats, n_samples: int, nearest: Floats, close: Integers) -> int:
    """No neighbour lies beyond the fifth smallest of the lanes' minima, and few others within."""
    minima = load(squared, 0)
    for start in range(LANES, n_samples, LANES):
        minima = minimum(minima, load(squared, start))
    _clear(nearest)
    for index in range(LANES):
        _insert(nearest, lane(minima, index))
    reach, n_close = nearest[-1], 0
    for start in range(0, n_samples, LANES):
        if -largest(0 - load(squared, start)) <= reach:
            for other in range(start, min(start + LANES, n_samples)):
                close[n_close] = other
                n_close += squared[other] <= reach
    return n_close


@step
def _clear(nearest: Floats) -> None:
    for place in range(len(nearest)):
        nearest[place] = np.inf


@step
def _insert(nearest: Floats, distance: np.float32) -> None:
    """Keep the smallest distances in order, with no branch to mispredict."""
    for place in range(len(nearest)):
        nearest[place], distance = min(nearest[place], distance), max(nearest[place], distance)
