"""Bring each kind of data to a log scale."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.stored import stored
from fsrank.data.kinds import Kind, some_columns
from fsrank.preprocessing.step import Context, Step


@stored("Transform", kind="kind", floor="floor", kept="kept")
@dataclass(frozen=True)
class Transform(Step):
    """`floor` stands for zero, on the scale at which the logarithm is taken."""

    kind: Kind
    floor: float
    kept: Integers
    """The features that come out. All of them count towards a sample's total."""

    def __call__(self, X: Floats) -> Floats:
        kept = X if len(self.kept) == X.shape[1] else X.take(self.kept, axis=1)
        if self.kind == Kind.LOG:
            return kept
        if self.kind == Kind.INTENSITIES:
            values = np.maximum(kept, self.floor)
            return np.log2(values, out=values)
        values = np.maximum(kept, 0)
        values *= 1e6 / _totals(X)[:, None]
        values += self.floor
        np.log2(values, out=values)
        if self.kind == Kind.COMPOSITIONS:
            measured = np.maximum((~np.isnan(values)).sum(axis=1), 1)
            values -= (_sums(values) / measured)[:, None]
        return values

    def columns(self, given: Integers) -> Integers:
        return given[self.kept]


def fit_transform(X: Floats, context: Context) -> Transform:
    """Counts become log counts per million, compositions centred log-ratios, intensities logs."""
    kind, everything = context.kind, np.arange(X.shape[1])
    if kind is Kind.LOG:
        return Transform(kind, 0.0, everything)
    if kind is Kind.INTENSITIES:
        return Transform(kind, _noise_floor(X), everything)
    detected = X > 0
    # One read, or the least that a typical sample detects, per million.
    least = 1.0 if kind is Kind.COUNTS else np.min(X, axis=1, where=detected, initial=np.inf) / 2
    per_million = least * 1e6 / _totals(X)
    floor = float(np.median(per_million[np.isfinite(per_million)])) if detected.any() else 1.0
    common = _is_common(detected, context.strata)
    return Transform(kind, floor, everything[common] if common.any() else everything)


def _is_common(detected: Mask, y: Integers) -> Mask:
    """A feature of the smallest class alone must not count as rare."""
    smallest_class = np.unique(y, return_counts=True)[1].min()
    return np.asarray(detected.sum(axis=0) >= max(2, min(len(y) / 10, smallest_class / 2)))


def _noise_floor(X: Floats) -> float:
    """Negative intensities are noise, and show its size; without them, half the least detected."""
    values = some_columns(X)
    negative, positive = values[values < 0], values[values > 0]
    if len(negative) > values.size / 1000:
        return float(-np.median(negative))
    return float(positive.min() / 2) if len(positive) else 1.0


def _sums(X: Floats) -> Floats:
    sums = X.sum(axis=1)
    return np.nansum(X, axis=1) if np.isnan(sums).any() else sums


def _totals(X: Floats) -> Floats:
    totals = _sums(X)
    return np.where(totals > 0, totals, 1.0)
