"""How deeply each sample was sequenced, or how much of it was loaded. All logs are to base 2."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import centred_ranks, column_medians, ratio
from fsrank._runtime.stored import stored
from fsrank.data.kinds import (
    LARGEST_VALUE,
    MANY_FEATURES,
    Kind,
    is_library,
    most_odd_columns,
    some_columns,
)
from fsrank.preprocessing.zeros import zeros_are_gaps

ENOUGH_READS = 10
"""From here up, a count hardly depends on chance."""

_FEATURES_SEARCHED = 2000
_MOST_CANDIDATES = 400
_FEWEST_CANDIDATES = 40
_CELLS_SAMPLED = 10_000
# Olink's NPX, log ratios and z-scores all reach below this; logged intensities do not.
_LEAST_LOGGED_INTENSITY = 2


@stored("Anchors", columns="columns", levels="levels")
@dataclass(frozen=True)
class Anchors:
    """Steady features that nearly every training sample has, and their mean logs."""

    columns: Integers
    levels: Floats

    def offsets(self, logs: Floats) -> Floats:
        """Each sample's median log ratio to the levels, given its logs in `columns`, or NaN."""
        return column_medians((np.clip(logs, -LARGEST_VALUE, LARGEST_VALUE) - self.levels).T)

    def fits(self, n_features: int) -> bool:
        within = (self.columns >= 0) & (self.columns < n_features)
        return self.columns.shape == self.levels.shape and bool(within.all())


def log_depths(X: Floats, kind: Kind) -> Floats | None:
    """Each sample's log depth or loading, less the median's; None if the data has no such thing."""
    if np.isinf(X).any():
        X = np.where(np.isinf(X), np.nan, X)
    if kind is Kind.COUNTS:
        depths = np.log2(library_sizes(X, count_anchors(X))) if is_library(X) else None
    elif kind is Kind.COMPOSITIONS:
        depths = hidden_depths(X)
    else:
        depths = _loadings(X, kind)
    return None if depths is None or np.ptp(depths) < 1e-6 else depths - np.median(depths)


def follows_strata(depths: Floats, strata: Integers, factor: float = 1.2) -> bool:
    """Whether depth differs between classes, by this factor and at 1% in a Kruskal-Wallis test."""
    sizes = np.bincount(strata)
    degrees, ranks = np.count_nonzero(sizes) - 1, centred_ranks(depths)
    if degrees < 1 or not ranks.any():
        return False
    statistic = np.sum(np.bincount(strata, ranks) ** 2 / np.maximum(sizes, 1)) / ranks.var(ddof=1)
    # Wilson and Hilferty's approximation of the chi-squared quantile.
    variance = 2 / (9 * degrees)
    is_significant = statistic > degrees * (1 - variance + 2.33 * np.sqrt(variance)) ** 3
    means = np.bincount(strata, depths)[sizes > 0] / sizes[sizes > 0]
    return bool(is_significant and np.ptp(means) > np.log2(factor))


def shallow(depths: Floats) -> float:
    """The depth of the shallow samples, but for a few that failed."""
    return float(np.quantile(depths, 0.15))


def count_anchors(X: Floats) -> Anchors | None:
    """None for sparse counts, where too few features are found in every sample."""
    stride = _stride(X)
    searched = X[:, ::stride]
    usable = np.flatnonzero(np.mean(searched >= ENOUGH_READS / 2, axis=0) >= 0.9)
    if len(usable) < _FEWEST_CANDIDATES:
        return None
    columns = stride * _thinned(usable)
    shares = positive_logs(X.take(columns, axis=1)) - np.log2(totals(X))[:, None]
    return _steadier_half(columns, shares)


def library_sizes(X: Floats, anchors: Anchors | None) -> Floats:
    """Each sample's total or, by the anchors, what that would be if no few features swayed it."""
    if anchors is None:
        return totals(X)
    sizes = np.exp2(anchors.offsets(positive_logs(X.take(anchors.columns, axis=1))))
    is_unknown = np.isnan(sizes)
    sizes[is_unknown] = totals(X[is_unknown])
    return sizes


