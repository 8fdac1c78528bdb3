"""Shift and stretch each feature. The results are in single precision, which halves the work."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.compiled import exact_kernel
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE
from fsrank.preprocessing.step import Context, Step

# A range this small beside the values themselves is rounding error.
_ROUNDING = 1e-14
# So many units from the origin, a new value still has a square in single precision.
_FURTHEST = 1e9


@stored("Scaling", origin="origin", unit="unit")
@dataclass(frozen=True)
class Scaling(Step):
    origin: Floats
    unit: Floats

    def __call__(self, X: Floats) -> Floats:
        scaled = np.empty(X.shape, np.float32)
        _scale(np.ascontiguousarray(X), self.origin, 1 / self.unit, scaled)
        return scaled

    def fits(self, n_features: int) -> bool:
        return self.origin.shape == self.unit.shape == (n_features,)


def fit_min_max(X: Floats, _context: Context | None = None) -> Scaling:
    """To the range from 0 to 1. A constant feature becomes 0."""
    low, high = X[0].copy(), X[0].copy()
    _widen(np.ascontiguousarray(X), low, high)
    if low.dtype == np.float64:
        low, high = np.clip([low, high], -LARGEST_VALUE, LARGEST_VALUE)
    spread = high - low
    varies = spread > np.maximum(_ROUNDING * np.abs(high), 1 / LARGEST_VALUE)
    return Scaling(low, np.where(varies, spread, np.inf))


@exact_kernel
def _widen(X: Floats, low: Floats, high: Floats) -> None:
    for sample in range(len(X)):
        values = X[sample]
        for feature in range(len(low)):
            low[feature] = min(low[feature], values[feature])
            high[feature] = max(high[feature], values[feature])


@exact_kernel
def _scale(X: Floats, origin: Floats, factor: Floats, scaled: Floats) -> None:
    for sample in range(len(X)):
        values, result = X[sample], scaled[sample]
        for feature in range(len(origin)):
            value = min(max(values[feature], -LARGEST_VALUE), LARGEST_VALUE)
            value = (value - origin[feature]) * factor[feature]
            result[feature] = min(max(value, -_FURTHEST), _FURTHEST)
