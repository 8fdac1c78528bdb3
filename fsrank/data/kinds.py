"""The kind of data in a matrix, which decides how it is transformed."""

from enum import StrEnum

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import is_whole
from fsrank.errors import look_up

# No logarithm of a measurement gets this large.
_LARGEST_LOG = 40
_FEWEST_PARTS = 5
_CELLS_SAMPLED = 200_000


class Kind(StrEnum):
    COUNTS = "counts"
    COMPOSITIONS = "compositions"
    INTENSITIES = "intensities"
    LOG = "log"


_SPELLINGS = {kind.value: kind for kind in Kind} | {
    "count": Kind.COUNTS,
    "composition": Kind.COMPOSITIONS,
    "intensity": Kind.INTENSITIES,
}


def kind_of(X: Floats, stated: str | None = None) -> Kind:
    """The kind that the user stated, or else the one that the values show."""
    if stated is not None:
        return look_up(_SPELLINGS, stated, "kind of data")
    values = some_columns(X)
    values = values[~np.isnan(values)]
    if values.size == 0:
        return Kind.LOG
    low, middle, high = np.quantile(values, [0.005, 0.5, 0.995])
    is_long_tailed = high - middle > 2 * (middle - low)
    if values.min() < 0:
        # Background subtraction leaves some raw intensities below zero, but far from symmetric.
        is_raw = is_long_tailed and high > _LARGEST_LOG and high > -3 * low
        return Kind.INTENSITIES if is_raw else Kind.LOG
    if X.shape[1] >= _FEWEST_PARTS:
        if _are_counts(values):
            return Kind.COUNTS
        if _has_constant_total(X):
            return Kind.COMPOSITIONS
    are_ratios = low > 0 and high > max(8 * middle, 2)
    is_raw = are_ratios or middle > 100 or (is_long_tailed and values.max() > _LARGEST_LOG)
    return Kind.INTENSITIES if is_raw else Kind.LOG


def some_columns(X: Floats) -> Floats:
    """Enough evenly spaced columns to show how the values are distributed."""
    return X[:, :: max(1, X.size // _CELLS_SAMPLED)]


def _are_counts(values: Floats) -> bool:
    """Rounded intensities and codes are whole too, but only counts run from near 1 to many."""
    many = values.max() > (4 if values.min() == 0 else 10)
    return bool(many and values[values > 0].min() < 10 and is_whole(values))


def _has_constant_total(X: Floats) -> bool:
    totals = np.array([np.nansum(row) for row in X[:200]])
    return any(np.mean(np.abs(totals / whole - 1) < 0.02) > 0.9 for whole in (1, 100))
