"""Each sample's nearest neighbours, once what its class and its batch share is taken out."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank._runtime.numerics import ratio

_CELLS_GLIMPSED = 2_000_000
_FEATURES_GLIMPSED = (500, 2000)
_FEWEST_FEATURES = 8
_ENOUGH_FEATURES = 300
_FEWEST_DETECTED = 25
_SMALLEST_CENTRED = 3
_MARKED_DEPTH = 0.1  # of the variance. Below it, slopes would be fitted to something else.
_ROWS_AT_ONCE = 1000


@dataclass(frozen=True)
class Neighbours:
    """For each of the `rows`, its `nearest` among them, and 1 minus its correlation with each."""

    rows: Integers
    nearest: Integers
    distances: Floats


def neighbours(X: Floats, partitions: list[Texts], most: int) -> Neighbours | None:
    """None if there are too few samples or features to tell which are alike."""
    n_features = int(np.clip(_CELLS_GLIMPSED // max(len(X), 1), *_FEATURES_GLIMPSED))
    values = _informative(X[:, :: 1 + max(X.shape[1] - 1, 0) // n_features])
    if values.shape[1] < _FEWEST_FEATURES:
        return None
    # Samples in which next to nothing was detected are alike for that reason alone.
    n_detected = (values > np.fmin.reduce(values)).sum(axis=1)
    rows = np.flatnonzero(n_detected >= min(_FEWEST_DETECTED, values.shape[1] / 4))
    most = min(most, len(rows) // 2)
    if most < 4:
        return None
    profiles = _profiles(values[rows], [levels[rows] for levels in partitions])
    is_present, nearest, distances = ~np.isnan(values[rows]), [], []
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        block = 1 - _correlations(profiles, is_present, slice(start, start + _ROWS_AT_ONCE))
        np.fill_diagonal(block[:, start:], np.inf)
        closest = np.argpartition(block, most, axis=1)[:, :most]
        order = np.argsort(np.take_along_axis(block, closest, axis=1), axis=1)
        nearest.append(np.take_along_axis(closest, order, axis=1))
        distances.append(np.take_along_axis(block, nearest[-1], axis=1))
    return Neighbours(rows, np.vstack(nearest), np.vstack(distances).astype(float).clip(1e-5))


def _correlations(profiles: Floats, is_present: Mask, rows: slice) -> Floats:
    """Over the features that both samples have; less than that where they share very few."""
    products = profiles[rows] @ profiles.T
    if is_present.all():
        return products
    squares, present = profiles**2, is_present.astype(profiles.dtype)
    shared = (squares[rows] @ present.T) * (present[rows] @ squares.T)
    return products / np.sqrt(shared).clip(0.4)


def _informative(X: Floats) -> Floats:
    """The features that a tenth of the samples have, from 0 to 1, as logarithms if skewed."""
    X = np.where(np.isfinite(X), X, np.nan)
    X = X[:, (np.fmin.reduce(X, initial=np.inf) < X).sum(axis=0) >= max(3, len(X) / 10)]
    if X.size and np.fmin.reduce(X, axis=None) >= 0:
        low, middle, high = np.quantile(X[X > 0][:: 1 + X.size // 20_000], [0.05, 0.5, 0.99])
        if high / 5 > middle:
            X = np.log(X + low)
            # Low counts are mostly the noise of counting, which replicates do not share.
            levels = np.nanmean(X, axis=0)
            X = X[:, levels >= np.median(levels)] if len(levels) >= _ENOUGH_FEATURES else X
    X = X / 2 - np.fmin.reduce(X, initial=np.inf) / 2
    return ratio(X, np.fmax.reduce(X, initial=0)).astype(np.float32)


def _profiles(values: Floats, partitions: list[Texts]) -> Floats:
    """Rows of length 1, in which every feature counts alike and a gap counts for nothing."""
    is_present = ~np.isnan(values)
    Z = _scaled(_centred(np.where(is_present, values, 0), is_present), is_present).clip(-3, 3)
    # Depth and loading move every feature, and each by its own amount.
    depth = ratio(Z.sum(axis=1), is_present.sum(axis=1, dtype=Z.dtype))[:, None] * is_present
    is_marked = (depth**2).mean() > _MARKED_DEPTH
    slopes = ratio((Z * depth).sum(axis=0), (depth**2).sum(axis=0)) if is_marked else 1
    Z = _scaled(Z - depth * slopes, is_present)
    for levels in partitions:
        _, codes, sizes = np.unique(levels.astype(str), return_inverse=True, return_counts=True)
        for code in np.flatnonzero(sizes >= _SMALLEST_CENTRED):
            Z[codes == code] = _centred(Z[codes == code], is_present[codes == code])
    return ratio(Z, np.linalg.norm(Z, axis=1, keepdims=True))


def _centred(Z: Floats, is_present: Mask) -> Floats:
    return (Z - ratio(Z.sum(axis=0), is_present.sum(axis=0, dtype=Z.dtype))) * is_present


def _scaled(Z: Floats, is_present: Mask) -> Floats:
    return ratio(Z, np.sqrt(ratio((Z * Z).sum(axis=0), is_present.sum(axis=0, dtype=Z.dtype))))
