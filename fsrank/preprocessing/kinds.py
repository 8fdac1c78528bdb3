"""The kind of data in a matrix, which decides how it is transformed."""

from enum import StrEnum

import numpy as np

from fsrank.arrays import Floats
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
    values = X[:, :: max(1, X.size // _CELLS_SAMPLED)]
    values = values[~np.isnan(values)]
    if values.size == 0:
        return Kind.LOG
    low, high = np.quantile(values, [0.001, 0.999])
    if values.min() < 0:
        # Background subtraction leaves some raw intensities below zero, but far from symmetric.
        skewed = high > _LARGEST_LOG and high > -4 * low and _is_long_tailed(values)
        return Kind.INTENSITIES if skewed else Kind.LOG
    whole = bool(np.all(values == np.round(values)))
    if not whole and _has_constant_total(X):
        return Kind.COMPOSITIONS
    if not _is_long_tailed(values):
        return Kind.LOG
    # Rounded intensities are whole too, but only counts crowd towards zero.
    if whole and values.max() > 10 and values.min() <= 20 and X.shape[1] >= _FEWEST_PARTS:
        return Kind.COUNTS
    return Kind.INTENSITIES if values.max() > _LARGEST_LOG else Kind.LOG


def _is_long_tailed(values: Floats) -> bool:
    low, middle, high = np.quantile(values, [0.005, 0.5, 0.995])
    return bool(high - middle > 2 * (middle - low))


def _has_constant_total(X: Floats) -> bool:
    totals = np.array([np.nansum(row) for row in X[:200]])
    return X.shape[1] >= _FEWEST_PARTS and any(
        np.mean(np.abs(totals / whole - 1) < 0.02) > 0.9 for whole in (1, 100)
    )
