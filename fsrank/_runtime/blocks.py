"""Work on a wide matrix a few columns at a time, so that no copy of all of it is made."""

from collections.abc import Callable

import numpy as np

from fsrank._runtime.arrays import Floats

_CELLS_AT_ONCE = 500_000


def column_blocks(X: Floats) -> list[slice]:
    width = max(_CELLS_AT_ONCE // max(len(X), 1), 1)
    return [slice(start, start + width) for start in range(0, max(X.shape[1], 1), width)]


def by_blocks(function: Callable[[Floats], Floats], X: Floats) -> Floats:
    """For a function whose result has the columns on its last axis."""
    return np.concatenate([function(X[:, block]) for block in column_blocks(X)], axis=-1)
