"""Take each sample's loading out of its logged intensities."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import column_medians
from fsrank._runtime.stored import stored
from fsrank.data.kinds import Kind
from fsrank.preprocessing.depth import (
    Anchors,
    are_logged_intensities,
    follows_strata,
    loading_anchors,
    shallow,
)
from fsrank.preprocessing.imputing import missing_means_low
from fsrank.preprocessing.step import Context, Step

# A detection limit is not sharp: values are still missed this many log2 units above the least.
_MARGIN = 1.5
# Logs mostly come normalised, and then their samples' offsets vary by less than this.
_NORMALISED_ALREADY = 0.25


@stored("Loading", anchors="anchors", floored="floored", floors="floors", limit="limit")
@dataclass(frozen=True)
class Loading(Step):
    anchors: Anchors
    floored: Integers
    """The features whose least value stands for "too faint". Shifting it would show the loading."""
    floors: Floats
    limit: float | None = None
    """Values below this become gaps, as they would have been in a faint sample."""

    def __call__(self, X: Floats) -> Floats:
        offsets = np.nan_to_num(self.anchors.offsets(X.take(self.anchors.columns, axis=1)))
        values = X - offsets[:, None]
        if len(self.floored):
            shifted = np.maximum(values.take(self.floored, axis=1), self.floors)
            is_faint = X.take(self.floored, axis=1) <= self.floors
            values[:, self.floored] = np.where(is_faint, self.floors, shifted)
        if self.limit is not None:
            values[values < self.limit] = np.nan
        return values

    @property
    def opens_gaps(self) -> bool:
        return self.limit is not None

    def fits(self, n_features: int) -> bool:
        return self.anchors.fits(n_features) and self.floored.shape == self.floors.shape

    def sentences(self, X: Floats) -> list[str]:
        said = [
            "Each sample was normalised for its loading, by subtracting its median log ratio to "
            "the mean of steady features."
        ]
        if self.limit is not None:
            said.append(
                "Loading differs with the outcome, so values that a faint sample could have "
                "missed were taken as missing in every sample."
            )
        return said


def fit_loading(X: Floats, context: Context) -> Loading | None:
    if not context.normalise or not are_intensities(X, context):
        return None
    if (anchors := loading_anchors(X)) is None:
        return None
    offsets = np.nan_to_num(anchors.offsets(X.take(anchors.columns, axis=1)))
    is_level = context.kind is Kind.LOG and offsets.std() < _NORMALISED_ALREADY
    if is_level and not follows_strata(offsets, context.strata, factor=1):
        return None
    least = np.fmin.reduce(X)
    at_least = np.count_nonzero(least == X, axis=0)
    floored = np.flatnonzero(_is_floor(least, at_least, len(X)))
    limit = None
    if follows_strata(offsets, context.strata) and (seen := _least_seen(X, least, floored)):
        limit = seen + _MARGIN - shallow(offsets)
    return Loading(anchors, floored, least[floored], limit)


def are_intensities(logs: Floats, context: Context) -> bool:
    if context.kind is Kind.LOG:
        return context.logs_too and are_logged_intensities(logs)
    return context.kind is Kind.INTENSITIES


def _is_floor(least: Floats, at_least: Integers, n_samples: int) -> Floats:
    """A least value that many samples share, or that is the least of many features."""
    _, which, counts = np.unique(least, return_inverse=True, return_counts=True)
    is_lowest = (which == 0) & (counts[0] > 2)
    return (at_least > max(2, n_samples / 20)) | is_lowest


def _least_seen(X: Floats, least: Floats, floored: Integers) -> float | None:
    """The typical least value of the features that are sometimes too faint to be seen."""
    gappy = np.isnan(X).any(axis=0) & ~np.isnan(least)
    seen = least[gappy] if gappy.any() and missing_means_low(X, column_medians(X)) else least[:0]
    above = X[:, floored]
    seen = np.r_[seen, np.min(above, axis=0, where=above > least[floored], initial=np.inf)]
    seen = seen[np.isfinite(seen)]
    return float(np.median(seen)) if len(seen) > X.shape[1] / 100 else None
