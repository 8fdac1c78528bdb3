"""ReliefF (Kononenko, 1994), from every sample, with Manhattan distances."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.lanes import LANES, aligned_zeros, filled, load, magnitude, store, total
from fsrank.methods.training import Training

NEIGHBOURS = 5
# Features are taken in blocks that keep every sample's values in the processor's cache.
_BLOCK = 8 * LANES


def relieff(training: Training, _count: int) -> Floats:
    """How much more a feature differs from a sample's near misses than from its near hits."""
    X, y, sizes = training.X, training.y, training.class_sizes()
    n_samples, n_features = X.shape
    block = aligned_zeros((n_samples + 3) * _BLOCK, np.float32).reshape(-1, _BLOCK)
    distances = np.zeros((n_samples, n_samples + 3), np.float32)
    _add_distances(X, block, distances)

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


@kernel
def _add_distances(X: Floats, block: Floats, distances: Floats) -> None:
    """Fill in the lower triangle, four entries at a time."""
    for first_feature in range(0, X.shape[1], _BLOCK):
        width = _copy_block(X, first_feature, block)
        for sample in range(len(X)):
            for other in range(0, sample, 4):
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
def _find_nearest(distances: Floats, y: Integers, nearest: Integers, found: Floats) -> None:
    for sample in range(len(y)):
        for other in range(len(y)):
            distance, label = distances[max(sample, other), min(sample, other)], y[other]
            place = NEIGHBOURS - 1
            if other == sample or distance >= found[sample, label, place]:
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
