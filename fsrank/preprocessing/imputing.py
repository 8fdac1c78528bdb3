"""What stands in for a missing value."""

import numpy as np

from fsrank.arrays import Floats

_TRACKING = -0.2
_FEWEST_FEATURES = 10


def fill_values(X: Floats) -> Floats:
    """Each feature's median or, where missing means too low to measure, less than its least."""
    ordered = np.sort(X, axis=0)  # NaN sorts last
    observed = len(X) - np.isnan(X).sum(axis=0)
    features, last = np.arange(X.shape[1]), np.maximum(observed - 1, 0)
    medians = (ordered[last // 2, features] + ordered[observed // 2, features]) / 2
    if not _missing_tracks_low_levels(medians[observed > 0], observed[observed > 0]):
        return np.nan_to_num(medians)
    least, greatest = ordered[0], ordered[last, features]
    return np.nan_to_num(least - (greatest - least) / 10)


def _missing_tracks_low_levels(levels: Floats, observed: Floats) -> bool:
    """Whether the features that are missing more often are, beyond chance, the fainter ones."""
    if len(levels) < _FEWEST_FEATURES or np.ptp(observed) == 0 or np.ptp(levels) == 0:
        return False
    correlation = np.corrcoef(_average_ranks(levels), _average_ranks(-observed))[0, 1]
    return bool(correlation < min(_TRACKING, -3 / np.sqrt(len(levels))))


def _average_ranks(values: Floats) -> Floats:
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return (np.cumsum(counts) - counts / 2)[inverse]
