"""Products of small single-precision arrays, which are padded with zeros to whole vectors.

A matrix is held as strips of one vector's width: strips by rows by lanes. A product then reads
memory straight through.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.compiled import allocator, step
from fsrank._runtime.lanes import (
    LANES,
    aligned_zeros,
    filled,
    keep_loops_rolled,
    load,
    load_row,
    store,
    store_row,
    total,
)


@allocator
def new_matrix(n_rows: int, n_columns: int) -> Floats:
    return aligned_zeros(n_rows * n_columns, np.float32).reshape(-1, n_rows, LANES)


@step
def dot(left: Floats, right: Floats, length: int) -> np.float32:
    keep_loops_rolled()
    sums = filled(np.float32(0))
    for start in range(0, length, LANES):
        sums += load(left, start) * load(right, start)
    return total(sums)


@step
def add_multiple(target: Floats, factor: np.float32, source: Floats, length: int) -> None:
    keep_loops_rolled()
    for start in range(0, length, LANES):
        store(target, start, load(target, start) + factor * load(source, start))


@step
def combine_rows(matrix: Floats, factors: Floats, n_rows: int, length: int, result: Floats) -> None:
    """`result = factors @ matrix`, with four sums in flight to hide the latency of each."""
    keep_loops_rolled()
    for start in range(0, length, LANES):
        strip = matrix[np.uint64(start // LANES)]
        a = b = c = d = filled(np.float32(0))
        for group in range((n_rows + 3) >> 2):
            row = 4 * group
            a += factors[row] * load_row(strip, row)
            b += factors[row + 1] * load_row(strip, row + 1)
            c += factors[row + 2] * load_row(strip, row + 2)
            d += factors[row + 3] * load_row(strip, row + 3)
        store(result, start, (a + b) + (c + d))


@step
def add_symmetric(matrix: Floats, left: Floats, right: Floats, size: int) -> None:
    """Add `left right' + right left'`."""
    keep_loops_rolled()
    for start in range(0, size, LANES):
        strip = matrix[np.uint64(start // LANES)]
        lefts, rights = load(left, start), load(right, start)
        for row in range(size):
            store_row(strip, row, load_row(strip, row) + left[row] * rights + right[row] * lefts)
