"""Dense ranks, which are all that a tree needs to know of a feature."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank._runtime.lanes import LANES, store_row
from fsrank.errors import InputError
from fsrank.methods.forest.registers import lanes_of
from fsrank.methods.forest.sorting import Keys, new_keys, sort_lanes

_MOST_SAMPLES = 2**16


def rank_columns(X: Floats) -> Integers:
    """For each value, how many distinct smaller ones its column has. There is no NaN.

    Values are compared in single precision, as in scikit-learn's trees.
    """
    if len(X) > _MOST_SAMPLES:
        raise InputError(f"The forest takes at most {_MOST_SAMPLES:,} samples, not {len(X):,}.")
    X = np.ascontiguousarray(X, dtype=np.float32)
    ranks = np.empty(X.shape, np.uint16)
    keys = new_keys(len(X), np.float64)
    keys[len(X) :] = np.finfo(np.float64).max
    _rank(X.view(np.int32), keys, ranks)
    return ranks


def values_by_rank(X: Floats, ranks: Integers) -> Floats:
    """Ranks by features: the value that each rank stands for."""
    values = np.empty(X.shape, np.float32)
    _place_values(np.ascontiguousarray(X, dtype=np.float32), ranks, values)
    return values


def averaged(ranks: Integers) -> Floats:
    """The usual ranks, as shares of the sample count: equal values get their mean rank."""
    averages = np.empty(ranks.shape, np.float32)
    _average(ranks, np.zeros((len(averages), LANES), np.float32), averages)
    return averages


@kernel
def _rank(bits: Integers, keys: Keys, ranks: Integers) -> None:
    """A key is a value and its sample in one whole number, held as a float, which sorts faster."""
    n_samples, n_features = bits.shape
    lanes = lanes_of(keys)
    for start in range(0, n_features, lanes):
        columns = range(np.uint64(min(lanes, n_features - start)))
        for sample in range(n_samples):
            for column in columns:
                # As a signed magnitude, a float's bits sort as the float does.
                value = np.int64(bits[sample, np.uint64(start) + column])
                keys[sample, column] = (
                    -(value & 0x7FFFFFFF) if value < 0 else value
                ) << 16 | sample
        sort_lanes(keys, n_samples)
        for column in columns:
            rank, previous = 0, np.int64(keys[0, column]) >> 16
            for position in range(n_samples):
                key = np.int64(keys[position, column])
                rank += key >> 16 != previous
                ranks[key & 0xFFFF, np.uint64(start) + column] = rank
                previous = key >> 16


@kernel
def _place_values(X: Floats, ranks: Integers, values: Floats) -> None:
    n_samples, n_features = X.shape
    for start in range(0, n_features, LANES):
        for sample in range(n_samples):
            for feature in range(np.uint64(start), np.uint64(min(start + LANES, n_features))):
                values[ranks[sample, feature], feature] = X[sample, feature]


@kernel
def _average(ranks: Integers, by_rank: Floats, averages: Floats) -> None:
    n_samples, n_features = ranks.shape
    for start in range(0, n_features, LANES):
        width = min(LANES, n_features - start)
        for sample in range(n_samples):
            for column in range(width):
                by_rank[ranks[sample, start + column], column] += 1
        for column in range(width):
            smaller = np.float32(0)
            for rank in range(n_samples):
                equal = by_rank[rank, column]
                by_rank[rank, column] = (smaller + equal / np.float32(2)) / np.float32(n_samples)
                smaller += equal
        for sample in range(n_samples):
            for column in range(width):
                averages[sample, start + column] = by_rank[ranks[sample, start + column], column]
        for rank in range(n_samples):
            store_row(by_rank, rank, 0)
