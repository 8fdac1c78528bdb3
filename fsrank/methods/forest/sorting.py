"""Sort a column in each lane of a register, with networks of minima and maxima.

A network has no branch that depends on the data, so every lane takes the same steps. Runs of 16
rows are sorted in registers, and bitonic merges join them, eight rows and three stages at a time.
The rows are padded to a power of two with the largest key, which no exchange can move.
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numba import types
from numpy.typing import DTypeLike, NDArray

from fsrank._runtime.compiled import step
from fsrank._runtime.lanes import aligned_zeros, intrinsic, keep_loops_rolled
from fsrank.methods.forest.registers import (
    REGISTER_BYTES,
    lanes_of,
    load_register,
    row_address,
    store_register,
)

Keys = NDArray[Any]
"""Unsigned integers or floats, in rows that are each one register wide."""
Exchanges = Iterator[tuple[int, int]]


def new_keys(most_rows: int, dtype: DTypeLike) -> Keys:
    lanes = REGISTER_BYTES // np.dtype(dtype).itemsize
    return aligned_zeros((2 * most_rows + 8) * lanes, dtype).reshape(-1, lanes)


@step
def pad_keys(keys: Keys, count: int) -> None:
    """Give the rows after `count` the largest key. Needed once for any number of sorts."""
    keep_loops_rolled()
    largest, lanes = load_register(keys, 0) | -1, lanes_of(keys)
    for row in range(count, count + 8):  # a fixed count, as the many small nodes need no more
        store_register(keys, row * lanes, largest)
    end = 16
    while end < count:
        end *= 2
    for row in range(count + 8, end * (count > 16)):
        store_register(keys, row * lanes, largest)


@step
def sort_lanes(keys: Keys, count: int) -> None:
    """Sort each lane of the first `count` rows."""
    keep_loops_rolled()
    start = 0
    while start + 8 < count:
        _sort_sixteen(keys, start, start + 8, 1)
        start += 16
    if start < count:
        _sort_eight(keys, start, start + 4, 1)
    run = 16
    while run < count:
        start = 0
        while start + run < count:
            _merge_runs(keys, min(start + 2 * run, count), start, run)
            start += 2 * run
        run *= 2


@step
def _merge_runs(keys: Keys, end: int, start: int, run: int) -> None:
    """Merge the two sorted runs of `run` rows that begin at `start`."""
    keep_loops_rolled()
    stride = run >> 2
    for offset in range(stride):
        _merge_eight(keys, start + offset, start + run + stride - 1 - offset, stride)
    while stride > 8:
        stride >>= 3
        block = start
        while block < end:
            for first in range(block, min(block + stride, end - stride)):
                _clean_eight(keys, first, first + 4 * stride, stride)
            block += 8 * stride
    while start < end:  # a constant stride needs no arithmetic on addresses
        _clean_eight(keys, start, start + 4, 1)
        start += 8


def _odd_even_sort(rows: range) -> Exchanges:
    """Batcher's network."""
    if len(rows) > 1:
        yield from _odd_even_sort(rows[: len(rows) // 2])
        yield from _odd_even_sort(rows[len(rows) // 2 :])
        yield from _odd_even_merge(rows)


def _odd_even_merge(rows: range) -> Exchanges:
    if len(rows) == 2:
        yield rows[0], rows[1]
    else:
        yield from _odd_even_merge(rows[::2])
        yield from _odd_even_merge(rows[1::2])
        yield from zip(rows[1:-1:2], rows[2::2], strict=True)


def _bitonic(*distances: int) -> Exchanges:
    """Stages on eight rows. Each pairs the rows whose numbers differ in the bits of a distance."""
    return ((row, row ^ bits) for bits in distances for row in range(8) if row < row ^ bits)


def _network(size: int, exchanges: Exchanges) -> Any:
    """A function of keys, the first row of each half, and the stride within the halves."""
    pairs = list(exchanges)

    def emit(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        keys, *firsts, stride = values
        addresses = [
            row_address(context, builder, signature.args[0], keys, builder.add(first, offset))
            for first in firsts
            for offset in (builder.mul(stride, stride.type(row)) for row in range(size // 2))
        ]
        rows = [builder.load(address, align=1) for address in addresses]
        is_float = isinstance(signature.args[0].dtype, types.Float)
        compare = builder.fcmp_ordered if is_float else builder.icmp_unsigned
        for low, high in pairs:
            a, b = rows[low], rows[high]
            rows[low] = builder.select(compare("<", a, b), a, b)
            rows[high] = builder.select(compare("<", b, a), a, b)
        for row, address in zip(rows, addresses, strict=True):
            builder.store(row, address, align=1)
        return context.get_dummy_value()

    def network(_typing: Any, keys: Any, _first: Any, _second: Any, _stride: Any) -> Any:
        return types.none(keys, types.intp, types.intp, types.intp), emit

    return intrinsic(network)


_sort_eight = _network(8, _odd_even_sort(range(8)))
_sort_sixteen = _network(16, _odd_even_sort(range(16)))
_merge_eight = _network(8, _bitonic(7, 2, 1))
_clean_eight = _network(8, _bitonic(4, 2, 1))
