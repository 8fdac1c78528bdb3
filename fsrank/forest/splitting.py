"""The best Gini split of a node, searched for 32 candidate features at once, one in each lane.

A node's rows are in-bag samples, each with a tag that packs its class and bootstrap weight. A
key is a rank with the tag below it, so sorting keys carries class and weight along. Keys take
16 bits wherever they fit, and then one instruction handles all 32 lanes.
"""

from typing import NamedTuple

import numpy as np

from fsrank.arrays import Floats, Integers
from fsrank.compiled import step
from fsrank.forest.sorting import sort_lanes
from fsrank.lanes import (
    LANES,
    Vector,
    aligned_zeros,
    filled,
    first_lane,
    lane,
    largest,
    load,
    store,
    to_float32,
    where,
)

WEIGHT_BITS = 2
HEAVIEST = 1 << WEIGHT_BITS
"""A sample drawn more often than this takes several rows."""
SAMPLE_SHIFT = 16
"""A row is its sample's number shifted by this much, and its tag."""
TAG = (1 << SAMPLE_SHIFT) - 1
NO_SPLIT = np.float32(-1)

_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)


class Search(NamedTuple):
    """The working memory of a search, and the tally of the node at hand."""

    columns: Integers
    """Samples by features in shuffled order: ranks, shifted to leave room for the tag."""
    keys: Integers
    other_squares: Floats
    class_weights: Floats
    present: Integers
    tag_bits: int


def new_search(n_samples: int, n_columns: int, most_rows: int, n_classes: int) -> Search:
    tag_bits = WEIGHT_BITS + max(n_classes - 1, 1).bit_length()
    key = np.uint16 if n_samples << tag_bits <= 2**16 else np.uint32
    return Search(
        columns=np.zeros((n_samples, n_columns + LANES), key),
        keys=aligned_zeros((most_rows + 1, LANES), key),
        other_squares=aligned_zeros((most_rows, LANES), np.float32),
        class_weights=np.zeros(n_classes, np.float32),
        present=np.zeros(n_classes + 1, np.int64),
        tag_bits=tag_bits,
    )


@step
def tally(search: Search, rows: Integers) -> tuple[int, np.float32, np.float32]:
    """Weigh a node's classes. Returns their number, their weight, and a pure split's gain."""
    weights = search.class_weights
    for label in range(len(weights)):
        weights[label] = 0
    for index in range(len(rows)):
        weights[(rows[index] & TAG) >> WEIGHT_BITS] += np.float32((rows[index] & HEAVIEST - 1) + 1)
    n_present, weight, squares = 0, np.float32(0), np.float32(0)
    for label in range(len(weights)):
        search.present[n_present] = label
        n_present += weights[label] > 0
        weight += weights[label]
        squares += weights[label] * weights[label]
    return n_present, weight, weight * weight - squares


@step
def best_of_lanes(
    search: Search, rows: Integers, start: int, width: int, n_present: int, weight: np.float32
) -> tuple[np.float32, int, int]:
    """Search `width` columns from `start`: the gain, the column, and the left side's last rank.

    With N the node's weight, T a class's, and n and L the same on the left of a split, the gain
    is the sum over classes of (N L - T n)^2 / (n (N - n)). That is N times the drop in weighted
    Gini impurity, and the imbalance N L - T n is a running sum of whole numbers.
    """
    keys, count = search.keys, len(rows)
    for index in range(count):
        ranks = load(search.columns, (rows[index] >> SAMPLE_SHIFT, start))
        store(keys, (index, 0), ranks | (rows[index] & TAG))
    sort_lanes(keys, count, -1)

    # Of two classes, one's imbalance mirrors the other's.
    has_others = n_present > 2
    if has_others:
        _sum_other_squares(search, count, n_present, weight)
    tag_mask = (1 << search.tag_bits) - 1
    left, imbalance, best = filled(np.float32(0)), filled(np.float32(0)), filled(NO_SPLIT)
    key = best_key = load(keys, (0, 0))
    for index in range(count - 1):
        left += _weights(key)
        imbalance += _imbalance(search, key, search.present[0], weight)
        squares = imbalance * imbalance
        squares += load(search.other_squares, (index, 0)) if has_others else squares
        gain = squares / (left * (weight - left))
        following = load(keys, (index + 1, 0))
        better = (gain > best) & ((key | tag_mask) < following)
        best, best_key = where(better, gain, best), where(better, key, best_key)
        key = following

    best = where(load(_LANE_NUMBERS, 0) < width, best, NO_SPLIT)
    top = largest(best)
    winner = first_lane(best == top)
    return top, start + winner, np.int64(lane(best_key, winner)) >> search.tag_bits  # type: ignore[return-value]


@step
def _sum_other_squares(search: Search, count: int, n_present: int, weight: np.float32) -> None:
    for other in range(1, n_present):
        label, imbalance = search.present[other], filled(np.float32(0))
        for index in range(count - 1):
            imbalance += _imbalance(search, load(search.keys, (index, 0)), label, weight)
            squares = imbalance * imbalance
            if other > 1:
                squares += load(search.other_squares, (index, 0))
            store(search.other_squares, (index, 0), squares)


@step
def _weights(key: Vector) -> Vector:
    return to_float32((key & HEAVIEST - 1) + 1)


@step
def _imbalance(search: Search, key: Vector, label: int, weight: np.float32) -> Vector:
    """What a row adds to N L - T n for the class `label`."""
    class_weight = search.class_weights[label]
    is_member = (key & (1 << search.tag_bits) - HEAVIEST) == label << WEIGHT_BITS
    return _weights(key) * where(is_member, weight - class_weight, -class_weight)
