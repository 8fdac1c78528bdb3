"""Short hashes by which samples are recognised in another dataset, whatever their labels."""

import zlib
from collections import Counter

import numpy as np

from fsrank._runtime.arrays import Floats, Integers

_LARGEST_VALUES = 24
_FEWEST_DISTINCT = 8
_LEADING_FEATURES = 256
_FEWEST_STEPS = 48


def hash_samples(X: Floats) -> Integers:
    """Up to two 32-bit hashes a sample, sorted.

    One hashes the sample's largest values, and survives reordering the features or dropping faint
    ones. The other hashes the rises and falls along its first features, and survives logarithms
    and scaling by depth. A hash too plain to tell one sample from another is left out.
    """
    found = Counter(digest for values in X for digest in (_by_size(values), _by_shape(values)))
    unique = (digest for digest, count in found.items() if digest is not None and count == 1)
    return np.array(sorted(unique), np.uint32)


def _by_size(values: Floats) -> int | None:
    present = values[~np.isnan(values)]
    if len(present) > _LARGEST_VALUES:
        present = np.partition(present, -_LARGEST_VALUES)[-_LARGEST_VALUES:]
    with np.errstate(over="ignore"):
        distinct = np.unique(present.astype("<f4") + np.float32(0))
    return zlib.crc32(distinct.tobytes()) if len(distinct) >= _FEWEST_DISTINCT else None


def _by_shape(values: Floats) -> int | None:
    leading = values[:_LEADING_FEATURES]
    steps = (leading[1:] > leading[:-1]).astype(np.int8) - (leading[1:] < leading[:-1])
    return zlib.crc32(steps.tobytes()) if np.count_nonzero(steps) >= _FEWEST_STEPS else None
