"""The independent units of a study, and what may explain their values besides the outcome.

A unit is the samples of one subject that have one outcome. Units are compared within blocks: a
subject that has several classes, or else a batch.
"""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import orthonormal_basis
from fsrank.data.covariates import fit_coding, is_complete
from fsrank.data.problem import Problem


@dataclass(frozen=True)
class Units:
    """Units are numbered block by block."""

    rows: Integers
    """The samples, unit by unit."""
    sizes: Integers
    """Samples in each unit."""
    blocks: Integers
    nuisance: Floats
    """Units by terms: an orthonormal basis of the batches and covariates, beyond the blocks."""

    @property
    def firsts(self) -> Integers:
        """A sample of each unit."""
        return self.rows[np.cumsum(self.sizes) - self.sizes]

    @property
    def freedom(self) -> int:
        return len(self.sizes) - len(np.unique(self.blocks)) - self.nuisance.shape[1]

    def means(self, by_sample: Floats) -> Floats:
        return _run_means(by_sample[self.rows], self.sizes)

    def residuals(self, by_unit: Floats) -> Floats:
        """What neither blocks, batches nor covariates explain, along the first axis."""
        centred = _centred(by_unit, self.blocks)
        basis = self.nuisance.astype(centred.dtype)
        return centred - basis @ (basis.T @ centred) if basis.size else centred

    def leverages(self) -> Floats:
        return 1 / np.bincount(self.blocks)[self.blocks] + (self.nuisance**2).sum(axis=1)


def units_of(problem: Problem, more_terms: Floats | None = None, curved: bool = True) -> Units:
    """`more_terms`, by sample, are allowed for as covariates are."""
    rows, batches = _usable_rows(problem), problem.batch_codes
    outcomes = problem.numeric.columns.values() if problem.numeric else [problem.y]
    cells, unit = np.unique(
        np.column_stack([problem.groups, *outcomes])[rows], axis=0, return_inverse=True
    )
    unit, subject = unit.ravel(), cells[:, 0].astype(int)
    sites = np.eye(batches.max() + 1)[batches]
    batch = np.zeros(len(cells), int)
    batch[unit] = batches[rows]
    spans_batches = np.bincount(unit, batches[rows] != batch[unit]) > 0
    # A number may differ far more between subjects than within one, so it is never paired.
    is_paired = (np.bincount(subject)[subject] > 1) & (problem.numeric is None)
    block = np.where(is_paired, -2 - subject, np.where(spans_batches, -1, batch))
    block = np.unique(block, return_inverse=True)[1]

    order = np.argsort(block, kind="stable")
    rows, sizes = rows[np.lexsort((unit, block[unit]))], np.bincount(unit)[order]
    terms = [sites[rows], *([] if more_terms is None else [more_terms[rows]])]
    if (covariates := problem.covariates) is not None:
        terms.append(fit_coding(covariates[rows], curved)(covariates[rows]))
    nuisance = orthonormal_basis(_centred(_run_means(np.hstack(terms), sizes), block[order]))
    return Units(rows, sizes, block[order], nuisance)


def _usable_rows(problem: Problem) -> Integers:
    """Where a covariate is missing, features that follow it would pass for signal."""
    if problem.covariates is not None:
        complete = np.flatnonzero(is_complete(problem.covariates))
        has_every_class = len(np.unique(problem.y[complete])) == problem.y.max() + 1
        if 2 * len(complete) >= len(problem.y) and has_every_class:
            return complete
    return np.arange(len(problem.y))


def _run_means(values: Floats, sizes: Integers) -> Floats:
    if len(sizes) == len(values):
        return values
    sums = np.add.reduceat(values, np.cumsum(sizes) - sizes, axis=0)
    return sums / sizes[:, None].astype(values.dtype)


def _centred(values: Floats, blocks: Integers) -> Floats:
    return values - _run_means(values, np.bincount(blocks))[blocks]
