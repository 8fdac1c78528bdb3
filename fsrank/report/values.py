"""The values that the figures show: on the models' log scale, but with their gaps still open."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank._runtime.threads import serial_blas
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.preprocessing.pipeline import Preprocessor, fit_preprocessor
from fsrank.preprocessing.step import Context

_PCA_FEATURES = 1000
_OUTLYING = 5
"""In robust standard deviations."""
_MOST_OUTLIERS = 6
_CELLS_AT_ONCE = 2_000_000


class Components(NamedTuple):
    coordinates: Floats
    """The first two of each sample."""
    shares: Floats
    """Of the variance."""


@dataclass(frozen=True)
class Values:
    problem: Problem

    @cached_property
    def _fitted(self) -> tuple[Preprocessor, Components]:
        """All that is needed of the prepared matrix, which is too large to keep."""
        data = self.problem
        context = Context(
            data.kind, data.strata, data.has_gaps, data.normalise, data.has_references
        )
        preprocessor, scaled = fit_preprocessor(data.marked(), context)
        return preprocessor, principal_components(scaled, preprocessor.scaling.unit)

    @property
    def components(self) -> Components:
        return self._fitted[1]

    @property
    def scale(self) -> str:
        return "the data's own scale" if self.problem.kind is Kind.LOG else "the log2 scale"

    @property
    def _levels_batches(self) -> bool:
        return bool(self.problem.batch_codes.any()) and not self.problem.coincidence

    @property
    def description(self) -> str:
        """What `of` gives, for a caption."""
        levelled = ", less each batch's own offset" * self._levels_batches
        return f"after preprocessing, on {self.scale}{levelled}"

    def of(self, columns: Integers) -> Floats:
        """Samples by these features. One that preprocessing leaves out is all NaN."""
        problem, preprocessor = self.problem, self._fitted[0]
        places = np.full(len(problem.features), -1)
        places[preprocessor.kept] = np.arange(len(preprocessor.kept))
        places, values = places[columns], np.empty((len(problem.X), len(columns)))
        step = max(1, _CELLS_AT_ONCE // len(problem.features))
        for rows in (slice(start, start + step) for start in range(0, len(values), step)):
            values[rows] = preprocessor.logged(problem.marked(rows)).take(places, axis=1)
        values[:, places < 0] = np.nan
        if self._levels_batches:
            return without_batch_offsets(values, problem.strata, problem.batch_codes)
        return values

    @cached_property
    def outliers(self) -> Integers:
        """The samples that lie far from the others of their stratum and batch, furthest first."""
        offsets, batches = self.components.coordinates.copy(), self.problem.batch_codes
        cells = self.problem.strata * len(offsets) + batches
        for each in np.unique(cells):
            offsets[cells == each] -= np.median(offsets[cells == each], axis=0)
        # One platform's samples may all vary more than another's.
        own = [np.median(np.abs(offsets[batches == each]), axis=0) for each in np.unique(batches)]
        deviations = 1.48 * np.maximum(np.median(np.abs(offsets), axis=0), own)[batches]
        distances = np.linalg.norm(ratio(offsets, deviations), axis=1)
        furthest = np.argsort(-distances)[:_MOST_OUTLIERS]
        return furthest[distances[furthest] > _OUTLYING]


def without_batch_offsets(values: Floats, strata: Integers, batches: Integers) -> Floats:
    """The strata then differ as they do within batches, however unevenly the batches hold them."""
    is_gap, members = np.isnan(values), np.eye(batches.max() + 1)[batches]
    filled, groups = np.where(is_gap, 0, values), np.eye(strata.max() + 1)[strata]
    with serial_blas():
        sums, counts = members.T @ filled, members.T @ ~is_gap
        filled -= ratio(sums, counts)[batches]
        filled[is_gap] = 0
        mixes = (members.T @ groups / np.bincount(batches)[:, None])[batches]
        effects = np.linalg.pinv(groups - mixes, 1e-8) @ filled
        filled += (mixes - groups.mean(axis=0)) @ effects
    filled += ratio(sums.sum(axis=0), counts.sum(axis=0))
    filled[is_gap] = np.nan
    return filled


def principal_components(scaled: Floats, units: Floats) -> Components:
    """Of the most variable features. `units` has what one step of each scaled feature is worth."""
    means, units = scaled.mean(axis=0), np.nan_to_num(units, posinf=0)
    variances = np.einsum("sf,sf->f", scaled, scaled) / len(scaled) - means**2
    widest = np.argsort(-np.sqrt(variances.clip(0)) * units)[:_PCA_FEATURES]
    X = (scaled[:, widest] - means[widest]).astype(float) * units[widest]
    X = np.pad(X / (np.abs(X).max() or 1), ((0, 0), (0, 1)))  # one feature gets a second axis
    is_wide = X.shape[1] > len(X)
    with serial_blas():
        squares, axes = np.linalg.eigh(X @ X.T if is_wide else X.T @ X)
    squares, axes = squares[::-1].clip(0), axes[:, :-3:-1]
    coordinates = axes * np.sqrt(squares[:2]) if is_wide else X @ axes
    return Components(coordinates, ratio(squares[:2], squares.sum()))
