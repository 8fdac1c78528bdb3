"""What stands in for a missing value."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.blocks import by_blocks
from fsrank._runtime.numerics import centred_ranks, column_medians
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE, Kind, is_far_above_zero, some_columns
from fsrank.preprocessing.censoring import just_beyond
from fsrank.preprocessing.step import Context, Step, percent

_TRACKING = -0.2
_FEWEST_FEATURES = 10


@stored("Fill", values="values")
@dataclass(frozen=True)
class Fill(Step):
    values: Floats

    def __call__(self, X: Floats) -> Floats:
        is_measured = np.isfinite(X)
        return X if is_measured.all() else np.where(is_measured, X, self.values)

    def sentences(self, X: Floats) -> list[str]:
        gaps = np.isnan(X).sum(axis=0)
        if not gaps.any():
            return []
        gaps_low = gaps[self.values < np.fmin.reduce(X)].sum()
        start = f"Missing values ({percent(gaps.sum() / X.size)} of all) were"
        low = "set just below their feature's least value"
        if not gaps_low:
            return [f"{start} replaced by their feature's median."]
        if gaps_low == gaps[gaps < len(X)].sum():
            return [f"{start} taken as too faint to measure, and {low}."]
        return [
            f"{start} replaced by their feature's median or, in features that are missing far "
            f"more often than the rest, {low}."
        ]


def fit_fill(X: Floats, context: Context) -> Fill | None:
    if not context.may_have_gaps:
        return None
    absence_counts = context.kind is Kind.INTENSITIES or (
        context.kind is Kind.LOG and context.logs_too and is_far_above_zero(some_columns(X))
    )
    return Fill(fill_values(X, absence_counts))


def fill_values(X: Floats, absence_counts: bool = False) -> Floats:
    """Each feature's median or, where missing means too low to measure, less than its least.

    If `absence_counts`, so does a single feature that is missing too often for chance.
    """
    with np.errstate(over="ignore"):
        medians = np.clip(by_blocks(column_medians, X), -LARGEST_VALUE, LARGEST_VALUE)
    all_low = missing_means_low(X, medians)
    if not (all_low or absence_counts):
        return np.nan_to_num(medians)
    least, greatest = np.clip([np.fmin.reduce(X), np.fmax.reduce(X)], -LARGEST_VALUE, LARGEST_VALUE)
    if not absence_counts:
        return np.nan_to_num(least - (greatest - least) / 10)
    gaps = np.isnan(X).sum(axis=0)
    is_low = all_low | _are_too_many(gaps, len(X)) | ((gaps > 0) & (least == greatest))
    return np.nan_to_num(np.where(is_low, just_beyond(least, greatest)[0], medians))


def missing_means_low(X: Floats, medians: Floats) -> bool:
    """Whether the features that are missing more often are, beyond chance, the fainter ones."""
    observed = len(X) - np.isnan(X).sum(axis=0)
    levels, observed = medians[observed > 0], observed[observed > 0]
    if len(levels) < _FEWEST_FEATURES or np.ptp(observed) == 0 or np.ptp(levels) == 0:
        return False
    correlation = np.corrcoef(centred_ranks(levels), centred_ranks(-observed))[0, 1]
    return bool(correlation < min(_TRACKING, -3 / np.sqrt(len(levels))))


def _are_too_many(gaps: Floats, n_samples: int) -> Mask:
    """Over three standard deviations more than a typical feature has."""
    typical = float(np.median(gaps)) + 1
    deviation = np.sqrt(typical * max(1 - typical / n_samples, 0))
    return np.asarray(gaps > typical + 3 * deviation)
