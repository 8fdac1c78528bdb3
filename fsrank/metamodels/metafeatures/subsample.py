"""A problem cut down to a fixed size, on which label-aware metafeatures take milliseconds."""

from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank.data.problem import Problem
from fsrank.metamodels.metafeatures.columns import filled, filled_blocks, largest
from fsrank.preprocessing.adjusting import adjusted, confounders_of
from fsrank.preprocessing.pipeline import STEPS
from fsrank.preprocessing.step import Context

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
    """The samples' inner products over all centred features, those left out of `X` too. The
    features are scaled to a mean variance of 1."""


def draw_subsample(problem: Problem, by_kind: bool) -> Subsample:
    """Keep a stratified share of many samples, and the most telling of many features."""
    rows = _thinned(problem.y)
    y, groups = (
        np.unique(each[rows], return_inverse=True)[1] for each in (problem.y, problem.groups)
    )
    X = _preprocessed(problem, rows, y) if by_kind else _of_rows(problem.X, rows)
    members = (y == np.arange(y.max() + 1)[:, None]).astype(np.float32)
    similarity = np.zeros((len(y), len(y)), np.float32)
    strengths = []
    for block in map(_unit_range, filled_blocks(X)):
        block -= block.mean(axis=0)
        similarity += block @ block.T
        strengths.append(ratio(*scatter(block, members)))
    similarity *= ratio(len(y) * X.shape[1], np.trace(similarity))
    kept = largest(np.concatenate(strengths), MOST_FEATURES)
    return Subsample(_unit_range(filled(X.take(kept, axis=1))), y, groups, members, similarity)


def _preprocessed(problem: Problem, rows: Integers, y: Integers) -> Floats:
    """As a fold would be, but fitted once: normalised, and free of batches and covariates."""
    X = raw = _of_rows(problem.marked(), rows)
    context = Context(problem.kind, y, problem.has_gaps, problem.normalise, problem.has_references)
    context = replace(context, logs_too=True)
    for fit in STEPS:
        if step := fit(X, context):
            X = step(X)
            context = replace(context, may_have_gaps=context.may_have_gaps or step.opens_gaps)
    return adjusted(X, confounders_of(problem, rows, raw, (0,)))


def _of_rows(X: Floats, rows: Integers) -> Floats:
    """A wide matrix is not copied without need."""
    return X if len(rows) == len(X) else X[rows]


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
