"""A problem cut down to a fixed size, on which label-aware metafeatures take milliseconds."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank.data.problem import Problem
from fsrank.metamodels.metafeatures.columns import filled, filled_blocks, largest
from fsrank.preprocessing.step import Context
from fsrank.preprocessing.transforming import fit_transform

MOST_SAMPLES = 400
MOST_FEATURES = 2000


@dataclass(frozen=True, eq=False)
class Subsample:
    """`X` is complete, in single precision, and from 0 to 1. `y` and `groups` count from 0."""

    X: Floats
    y: Integers
    groups: Integers
    members: Floats
    """Classes by samples: 1 where the sample is of the class."""
    similarity: Floats
    """The samples' inner products over all centred features, those left out of `X` too."""


def draw_subsample(problem: Problem, by_kind: bool) -> Subsample:
    """Keep a stratified share of many samples, and the most telling of many features."""
    rows = _thinned(problem.y)
    X = problem.X if len(rows) == len(problem.y) else problem.X[rows]
    y, groups = (
        np.unique(each[rows], return_inverse=True)[1] for each in (problem.y, problem.groups)
    )
    if by_kind:
        X = fit_transform(X, Context(problem.kind, y, problem.has_gaps))(X)
    members = (y == np.arange(y.max() + 1)[:, None]).astype(np.float32)
    similarity = np.zeros((len(y), len(y)), np.float32)
    strengths = []
    for block in map(_unit_range, filled_blocks(X)):
        block -= block.mean(axis=0)
        similarity += block @ block.T
        strengths.append(ratio(*scatter(block, members)))
    kept = largest(np.concatenate(strengths), MOST_FEATURES)
    return Subsample(_unit_range(filled(X.take(kept, axis=1))), y, groups, members, similarity)


def scatter(X: Floats, members: Floats) -> tuple[Floats, Floats]:
    """Each feature's sum of squares between classes, and in all.

    `members` may have a leading axis of folds: matrix products then serve all folds at once.
    """
    sizes = members.sum(axis=-1, keepdims=True)
    sums = (members.reshape(-1, len(X)) @ X).reshape(*members.shape[:-1], -1)
    of_the_mean = sums.sum(axis=-2) ** 2 / sizes.sum(axis=-2)
    between = ratio(sums**2, sizes).sum(axis=-2) - of_the_mean
    total = members.sum(axis=-2) @ X**2 - of_the_mean
    # What is left of a constant feature is rounding error.
    varies = total > 1e-3
    return between * varies, total * varies


def _unit_range(X: Floats) -> Floats:
    low = X.min(axis=0)
    return ratio(X - low, X.max(axis=0) - low).astype(np.float32)


def _thinned(y: Integers) -> Integers:
    """Evenly spaced samples of each class. A small class keeps enough to be cross-validated."""
    share = min(1, MOST_SAMPLES / len(y))
    kept = []
    for label in np.unique(y):
        rows = np.flatnonzero(y == label)
        count = max(round(share * len(rows)), min(len(rows), 10))
        kept.append(rows[np.arange(count) * len(rows) // count])
    return np.sort(np.concatenate(kept))
