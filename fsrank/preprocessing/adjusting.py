"""Rearrange training values so that batches, covariates and depth no longer go with the class.

Only training samples are adjusted. What is learned from them then needs no sample's batch.
"""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.blocks import column_blocks
from fsrank._runtime.numerics import orthonormal_basis
from fsrank.data.batches import class_counts, within_batch_weights, within_batches
from fsrank.data.covariates import fit_coding
from fsrank.data.kinds import Kind, some_columns
from fsrank.data.problem import Problem
from fsrank.preprocessing.depth import follows_strata, log_depths

_FEW_MOVED = 0.07


@dataclass(frozen=True)
class Confounders:
    """Of some training samples. `y` and `batches` count from 0."""

    y: Integers
    batches: Integers
    dealt: Integers
    """The batch that each sample is moved to, so that every class has the same mix of batches."""
    covariates: Floats
    """Samples by terms."""

    @property
    def efficiency(self) -> float:
        """The share of the samples' information on the classes that is left within batches."""
        if np.array_equal(self.dealt, self.batches):
            return 1.0
        plain, within = (within_batch_weights(self.y, b) for b in (0 * self.batches, self.batches))
        return float(plain @ plain / (within @ within))


def confounders_of(
    problem: Problem, rows: Integers, X: Floats, seed: tuple[int, ...]
) -> Confounders:
    """`X` holds the raw values of the `rows`."""
    y, batches = (
        np.unique(each[rows], return_inverse=True)[1] for each in (problem.y, problem.batch_codes)
    )
    terms: list[Floats] = [np.empty((len(rows), 0))]
    if (covariates := problem.covariates) is not None:
        terms.append(fit_coding(covariates[rows])(covariates[rows]))
    depths = lasting_depths(X, problem.kind) if problem.normalise else None
    if depths is not None and follows_strata(within_batches(depths, batches), y):
        terms.append(depths[:, None])
    # The loss of a number or of survival gives each batch its own baseline, so no sample moves.
    must_move = batches.any() and problem.numeric is None
    dealt = _dealt(y, batches, np.random.default_rng((*seed, 1))) if must_move else batches
    return Confounders(y, batches, dealt, np.hstack(terms))


def adjusted(X: Floats, confounders: Confounders | None) -> Floats:
    """Of a complete matrix. Each feature keeps its values, which only change places.

    Shifted values would lose their ties, and a forest would read the shift in a sparse feature.
    """
    change = None if confounders is None else _change(confounders)
    if change is None:
        return X
    effects, estimator = (each.astype(X.dtype) for each in change)
    result = np.empty_like(X)
    for columns in column_blocks(X):
        block = X[:, columns].T.copy()
        order = np.argsort(block + block @ estimator.T @ effects.T, axis=1)
        np.put_along_axis(block, order, np.sort(block, axis=1), axis=1)
        result[:, columns] = block.T
    return result


def _change(confounders: Confounders) -> tuple[Floats, Floats] | None:
    """Two matrices, whose product with a feature's values is what to add to them."""
    y, batches, dealt = confounders.y, confounders.batches, confounders.dealt
    if np.array_equal(dealt, batches) and not confounders.covariates.size:
        return None
    classes, sites = np.eye(y.max() + 1)[y], np.eye(batches.max() + 1)
    both = np.hstack([sites[batches], classes])
    covariates = orthonormal_basis(confounders.covariates, beyond=sites[batches])
    # The class is in the model of the batches, or they would take part of its effect with them.
    without_covariates = np.eye(len(y)) - covariates @ covariates.T
    offsets = (np.linalg.pinv(both) @ without_covariates)[: len(sites)]
    return (
        np.hstack([sites[dealt] - sites[batches], -covariates]),
        np.vstack([offsets, covariates.T]),
    )


def _dealt(y: Integers, batches: Integers, rng: np.random.Generator) -> Integers:
    """As few samples as possible move."""
    counts, dealt = class_counts(y, batches), batches.copy()
    shares = np.cumsum(counts.sum(axis=1)) / len(y)
    for label, present in enumerate(counts.T):
        wanted = np.diff(np.rint(shares * present.sum()).astype(int), prepend=0)
        leaving = [
            rng.choice(np.flatnonzero((y == label) & (batches == batch)), excess, replace=False)
            for batch, excess in enumerate(np.maximum(present - wanted, 0))
        ]
        arriving = np.repeat(np.arange(len(wanted)), np.maximum(wanted - present, 0))
        dealt[np.concatenate(leaving)] = rng.permutation(arriving)
    return batches if _is_slight(counts, np.mean(dealt != batches)) else dealt


def _is_slight(counts: Integers, moved: np.floating) -> bool:
    """Moving samples adds noise, which is not worth it for an imbalance that chance would give."""
    expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / counts.sum()
    freedom = (counts.shape[0] - 1) * (counts.shape[1] - 1)
    chi_squared = np.sum((counts - expected) ** 2 / expected)
    return bool(moved < _FEW_MOVED and chi_squared < freedom + 4 * np.sqrt(2 * freedom))


def lasting_depths(X: Floats, kind: Kind) -> Floats | None:
    """The log depths, if they outlast normalising: in low counts, zeros or gaps."""
    values = some_columns(X)
    has_floor = np.mean(~np.isfinite(values) | (values == np.fmin.reduce(values, axis=None))) > 0.01
    return log_depths(X, kind) if kind is Kind.COUNTS or has_floor else None
