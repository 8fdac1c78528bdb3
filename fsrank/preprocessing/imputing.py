"""What stands in for a missing value."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import centred_ranks, column_medians
from fsrank._runtime.stored import stored
from fsrank.preprocessing.step import Context, Step

_TRACKING = -0.2
_FEWEST_FEATURES = 10


@stored("Fill", values="values")
@dataclass(frozen=True)
class Fill(Step):
    values: Floats

    def __call__(self, X: Floats) -> Floats:
        return np.where(np.isnan(X), self.values, X)


def fit_fill(X: Floats, context: Context) -> Fill | None:
    return Fill(fill_values(X)) if context.may_have_gaps else None


def fill_values(X: Floats) -> Floats:
    """Each feature's median or, where missing means too low to measure, less than its least."""
    medians, observed = column_medians(X), len(X) - np.isnan(X).sum(axis=0)
    if not _missing_tracks_low_levels(medians[observed > 0], observed[observed > 0]):
        return np.nan_to_num(medians)
    least, greatest = np.fmin.reduce(X), np.fmax.reduce(X)
    return np.nan_to_num(least - (greatest - least) / 10)


def _missing_tracks_low_levels(levels: Floats, observed: Floats) -> bool:
    """Whether the features that are missing more often are, beyond chance, the fainter ones."""
    if len(levels) < _FEWEST_FEATURES or np.ptp(observed) == 0 or np.ptp(levels) == 0:
        return False
    correlation = np.corrcoef(centred_ranks(levels), centred_ranks(-observed))[0, 1]
    return bool(correlation < min(_TRACKING, -3 / np.sqrt(len(levels))))
