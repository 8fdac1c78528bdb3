"""Sort 32 columns at once, one in each lane, with a bitonic network of minima and maxima.

A network has no branch that depends on the data, so every lane takes the same steps. Eight rows
at a time stay in registers for three stages of it. The rows are padded to a power of two with
the largest key, which no exchange can move.
"""

from numpy.typing import DTypeLike

from fsrank._runtime.arrays import Integers
from fsrank._runtime.compiled import allocator, step
from fsrank._runtime.lanes import (
    LANES,
    Vector,
    aligned_zeros,
    load_row,
    maximum,
    minimum,
    store_row,
)

Four = tuple[Vector, Vector, Vector, Vector]


@allocator
def new_keys(most_rows: int, dtype: DTypeLike) -> Integers:
    return aligned_zeros(max(8, 2 * most_rows) * LANES, dtype).reshape(-1, LANES)


@step
def pad_keys(keys: Integers, count: int, largest_key: int) -> None:
    """Needed once for any number of sorts of `count` rows."""
    end = 8
    while end < count:
        end *= 2
    for row in range(count, end):
        store_row(keys, row, largest_key)


@step
def sort_lanes(keys: Integers, count: int) -> None:
    """Sort each lane of the first `count` rows."""
    for start in range(0, count, 8):
        low, high = _load_four(keys, start, 1), _load_four(keys, start + 4, 1)
        low, high = _merge(_sort_four(low), _sort_four(high))
        _store_four(keys, start, 1, low)
        _store_four(keys, start + 4, 1, high)
    run = 8
    while run < count:
        for start in range(0, count - run, 2 * run):
            _merge_runs(keys, count, start, run)
        run *= 2


@step
def _merge_runs(keys: Integers, count: int, start: int, run: int) -> None:
    """Merge the two sorted runs of `run` rows that begin at `start`."""
    stride = run >> 2
    for offset in range(stride):
        first, mirror = start + offset, start + run + stride - 1 - offset
        low, high = _merge(_load_four(keys, first, stride), _load_four(keys, mirror, stride))
        _store_four(keys, first, stride, low)
        _store_four(keys, mirror, stride, high)
    while stride > 1:
        stride = max(stride >> 3, 1)
        block = start
        while block < min(start + 2 * run, count):
            for first in range(block, min(block + stride, count - stride)):
                second = first + 4 * stride
                low, high = _clean_eight(
                    _load_four(keys, first, stride), _load_four(keys, second, stride)
                )
                _store_four(keys, first, stride, low)
                _store_four(keys, second, stride, high)
            block += 8 * stride


@step
def _exchange(a: Vector, b: Vector) -> tuple[Vector, Vector]:
    return minimum(a, b), maximum(a, b)


@step
def _clean_four(rows: Four) -> Four:
    """Sort four rows that rise and then fall."""
    a, c = _exchange(rows[0], rows[2])
    b, d = _exchange(rows[1], rows[3])
    return _exchange(a, b) + _exchange(c, d)


@step
def _sort_four(rows: Four) -> Four:
    a, b = _exchange(rows[0], rows[1])
    d, c = _exchange(rows[2], rows[3])
    return _clean_four((a, b, c, d))


@step
def _clean_eight(low: Four, high: Four) -> tuple[Four, Four]:
    a, e = _exchange(low[0], high[0])
    b, f = _exchange(low[1], high[1])
    c, g = _exchange(low[2], high[2])
    d, h = _exchange(low[3], high[3])
    return _clean_four((a, b, c, d)), _clean_four((e, f, g, h))


@step
def _merge(low: Four, high: Four) -> tuple[Four, Four]:
    return _clean_eight(low, (high[3], high[2], high[1], high[0]))


@step
def _load_four(keys: Integers, first: int, stride: int) -> Four:
    return (
        load_row(keys, first),
        load_row(keys, first + stride),
        load_row(keys, first + 2 * stride),
        load_row(keys, first + 3 * stride),
    )


@step
def _store_four(keys: Integers, first: int, stride: int, rows: Four) -> None:
    store_row(keys, first, rows[0])
    store_row(keys, first + stride, rows[1])
    store_row(keys, first + 2 * stride, rows[2])
    store_row(keys, first + 3 * stride, rows[3])
