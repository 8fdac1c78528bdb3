"""Pick the few columns that describe a matrix, without copying a wide one."""

from collections.abc import Iterator

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import column_medians

_BLOCK_CELLS = 500_000


def filled_blocks(X: Floats) -> Iterator[Floats]:
    width = max(1, _BLOCK_CELLS // len(X))
    return (filled(X[:, start : start + width]) for start in range(0, X.shape[1], width))


def filled(X: Floats) -> Floats:
    """Each missing value replaced by its column's median, and an empty column by zeros."""
    missing = np.isnan(X)
    return np.where(missing, np.nan_to_num(column_medians(X)), X) if missing.any() else X


def largest(values: Floats, count: int) -> Integers:
    """Where the `count` largest values stand, the largest first."""
    return np.argsort(-values, kind="stable")[:count]


def centred(X: Floats) -> Floats:
    """Columns less their means. A constant column becomes exactly zero, whatever the rounding."""
    shifted = X - X[0]
    shifted -= shifted.mean(axis=0)
    return shifted
