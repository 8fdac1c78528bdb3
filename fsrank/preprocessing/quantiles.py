"""Replace a value by where it falls among the training values, which disarms outliers and skew."""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.compiled import exact_kernel

_KNOTS = 17


def fit_knots(X: Floats) -> Floats:
    """Knots by features: evenly spaced quantiles."""
    rows = np.linspace(0, len(X) - 1, min(_KNOTS, len(X))).round().astype(int)
    return np.ascontiguousarray(np.sort(X, axis=0)[rows])


def quantiles(X: Floats, knots: Floats) -> Floats:
    """From 0 to 1, linear between knots. A value that several knots share gets their middle."""
    result = np.zeros(X.shape, np.float32)
    _add_steps(np.ascontiguousarray(X), knots, result)
    result /= len(knots) - 1
    return result


@exact_kernel
def _add_steps(X: Floats, knots: Floats, result: Floats) -> None:
    tiny = np.float32(1e-12)
    for sample in range(len(X)):
        values, steps = X[sample], result[sample]
        for knot in range(1, len(knots)):
            low, high = knots[knot - 1], knots[knot]
            for feature in range(len(values)):
                rise = values[feature] - low[feature] + tiny
                run = high[feature] - low[feature] + tiny + tiny
                steps[feature] += min(max(rise / run, np.float32(0)), np.float32(1))
