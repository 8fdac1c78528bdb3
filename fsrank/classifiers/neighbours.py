"""The five nearest neighbours, each voting by the inverse of its Euclidean distance."""

from dataclasses import dataclass

import numpy as np

from fsrank.arrays import Floats, Integers
from fsrank.classifiers.model import scores_from_votes
from fsrank.training import Training

NEIGHBOURS = 5


@dataclass(frozen=True)
class Neighbours:
    X: Floats
    votes: Floats
    """Samples by classes: each sample's weight, under its own class."""
    sizes: Integers

    def scores(self, X: Floats) -> Floats:
        squared = np.empty((len(self.sizes), len(X), len(self.X)), np.float32)
        for added, start, end in zip(squared, [0, *self.sizes], self.sizes, strict=False):
            new, known = X[:, start:end], self.X[:, start:end]
            np.matmul(-2 * new, known.T, out=added)
            added += np.einsum("ij,ij->i", new, new)[:, None] + np.einsum("ij,ij->i", known, known)
        np.cumsum(squared, axis=0, out=squared)
        # Samples as near as the last neighbour vote too, so that their order cannot matter.
        last = min(NEIGHBOURS, len(self.X)) - 1
        is_near = squared <= np.partition(squared, last)[:, :, last, None]
        return scores_from_votes((is_near / np.sqrt(np.maximum(squared, 1e-6))) @ self.votes)


def knn(training: Training, sizes: Integers) -> Neighbours:
    memberships = np.eye(len(training.class_sizes()))[training.y]
    votes = memberships * training.sample_weights()[:, None]
    return Neighbours(training.X, votes.astype(np.float32), sizes)