def hidden_depths(X: Floats) -> Floats | None:
    """Shares that were worked out from counts still show one read: their least, several times."""
    least = np.min(X, axis=1, where=X > 0, initial=np.inf)
    repeats = np.sum(least[:, None] == X, axis=1)
    if np.mean((repeats > 1) & (X == 0).any(axis=1)) < 0.5:
        return None
    return -np.log2(np.clip(least, 1 / LARGEST_VALUE, LARGEST_VALUE))


def loading_anchors(logs: Floats) -> Anchors | None:
    """None for a small panel, and for ratios to a reference, which are centred already."""
    if logs.shape[1] < MANY_FEATURES:
        return None
    stride = _stride(logs)
    searched = logs[:, ::stride]
    # A value that stands for "too faint" is its feature's least.
    found = np.sum(searched > np.fmin.reduce(searched), axis=0)
    enough = max(0.9 * np.sort(found)[-_FEWEST_CANDIDATES], len(logs) / 4)
    usable = np.flatnonzero(found >= enough)
    if len(usable) < _FEWEST_CANDIDATES:
        return None
    columns = stride * _thinned(usable)
    anchors = _steadier_half(columns, np.clip(logs[:, columns], -LARGEST_VALUE, LARGEST_VALUE))
    return None if np.quantile(np.abs(anchors.levels), 0.75) < 0.25 else anchors


def are_logged_intensities(X: Floats) -> bool:
    """Well above zero, not discrete, and with each feature at a level of its own."""
    if X.shape[1] < MANY_FEATURES:
        return False
    values = some_columns(X, _CELLS_SAMPLED)
    lows, highs = np.fmin.reduce(values), np.fmax.reduce(values)
    is_log = (lows >= _LEAST_LOGGED_INTENSITY) & (highs < 50)
    n_others = np.sum(~is_log & ~np.isnan(lows))
    if n_others > max(most_odd_columns(len(lows)), len(lows) / 20) or not is_log.any():
        return False
    values = values[:, is_log]
    if np.mean(values == np.round(values)) > np.mean(~np.isnan(values)) / 2:
        return False
    levels = _means(values, axis=0)
    residuals = values - levels
    residuals -= _means(residuals, axis=1)[:, None]
    lower, upper = np.quantile(levels, [0.1, 0.9])
    return bool(upper - lower > 2 * np.sqrt(np.median(_means(residuals**2, axis=0))))


def totals(X: Floats) -> Floats:
    """1 for a sample without any."""
    with np.errstate(over="ignore", invalid="ignore"):
        sums = X.sum(axis=1)
        if np.isnan(sums).any():
            sums = np.nansum(X, axis=1)
    return np.where(sums > 1 / LARGEST_VALUE, np.minimum(sums, LARGEST_VALUE), 1.0)


def positive_logs(X: Floats) -> Floats:
    """NaN for the values that have none."""
    return np.log2(np.where(X > 1 / LARGEST_VALUE, np.minimum(X, LARGEST_VALUE), np.nan))


def _loadings(X: Floats, kind: Kind) -> Floats | None:
    X = X[:, :: _stride(X)]
    if kind is Kind.INTENSITIES:
        logs = positive_logs(X)
    else:
        logs = np.where(X == 0, np.nan, X) if zeros_are_gaps(X, kind) else X
        if not are_logged_intensities(logs):
            return None
    anchors = loading_anchors(logs)
    return None if anchors is None else np.nan_to_num(anchors.offsets(logs[:, anchors.columns]))


def _steadier_half(columns: Integers, logs: Floats) -> Anchors:
    """Features that differ between classes vary more, so that few of them are left to bias it."""
    levels = _means(logs, axis=0)
    residuals = logs - levels
    residuals -= np.nan_to_num(column_medians(residuals[:, ::4].T))[:, None]
    steady = np.sort(np.argsort(_means(np.abs(residuals), axis=0))[: len(columns) // 2])
    return Anchors(columns[steady], levels[steady])


def _means(values: Floats, axis: int) -> Floats:
    """Leaving out NaN, and 0 where there is nothing else."""
    means = values.mean(axis=axis)
    if not np.isnan(means).any():
        return means
    return ratio(np.nansum(values, axis=axis), np.sum(~np.isnan(values), axis=axis))


def _stride(X: Floats) -> int:
    return max(1, X.shape[1] // _FEATURES_SEARCHED)


def _thinned(columns: Integers) -> Integers:
    count = min(len(columns), _MOST_CANDIDATES)
    return columns[np.arange(count) * len(columns) // count]
