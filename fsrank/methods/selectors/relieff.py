"""ReliefF (Kononenko, 1994), from every sample, with Manhattan distances."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.lanes import (
    BYTES,
    LANES,
    aligned_zeros,
    byte_distance,
    filled,
    keep_loops_rolled,
    load,
    load_bytes,
    magnitude,
    store,
    total,
)
from fsrank.methods.training import MANY_SAMPLES, Training

NEIGHBOURS = 5
# Features are taken in blocks that keep every sample's values in the processor's cache.
_BLOCK = 8 * LANES
_BYTE_BLOCK = 8 * BYTES
# This many samples stay in the nearest cache while all earlier ones pass by.
_TILE = 8


def relieff(training: Training, _count: int, exact: bool = False) -> Floats:
    """How much more a feature differs from a sample's near misses than from its near hits.

    Unless `exact`, many samples find their neighbours by values that are rounded to 256 levels.
    """
    X, y, sizes = training.X, training.y, training.class_sizes
    n_samples, n_features = X.shape
    block = aligned_zeros((n_samples + 3) * _BLOCK, np.float32).reshape(-1, _BLOCK)
    distances = np.zeros((n_samples, n_samples + 3), np.float32)
    if exact or n_samples <= MANY_SAMPLES:
        _add_distances(X, block, distances)
    else:
        for start in range(0, n_features, _BYTE_BLOCK):
            _add_rounded_distances(_rounded(X[:, start : start + _BYTE_BLOCK]), distances)

    nearest = np.zeros((n_samples, len(sizes), NEIGHBOURS), np.int64)
    found = np.full(nearest.shape, np.inf, np.float32)
    _find_nearest(distances, y, nearest, found)

    # Misses count by their class's prior among the other classes.
    is_hit = y[:, None] == np.arange(len(sizes))
    shares = np.where(is_hit, -1, sizes / np.maximum(n_samples - sizes[y], 1)[:, None])
    exists = np.isfinite(found)
    weights = exists * (shares / np.maximum(exists.sum(axis=2), 1))[:, :, None] / n_samples
    scores = np.zeros(n_features + _BLOCK, np.float32)
    flat = (n_samples, -1)
    _add_differences(X, block, nearest.reshape(flat), weights.reshape(flat).astype("f4"), scores)
    return scores[:n_features]


def _rounded(X: Floats) -> Integers:
    width = -(-X.shape[1] // BYTES) * BYTES
    levels = aligned_zeros(len(X) * width, np.uint8).reshape(-1, width)
    levels[:, : X.shape[1]] = 255 * X + 0.5
    return levels


@kernel
def _add_distances(X: Floats, block: Floats, distances: Floats) -> None:
    """Fill in the lower triangle, four entries at a time."""
    keep_loops_rolled()
    for first_feature in range(0, X.shape[1], _BLOCK):
        width = _copy_block(X, first_feature, block)
        for first in range(0, len(X), _TILE):
            end = min(first + _TILE, len(X))
            for other in range(0, end, 4):
                for sample in range(max(first, other + 1), end):
                    a = b = c = d = filled(np.float32(0))
                    for start in range(0, width, LANES):
                        values = load(block, (sample, start))
                        a += magnitude(values - load(block, (other, start)))
                        b += magnitude(values - load(block, (other + 1, start)))
                        c += magnitude(values - load(block, (other + 2, start)))
                        d += magnitude(values - load(block, (other + 3, start)))
                    distances[sample, other] += total(a)
                    distances[sample, other + 1] += total(b)
                    distances[sample, other + 2] += total(c)
                    distances[sample, other + 3] += total(d)


@kernel
def _add_rounded_distances(levels: Integers, distances: Floats) -> None:
    for first in range(0, len(levels), _TILE):
        end = min(first + _TILE, len(levels))
        for other in range(end):
            for sample in range(max(first, other + 1), end):
                distance = 0
                for start in range(0, levels.shape[1], BYTES):
                    values = load_bytes(levels, (sample, start))
                    distance += byte_distance(values, load_bytes(levels, (other, start)))
                distances[sample, other] += distance


@kernel
def _find_nearest(distances: Floats, y: Integers, nearest: Integers, found: Floats) -> None:
    for later in range(len(y)):
        for earlier in range(later):
            distance = distances[later, earlier]
            for sample, other in ((later, earlier), (earlier, later)):
                label, place = y[other], NEIGHBOURS - 1
                if distance >= found[sample, label, place]:
                    continue
                while place > 0 and distance < found[sample, label, place - 1]:
                    found[sample, label, place] = found[sample, label, place - 1]
                    nearest[sample, label, place] = nearest[sample, label, place - 1]
                    place -= 1
                found[sample, label, place], nearest[sample, label, place] = distance, other


@kernel
def _add_differences(
    X: Floats, block: Floats, nearest: Integers, weights: Floats, scores: Floats
) -> None:
    keep_loops_rolled()
    for first_feature in range(0, X.shape[1], _BLOCK):
        width = _copy_block(X, first_feature, block)
        for sample in range(len(X)):
            for start in range(0, width, LANES):
                values, sums = load(block, (sample, start)), filled(np.float32(0))
                for index in range(nearest.shape[1]):
                    others = load(block, (nearest[sample, index], start))
                    sums += weights[sample, index] * magnitude(values - others)
                store(scores, first_feature + start, load(scores, first_feature + start) + sums)


@step
def _copy_block(X: Floats, first_feature: int, block: Floats) -> int:
    width = min(_BLOCK, X.shape[1] - first_feature)
    for sample in range(len(X)):
        source, target = X[sample, first_feature:], block[sample]
        for feature in range(width):
            target[feature] = source[feature]
        for feature in range(width, _BLOCK):
            target[feature] = 0
    return width
