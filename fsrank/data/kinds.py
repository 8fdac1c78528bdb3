"""The kind of data in a matrix, which decides how it is transformed.

A few columns may be of another sort than the rest, as a weight is beside gene expression. So no
rule here turns on the values of a few columns.
"""

from enum import StrEnum

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import column_medians
from fsrank.errors import look_up

MANY_FEATURES = 100
"""From this many features up, most can be taken not to change, and so to show a sample's depth."""
LARGEST_VALUE = 1e100
"""Values are cut off here, where their sums and squares are still finite."""

# No logarithm of a measurement gets this large.
_LARGEST_LOG = 40
_FEWEST_PARTS = 5
_FEWEST_TAXA = 30
_MOST_ODD_COLUMNS = 10
_CELLS_SAMPLED = 200_000


class Kind(StrEnum):
    COUNTS = "counts"
    COMPOSITIONS = "compositions"
    INTENSITIES = "intensities"
    LOG = "log"

    @property
    def is_by_total(self) -> bool:
        return self in (Kind.COUNTS, Kind.COMPOSITIONS)


_SPELLINGS = {kind.value: kind for kind in Kind} | {
    "count": Kind.COUNTS,
    "composition": Kind.COMPOSITIONS,
    "intensity": Kind.INTENSITIES,
}


def kind_of(X: Floats, stated: str | None = None) -> Kind:
    """The kind that the user stated, or else the one that the values show."""
    if stated is not None:
        return look_up(_SPELLINGS, stated, "kind of data")
    columns = usual_columns(X)
    values = columns[~np.isnan(columns)]
    if values.size == 0:
        return Kind.LOG
    low, middle, high = np.quantile(values, [0.005, 0.5, 0.995])
    is_long_tailed = high - middle > 2 * (middle - low)
    if values.min() < 0:
        # Background subtraction leaves some raw intensities below zero, but far from symmetric.
        is_raw = is_long_tailed and high > _LARGEST_LOG and high > -3 * low
        return Kind.INTENSITIES if is_raw else Kind.LOG
    if _are_percentages(columns) and not _are_shares(X, 100):
        return Kind.LOG
    if is_library(X) and _are_counts(columns, values):
        return Kind.COUNTS
    if _are_shares(X, 1) or _are_shares(X, 100):
        return Kind.COMPOSITIONS
    if values.min() == 0 and is_far_above_zero(values):
        # Zeros that stand for gaps say nothing about the scale.
        return kind_of(np.where(columns > 0, columns, np.nan))
    are_ratios = low > 0 and high > max(8 * middle, 2) and _samples_are_skewed(columns)
    is_raw = are_ratios or middle > 100 or (is_long_tailed and values.max() > _LARGEST_LOG)
    return Kind.INTENSITIES if is_raw else Kind.LOG


def some_columns(X: Floats, cells: int = _CELLS_SAMPLED) -> Floats:
    """Enough evenly spaced columns to show how the values are distributed."""
    return X[:, :: max(1, min(X.size // cells, X.shape[1] // MANY_FEATURES))]


def usual_columns(X: Floats, cells: int = _CELLS_SAMPLED) -> Floats:
    """Some columns, cut off at values that more than a few of them reach."""
    columns = np.clip(some_columns(X, cells), -LARGEST_VALUE, LARGEST_VALUE)
    lows, highs = np.fmin.reduce(columns), np.fmax.reduce(columns)
    lows, highs = np.sort(lows[~np.isnan(lows)]), np.sort(highs[~np.isnan(highs)])
    if not len(lows):
        return columns
    odd = most_odd_columns(len(lows))
    return np.clip(columns, lows[odd], highs[-1 - odd], out=columns)


def most_odd_columns(n_features: int) -> int:
    return min((n_features + 3) // 6, _MOST_ODD_COLUMNS)


def is_library(X: Floats) -> bool:
    """Whether counts could be shares of a sample's reads: many, or as sparse as taxa are."""
    if X.shape[1] >= MANY_FEATURES:
        return True
    return X.shape[1] >= _FEWEST_TAXA and bool(np.mean(X == 0) > 1 / 3)


def is_far_above_zero(values: Floats) -> bool:
    """Counts, concentrations and most logarithms run down to zero; peak areas stop well short."""
    positive = np.count_nonzero(values > 0)
    return bool(np.count_nonzero((values > 0) & (values < 5)) < positive / 1000)


def _are_counts(columns: Floats, values: Floats) -> bool:
    """Rounded intensities and codes are whole too, but only counts run from near 1 to many.

    Estimated counts are fractions where a read fits several genes, and whole elsewhere.
    """
    positive = values[values > 0]
    many = values.max() > (4 if len(positive) < len(values) / 2 else 10)
    if not many or np.any((columns > 0) & (columns < 10), axis=0).sum() < 2:
        return False
    is_whole = positive == np.round(positive)
    if is_whole.mean() > 0.9:
        return True
    # Rounding to one decimal makes a tenth of any values whole.
    few_reads = is_whole[positive < 100]
    return bool(few_reads.mean() > 0.25 and values.max() > _LARGEST_LOG)


def _samples_are_skewed(columns: Floats) -> bool:
    """Logs of cohorts on different scales are skewed together, but not within a sample."""
    return bool(np.mean(np.fmax.reduce(columns, axis=1) > 3 * column_medians(columns.T)) > 0.25)


def _are_percentages(columns: Floats) -> bool:
    """Each feature is bounded by 100, as methylation is, and many come close."""
    highs = np.fmax.reduce(columns)
    return bool(np.nanmax(highs) <= 100 and np.sum(highs > 90) > max(2, len(highs) / 10))


def _are_shares(X: Floats, whole: float) -> bool:
    """Samples add up to the whole or, if parts were filtered out, to no more than that."""
    rows = X[:: max(1, len(X) // 50)]
    is_part = (np.fmin.reduce(rows) >= 0) & (np.fmax.reduce(rows) <= 1.02 * whole)
    n_parts = is_part.sum()
    if n_parts < _FEWEST_PARTS or np.nansum(rows[0], where=is_part) > 3 * whole:
        return False
    shares = np.nan_to_num(rows[:, is_part]) / whole
    is_empty = np.isnan(rows).all(axis=0)
    if np.sum(~is_part & ~is_empty) > most_odd_columns(X.shape[1]):
        return False
    totals = shares.sum(axis=1)
    # An odd column within the bounds, such as an age beside percentages, has a large mean.
    odd = shares[:, np.argsort(-shares.mean(axis=0))[:_MOST_ODD_COLUMNS]]
    if (np.mean(np.abs(np.c_[totals, totals[:, None] - odd] - 1) < 0.02, axis=0) > 0.9).any():
        return True
    # A few parts lead. Betas, which may add up to less than 100 too, all stay under 1.
    is_uneven = np.median(shares) < shares.mean() / 2 and shares.max() > 0.02
    least_top = 0.3 if n_parts >= 50 else 0.9
    fills = n_parts >= 10 and np.quantile(totals, 0.8) > least_top
    return bool(is_uneven and fills and totals.max() <= 1.02)
