"""Products of small single-precision arrays, whose rows are padded with zeros to whole vectors."""

import numpy as np

from fsrank.arrays import Floats
from fsrank.compiled import step
from fsrank.lanes import LANES, filled, load, store, total


@step
def dot(left: Floats, right: Floats, length: int) -> np.float32:
    sums = filled(np.float32(0))
    for start in range(0, length, LANES):
        sums += load(left, start) * load(right, start)
    return total(sums)


@step
def add_multiple(target: Floats, factor: np.float32, source: Floats, length: int) -> None:
    for start in range(0, length, LANES):
        store(target, start, load(target, start) + factor * load(source, start))


@step
def combine_rows(matrix: Floats, factors: Floats, n_rows: int, length: int, result: Floats) -> None:
    """`result = factors @ matrix`, with four sums in flight to hide the latency of each."""
    for start in range(0, length, LANES):
        a = b = c = d = filled(np.float32(0))
        for row in range(0, n_rows, 4):
            a += factors[row] * load(matrix, (row, start))
            b += factors[row + 1] * load(matrix, (row + 1, start))
            c += factors[row + 2] * load(matrix, (row + 2, start))
            d += factors[row + 3] * load(matrix, (row + 3, start))
        store(result, start, (a + b) + (c + d))


@step
def add_symmetric(matrix: Floats, left: Floats, right: Floats, size: int) -> None:
    """Add `left right' + right left'`."""
    for start in range(0, size, LANES):
        lefts, rights = load(left, start), load(right, start)
        for row in range(size):
            entries = load(matrix, (row, start)) + left[row] * rights + right[row] * lefts
            store(matrix, (row, start), entries)
