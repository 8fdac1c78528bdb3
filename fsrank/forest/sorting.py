"""Sort 32 columns at once, one in each lane, with a bitonic network of minima and maxima.

A network has no branch that depends on the data, so every lane takes the same steps. Eight rows
at a time stay in registers for three stages of it. Rows past the end all stand for one extra
row that holds the largest key, which no exchange can move.
"""

from fsrank.arrays import Integers
from fsrank.compiled import step
from fsrank.lanes import Vector, load, maximum, minimum, store

Four = tuple[Vector, Vector, Vector, Vector]


@step
def sort_lanes(keys: Integers, count: int, largest_key: int) -> None:
    """Sort each lane of the first `count` rows. The row after them is overwritten."""
    store(keys, (count, 0), largest_key)
    for start in range(0, count, 8):
        low, high = _load_four(keys, count, start, 1), _load_four(keys, count, start + 4, 1)
        low, high = _merge(_sort_four(low), _sort_four(high))
        _store_four(keys, count, start, 1, low)
        _store_four(keys, count, start + 4, 1, high)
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
        low, high = _merge(
            _load_four(keys, count, first, stride), _load_four(keys, count, mirror, stride)
        )
        _store_four(keys, count, first, stride, low)
        _store_four(keys, count, mirror, stride, high)
    while stride > 1:
        stride = max(stride >> 3, 1)
        block = start
        while block < min(start + 2 * run, count):
            for first in range(block, min(block + stride, count - stride)):
                second = first + 4 * stride
                low, high = _clean_eight(
                    _load_four(keys, count, first, stride), _load_four(keys, count, second, stride)
                )
                _store_four(keys, count, first, stride, low)
                _store_four(keys, count, second, stride, high)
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
def _load_four(keys: Integers, count: int, first: int, stride: int) -> Four:
    return (
        load(keys, (min(first, count), 0)),
        load(keys, (min(first + stride, count), 0)),
        load(keys, (min(first + 2 * stride, count), 0)),
        load(keys, (min(first + 3 * stride, count), 0)),
    )


@step
def _store_four(keys: Integers, count: int, first: int, stride: int, rows: Four) -> None:
    store(keys, (min(first, count), 0), rows[0])
    store(keys, (min(first + stride, count), 0), rows[1])
    store(keys, (min(first + 2 * stride, count), 0), rows[2])
    store(keys, (min(first + 3 * stride, count), 0), rows[3])
