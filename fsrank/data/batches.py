"""How the classes are spread over the batches, and what can therefore be compared."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank._runtime.numerics import ratio
from fsrank.errors import listing

NO_BATCH = "(none)"
# No logarithm of a measurement gets this large.
_LARGEST_LOG = 64


def named(batches: Texts) -> Texts:
    """The samples that lack a batch form one of their own."""
    return np.array([NO_BATCH if name is None else name for name in batches], dtype=object)


def batch_codes(batches: Texts | None, n_samples: int) -> Integers:
    """From 0, with no gaps."""
    if batches is None:
        return np.zeros(n_samples, np.int64)
    return np.unique(named(batches).astype(str), return_inverse=True)[1]


def class_counts(y: Integers, batches: Integers) -> Integers:
    """Batches by classes."""
    counts = np.zeros((batches.max() + 1, y.max() + 1), np.int64)
    np.add.at(counts, (batches, y), 1)
    return counts


def comparable_with_first(counts: Integers) -> Mask:
    """The classes that a chain of shared batches links with the first class that occurs."""
    present = counts > 0
    linked = np.arange(counts.shape[1]) == present.any(axis=0).argmax()
    for _ in range(counts.shape[1]):
        linked = present[present[:, linked].any(axis=1)].any(axis=0)
    return linked


def coincidence(y: Integers, batches: Integers, classes: list[str]) -> str | None:
    """Why the classes cannot be told from the batches, if they cannot."""
    linked, names = comparable_with_first(class_counts(y, batches)), np.array(classes, object)
    if linked.all():
        return None
    return (
        f"class and batch coincide: no batch holds both {listing(names[linked])} and "
        f"{listing(names[~linked])}, so a difference between them may be the batch's"
    )


def within_batch_weights(y: Integers, batches: Integers) -> Floats:
    """They add up to 1. The classes weigh the same, in all and within each batch.

    A batch counts by what it can tell, as in Mantel and Haenszel's test, so one that holds a
    single class has no weight. Where that would leave a class out, batches are ignored.
    """
    counts = class_counts(y, batches).astype(float)
    occurs = counts.sum(axis=0) > 0
    information = ratio((counts > 0).sum(axis=1) - 1.0, ratio(1.0, counts).sum(axis=1))
    cells = information[:, None] * (counts > 0)
    if not cells.sum(axis=0)[occurs].all():
        cells = counts
    return (ratio(ratio(cells, cells.sum(axis=0)), counts) / occurs.sum())[batches, y]


def within_batches(values: Floats, batches: Integers) -> Floats:
    """Less their batch's mean."""
    return values - (np.bincount(batches, values) / np.bincount(batches))[batches]


def is_raw(X: Floats) -> Mask:
    """The samples whose values are too large to be logarithms."""
    return np.count_nonzero(np.isfinite(X) & (X > _LARGEST_LOG), axis=1) > X.shape[1] / 100


def logged(X: Floats, which: Mask) -> Floats:
    """With those samples as logarithms. A sample's least positive value stands in for its zeros."""
    if not which.any():
        return X
    X, raw = X.copy(), X[which]
    least = np.min(raw, axis=1, keepdims=True, where=raw > 0, initial=np.finfo(float).max)
    X[which] = np.where(np.isfinite(raw), np.log2(np.maximum(raw, least / 2)), raw)
    return X
