"""Quick stand-ins for feature selectors. Each scores the features of all folds at once.

A selector takes a subsample and, folds by samples, which samples train. Higher scores are better.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.numerics import lowest_ranks, ratio
from fsrank.metamodels.metafeatures.columns import centred, largest
from fsrank.metamodels.metafeatures.subsample import Subsample, scatter

_NEIGHBOURS = 6
"""One more than ReliefF's five, since a fold holds out a fifth of them."""
_JOINTLY_WEIGHED = 300
_PENALTY = 30


def chi2(subsample: Subsample, training: Mask) -> Floats:
    between, _ = scatter(subsample.X, training[:, None] * subsample.members)
    return ratio(between, training.astype(np.float32) @ subsample.X)


def fisher(subsample: Subsample, training: Mask) -> Floats:
    return ratio(*scatter(subsample.X, training[:, None] * subsample.members))


def ranks(subsample: Subsample, training: Mask) -> Floats:
    """Fisher's score of ranks, which like a forest is blind to outliers."""
    ranked = lowest_ranks(np.ascontiguousarray(subsample.X.T)).astype(np.float32)
    return ratio(*scatter(ranked.T / len(subsample.y), training[:, None] * subsample.members))


def margin(subsample: Subsample, training: Mask) -> Floats:
    """Ridge weights of the features of highest Fisher score. Like an SVM, it sees them jointly."""
    standard = ratio(centred(subsample.X), subsample.X.std(axis=0))
    scores = np.zeros((len(training), subsample.X.shape[1]), np.float32)
    for fold, strengths in enumerate(fisher(subsample, training)):
        features = largest(strengths, _JOINTLY_WEIGHED)
        X, targets = standard[:, features][training[fold]], subsample.members.T[training[fold]]
        duals = np.linalg.solve(X @ X.T + _PENALTY * np.eye(len(X)), centred(targets))
        scores[fold, features] = np.sum((duals.T @ X) ** 2, axis=0)
    return scores


def relief(subsample: Subsample, training: Mask) -> Floats:
    """Neighbours are found once. A fold counts those whose two samples both train."""
    distances = subsample.similarity.diagonal() - 2 * subsample.similarity
    np.fill_diagonal(distances, np.inf)
    alike = subsample.y[:, None] == subsample.y
    scores = np.zeros((len(training), subsample.X.shape[1]), np.float32)
    for sign, candidates in ((1, ~alike), (-1, alike)):
        eligible = np.where(candidates, distances, np.inf)
        nearest = np.argsort(eligible, axis=1, kind="stable")[:, :_NEIGHBOURS].T
        exists = np.isfinite(eligible[np.arange(len(eligible)), nearest])
        counted = (training[:, None] & training[:, nearest] & exists).astype(np.float32)
        weights = sign * ratio(counted, counted.sum(axis=(1, 2), keepdims=True))
        for place, neighbours in enumerate(nearest):
            scores += weights[:, place] @ np.abs(subsample.X - subsample.X[neighbours])
    return scores
