"""The five nearest neighbours, each voting by the inverse of its Euclidean distance."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.classifiers.lane_algebra import squared_length
from fsrank.methods.classifiers.model import scores_from_votes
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
    return Neighbours(training.X, training.y, training.priors() / training.class_sizes(), sizes)


@kernel
def _vote(
    products: Floats, new: Floats, known: Floats, size: int, y: Integers, votes: Floats
) -> None:
    """Samples as near as the last neighbour vote too, so that their order cannot matter."""
    nearest, norms = np.zeros(min(NEIGHBOURS, len(y)), np.float32), np.zeros(len(y), np.float32)
    for other in range(len(y)):
        norms[other] = squared_length(known[other, :size])
    last = len(nearest) - 1
    for sample in range(len(products)):
        squared, norm = products[sample], np.float32(squared_length(new[sample, :size]))
        for other in range(len(y)):
            squared[other] = norm + norms[other] - (squared[other] + squared[other])
        for place in range(len(nearest)):
            nearest[place] = np.inf
        reach = nearest[last]
        for distance in squared:
            if distance < reach:
                place = last
                while place > 0 and distance < nearest[place - 1]:
                    nearest[place] = nearest[place - 1]
                    place -= 1
                nearest[place] = distance
                reach = nearest[last]
        for other in range(len(y)):
            if squared[other] <= reach:
                votes[sample, y[other]] += 1 / np.sqrt(max(squared[other], 1e-6))
