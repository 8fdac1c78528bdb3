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
_CUTS = (0.15, 0.3, 0.5, 0.7, 0.85)
_COMPETING, _TAKEN = 600, 100


def chi2(subsample: Subsample, training: Mask) -> Floats:
    between, _ = scatter(subsample.X, training[:, None] * subsample.members)
    return ratio(between, training.astype(np.float32) @ subsample.X)


def fisher(subsample: Subsample, training: Mask) -> Floats:
    return ratio(*scatter(subsample.X, training[:, None] * subsample.members))


def ranks(subsample: Subsample, training: Mask) -> Floats:
    """Fisher's score of ranks, which like a forest is blind to outliers."""
    ranked = lowest_ranks(np.ascontiguousarray(subsample.X.T)).astype(np.float32)
    return ratio(*scatter(ranked.T / len(subsample.y), training[:, None] * subsample.members))


def splits(subsample: Subsample, training: Mask) -> Floats:
    """How well the best of a few cuts parts the classes, as at the root of a tree."""
    X, members = subsample.X, training[:, None] * subsample.members
    cuts = np.sort(X, axis=0)[(np.array(_CUTS) * (len(X) - 1)).astype(int)]
    scores = [ratio(*scatter((cut < X).astype(np.float32), members)) for cut in cuts]
    return np.stack(scores).max(axis=0)


def diverse(subsample: Subsample, training: Mask) -> Floats:
    """As mRMR: in turn, the feature with most relevance for its likeness to those already taken."""
    X, folds = subsample.X[:, :_COMPETING], np.arange(len(training))
    between, total = scatter(X, training[:, None] * subsample.members)
    relevance = ratio(between, total - between + 1e-6).clip(min=0) + 1e-9
    directions = ratio(centred(X), np.linalg.norm(centred(X), axis=0))
    likeness = np.abs(directions.T @ directions).clip(min=0.001)
    scores = np.zeros((len(training), subsample.X.shape[1]), np.float32)
    redundancy = np.full_like(relevance, 1e-6)
    for place in range(min(_TAKEN, X.shape[1]), 0, -1):
        taken = (relevance / redundancy).argmax(axis=1)
        scores[folds, taken], relevance[folds, taken] = place, -1
        redundancy += likeness[taken]
    return scores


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
