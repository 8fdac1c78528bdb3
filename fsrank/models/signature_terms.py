"""The terms of a signature: each marker against the normalisers, held within limits, and logged."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE, Kind
from fsrank.preprocessing.censoring import Censored, fit_censored
from fsrank.preprocessing.imputing import fill_values
from fsrank.preprocessing.loading import Loading
from fsrank.preprocessing.pipeline import Preprocessor
from fsrank.preprocessing.step import Context
from fsrank.preprocessing.transforming import Transform
from fsrank.preprocessing.zeros import ZerosAsGaps

# Zero counts as this share of one read, so that a rough depth cannot blur it with a few reads.
_ZERO = 1 / 8


@stored(
    "Terms",
    takes_logs="takes_logs",
    censored="censored",
    zero_is_gap="zero_is_gap",
    fills="fills",
    least_reference="least_reference",
    as_given="as_given",
    lows="lows",
    highs="highs",
)
@dataclass(frozen=True)
class Terms:
    """Raw values are divided by the normalisers' sum; logged ones lose the normalisers' mean.

    The limits apply after that, so depth cancels even where a marker is zero.
    """

    takes_logs: bool
    # For the markers, and then the normalisers:
    censored: Censored
    zero_is_gap: Mask
    fills: Floats
    least_reference: float
    # For the markers:
    as_given: Mask
    """Odd columns with negative values, which are neither normalised nor logged."""
    lows: Floats
    highs: Floats

    @property
    def n_markers(self) -> int:
        return len(self.lows)

    @property
    def n_normalisers(self) -> int:
        return len(self.fills) - self.n_markers

    def __call__(self, X: Floats) -> Floats:
        filled = self.filled(X)
        values = filled[:, : self.n_markers]
        if self.n_normalisers:
            against = np.divide if self.takes_logs else np.subtract
            against(values, self.reference(filled)[:, None], out=values, where=~self.as_given)
        values = np.clip(values, self.lows, self.highs)
        return np.log2(values, out=values, where=self._is_logged)

    def filled(self, X: Floats) -> Floats:
        X = self.censored(np.asarray(X, np.float64))
        is_gap = np.isnan(X) | (self.zero_is_gap & (X <= 0))
        return np.clip(np.where(is_gap, self.fills, X), -LARGEST_VALUE, LARGEST_VALUE)

    def reference(self, filled: Floats) -> Floats:
        total = filled[:, self.n_markers :].sum(axis=1)
        if self.takes_logs:
            return np.maximum(total, self.least_reference)
        return total / self.n_normalisers

    def of_markers(self, markers: Integers) -> Self:
        columns = np.r_[markers, self.n_markers : len(self.fills)]
        return replace(
            self,
            censored=Censored(self.censored.lows[columns], self.censored.highs[columns]),
            zero_is_gap=self.zero_is_gap[columns],
            fills=self.fills[columns],
            as_given=self.as_given[markers],
            lows=self.lows[markers],
            highs=self.highs[markers],
        )

    def limited(self, lows: Floats, highs: Floats) -> Self:
        """With limits that are given on the scale of the terms, and rounded for the formula."""
        is_logged, limits = self._is_logged, np.array([lows, highs], np.float64)
        np.exp2(limits, out=limits, where=is_logged)
        limits = np.maximum(limits, self.lows)
        widths = limits[1] - limits[0]
        lows, highs = rounded(limits, np.where(is_logged, np.minimum(limits, widths), widths))
        return replace(self, lows=lows, highs=np.maximum(lows, highs))

    def clipped(self, values: Floats) -> Floats:
        """Values of the terms from before they were limited, as they are now."""
        limits = np.array([self.lows, self.highs])
        return np.clip(values, *np.log2(limits, out=limits, where=self._is_logged))

    def is_sound(self, n_features: int) -> bool:
        return (
            self.censored.fits(n_features)
            and self.fills.shape == self.zero_is_gap.shape == (n_features,)
            and self.lows.shape == self.highs.shape == self.as_given.shape == (self.n_markers,)
            and self.as_given.dtype == self.zero_is_gap.dtype == bool
            and 0 < self.n_markers <= n_features
            and self.least_reference > 0
            and bool(np.isfinite(self.fills).all() and np.all(self.lows <= self.highs))
            and bool(np.all(self.lows[self._is_logged] > 0))
        )

    @property
    def _is_logged(self) -> Mask:
        return ~self.as_given & self.takes_logs


def fit_terms(
    raw: Floats, columns: Integers, n_normalisers: int, preprocessor: Preprocessor, total: float
) -> Terms:
    """Terms that treat zeros, gaps and faint values as the preprocessor does, with no other limit.

    `raw` has the training values of `columns`, and `total` is a typical sample's over all features.
    """
    transform = next(step for step in preprocessor.steps if isinstance(step, Transform))
    kind, n_markers = Kind(transform.kind), len(columns) - n_normalisers
    takes_logs = kind is not Kind.LOG
    censored = fit_censored(raw, Context(kind, np.zeros(len(raw), int), may_have_gaps=True))
    assert censored is not None
    as_given = np.isin(columns, () if transform.signed is None else transform.signed)
    has_zero_gaps = any(isinstance(step, ZerosAsGaps) for step in preprocessor.steps)
    zero_is_gap = has_zero_gaps & ~as_given & (raw == 0).any(axis=0) & ~(raw < 0).any(axis=0)
    floor = min(_floor(transform, total), LARGEST_VALUE)
    logs = np.clip(censored(raw), -LARGEST_VALUE, LARGEST_VALUE)
    logs[zero_is_gap & (logs == 0)] = np.nan
    is_logged = ~as_given & takes_logs
    np.log2(np.maximum(logs, floor), out=logs, where=is_logged)
    fills = fill_values(logs, absence_counts=kind is Kind.INTENSITIES)
    spreads = np.nan_to_num(np.fmax.reduce(logs) - np.fmin.reduce(logs))
    np.exp2(fills, out=fills, where=is_logged)
    fills = rounded(fills, np.where(is_logged, fills * np.minimum(spreads, 1), spreads / 10))
    least = float(rounded(np.array(floor), np.array(floor))) if takes_logs else 1.0
    unlimited = np.full(n_markers, np.inf)
    as_given = as_given[:n_markers]
    terms = Terms(takes_logs, censored, zero_is_gap, fills, least, as_given, -unlimited, unlimited)
    for step in preprocessor.steps:
        if isinstance(step, Loading) and step.limit is not None:
            floor = max(floor, 2**step.limit if takes_logs else step.limit)
    if n_normalisers:
        typical = float(np.median(terms.reference(terms.filled(raw))))
        floor = floor / typical if takes_logs else floor - typical
    return replace(terms, lows=np.where(as_given, -np.inf, floor))


def rounded(values: Floats, scales: Floats) -> Floats:
    """To the decimal place of the third digit of `scales`, or not at all where that is zero."""
    is_coarse = (scales > 1e-20) & (np.abs(values) < 1e12 * scales)
    places = 2 - np.floor(np.log10(np.where(is_coarse, scales, 1)))
    # Whole powers of ten are exact, which their reciprocals are not.
    up, down = 10 ** np.maximum(places, 0), 10 ** np.maximum(-places, 0)
    return np.where(is_coarse, np.round(values * up / down) * down / up, values)


def _floor(transform: Transform, total: float) -> float:
    """The raw value that stands for zero in a typical sample."""
    if transform.kind == Kind.LOG:
        return -np.inf
    if transform.kind == Kind.INTENSITIES:
        return transform.floor
    return (transform.limit + transform.floor * _ZERO) * (total / 1e6 if transform.by_sample else 1)
