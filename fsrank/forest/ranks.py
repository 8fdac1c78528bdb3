"""Dense ranks, which are all that a tree needs to know of a feature."""

from typing import NamedTuple

import numpy as np

from fsrank.arrays import Floats, Integers
from fsrank.compiled import kernel
from fsrank.errors import InputError
from fsrank.forest.sorting import new_keys, pad_keys, sort_lanes
from fsrank.lanes import LANES, store_row

_MOST_SAMPLES = 2**16


class Ranked(NamedTuple):
    ranks: Integers
    """Samples by features: how many distinct smaller values the feature has."""
    values: Floats
    """Ranks by features: the value that each rank stands for."""

    def columns(self, chosen: Integers | slice) -> "Ranked":
        return Ranked(
            np.ascontiguousarray(self.ranks[:, chosen]),
            np.ascontiguousarray(self.values[:, chosen]),
        )

    def averaged(self) -> Floats:
        """The usual ranks, as shares of the sample count: equal values get their mean rank."""
        averages = np.zeros(self.ranks.shape, np.float32)
        _average(self.ranks, np.zeros((len(averages), LANES), np.float32), averages)
        return averages


def rank_columns(X: Floats) -> Ranked:
    """Rank each column of a matrix without NaN, in single precision as scikit-learn's trees do."""
    if len(X) > _MOST_SAMPLES:
        raise InputError(f"The forest takes at most {_MOST_SAMPLES:,} samples, not {len(X):,}.")
    X = np.ascontiguousarray(X, dtype=np.float32)
    ranked = Ranked(np.empty(X.shape, np.uint16), np.zeros_like(X))
    keys = new_keys(len(X), np.int64)
    _rank(X.view(np.int32), keys, ranked.ranks, ranked.values.view(np.int32))
    return ranked


@kernel
def _rank(bits: Integers, keys: Integers, ranks: Integers, value_bits: Integers) -> None:
    n_samples, n_features = bits.shape
    pad_keys(keys, n_samples, 2**62)
    for start in range(0, n_features, LANES):
        width = min(LANES, n_features - start)
        for sample in range(n_samples):
            row = bits[sample, start:]
            for column in range(width):
                # As a signed magnitude, a float's bits sort as the float does.
                magnitude = np.int64(row[column] & 0x7FFFFFFF)
                keys[sample, column] = (-magnitude if row[column] < 0 else magnitude) << 16 | sample
        sort_lanes(keys, n_samples)
        for column in range(width):
            feature, rank, previous = np.uint64(start + column), np.uint64(0), keys[0, column] >> 16
            for position in range(n_samples):
                value, sample = keys[position, column] >> 16, keys[position, column] & 0xFFFF
                rank += np.uint64(value != previous)
                ranks[sample, feature] = rank
                value_bits[rank, feature] = bits[sample, feature]
                previous = value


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
