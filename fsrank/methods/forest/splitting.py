"""The best Gini split of a node, searched for 32 candidate features at once, one in each lane.

A node's rows are in-bag samples, each with a tag that packs its class and bootstrap weight. A
key is a rank with the tag below it, so sorting keys carries class and weight along. Keys take
16 bits wherever they fit, and then one instruction handles all 32 lanes. A numeric target takes
the place of the class as one of `LEVELS` even steps, and its impurity is the sum of squares.
"""

from typing import Any, NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import step
from fsrank._runtime.lanes import (
    HALF,
    LANES,
    Vector,
    filled_half,
    first_lane,
    lane,
    largest,
    load,
    load_half,
    maximum,
    store_half,
    store_row,
    to_float32,
    where,
)
from fsrank.methods.forest.sorting import sort_lanes

WEIGHT_BITS = 2
HEAVIEST = 1 << WEIGHT_BITS
"""A sample drawn more often than this takes several rows."""
SAMPLE_SHIFT = 16
"""A row is its sample's number shifted by this much, and its tag."""
TAG = (1 << SAMPLE_SHIFT) - 1
LEVELS = 1 << SAMPLE_SHIFT - WEIGHT_BITS
NO_SPLIT = np.float32(-1)

_LANE_NUMBERS = np.arange(LANES, dtype=np.int32)


class Search(NamedTuple):
    """The working memory of a search, and the tally of the node at hand."""

    columns: Integers
    """Samples by features in shuffled order: ranks, shifted to leave room for the tag."""
    keys: Integers
    other_squares: Floats
    class_weights: Integers
    present: Integers
    tag_bits: int
    is_numeric: bool
    """If so, `class_weights` holds one number: the weighted sum of the node's levels."""


class _ClassTerms(NamedTuple):
    tag: int
    member: np.float32
    other: np.float32


_NO_CLASS = _ClassTerms(0, np.float32(0), np.float32(0))


def key_format(n_samples: int, n_classes: int) -> tuple[np.dtype[Any], int]:
    """The type of a key, and how many of its bits the tag takes."""
    tag_bits = WEIGHT_BITS + max(n_classes - 1, 1).bit_length()
    return np.dtype(np.uint16 if n_samples << tag_bits <= 2**16 else np.uint32), tag_bits


@step
def tally(search: Search, rows: Integers) -> tuple[int, np.float32, np.float32]:
    """Weigh a node's classes. Returns their number, their weight, and a pure split's gain."""
    weights = search.class_weights
    if len(weights) == 2:  # sums in registers, which need not wait for memory
        both = second = 0
        for index in range(len(rows)):
            row_weight = (rows[index] & HEAVIEST - 1) + 1
            both += row_weight
            second += row_weight & -(rows[index] >> WEIGHT_BITS & 1)
        weights[0], weights[1] = both - second, second
    else:
        for label in range(len(weights)):
            weights[label] = 0
        for index in range(len(rows)):
            weights[(rows[index] & TAG) >> WEIGHT_BITS] += (rows[index] & HEAVIEST - 1) + 1
    n_present, weight, squares = 0, 0, 0
    for label in range(len(weights)):
        search.present[n_present] = label
        n_present += weights[label] > 0
        weight += weights[label]
        squares += weights[label] * weights[label]
    return n_present, np.float32(weight), np.float32(weight * weight - squares)


@step
def tally_levels(search: Search, rows: Integers, smallest_split: int) -> tuple[int, np.float32]:
    """Returns 2 for a node to be split and 1 for a leaf, as `tally` would, and the weight."""
    weight = total = differences = 0
    for index in range(len(rows)):
        row_weight = (rows[index] & HEAVIEST - 1) + 1
        weight += row_weight
        total += row_weight * ((rows[index] & TAG) >> WEIGHT_BITS)
        differences |= (rows[index] ^ rows[0]) & TAG
    search.class_weights[0] = total
    return 1 + (differences >= HEAVIEST and weight >= smallest_split), np.float32(weight)


@step
def best_of_lanes(
    search: Search, rows: Integers, start: int, width: int, n_present: int, weight: np.float32
) -> tuple[np.float32, int, int]:
    """Search `width` columns from `start`: the gain, the column, and the left side's last rank."""
    for index in range(len(rows)):
        ranks = load(search.columns, (rows[index] >> SAMPLE_SHIFT, start))
        store_row(search.keys, index, ranks | (rows[index] & TAG))
    sort_lanes(search.keys, len(rows))

    top, column, low = NO_SPLIT, 0, 0
    for first in range(0, min(width, LANES), HALF):
        keys = search.keys[0, first:]
        by_lane, last_keys = _scan(search, keys, len(rows), n_present, weight)
        gains = where(load_half(_LANE_NUMBERS, 0) < width - first, by_lane, NO_SPLIT)
        gain = largest(gains)
        if gain > top:
            winner = first_lane(gains == gain)
            top, column, low = gain, first + winner, int(lane(last_keys, winner))
    if n_present == 2 and top > 0 and not search.is_numeric:
        top += top  # the second class's imbalance mirrors the first's
    return top, start + column, low >> search.tag_bits


@step
def _scan(
    search: Search, keys: Integers, count: int, n_present: int, weight: np.float32
) -> tuple[Vector, Vector]:
    """For half the lanes of sorted keys: the best gain, and the last key on its left.

    With N the node's weight, T a class's, and n and L the same on the left of a split, the gain
    is the sum over classes of (N L - T n)^2 / (n (N - n)). That is N times the drop in weighted
    Gini impurity, and the imbalance N L - T n is a running sum of whole numbers.
    """
    has_others = n_present > 2
    if has_others:
        _sum_other_squares(search, keys, count, n_present, weight)
    tag_mask = (1 << search.tag_bits) - 1
    left = imbalance = filled_half(np.float32(0))
    best, first_class = filled_half(NO_SPLIT), _class_terms(search, 0, weight)
    key = best_key = load_half(keys, 0)
    for index in range(count - 1):
        left += _weights(key)
        imbalance += _imbalance(search, key, first_class)
        squares = imbalance * imbalance
        if has_others:
            squares += load_half(search.other_squares, index)
        following = load_half(keys, index + 1)
        gain = where((key | tag_mask) < following, squares / (left * (weight - left)), NO_SPLIT)
        best, best_key = maximum(gain, best), where(best < gain, key, best_key)
        key = following
    return best, best_key


@step
def _sum_other_squares(
    search: Search, keys: Integers, count: int, n_present: int, weight: np.float32
) -> None:
    """Three classes at a time, which share the work of reading a row."""
    for other in range(1, n_present, 3):
        first = _class_terms(search, other, weight)
        second = _class_terms(search, other + 1, weight) if other + 1 < n_present else _NO_CLASS
        third = _class_terms(search, other + 2, weight) if other + 2 < n_present else _NO_CLASS
        a = b = c = zeros = filled_half(np.float32(0))
        for index in range(count - 1):
            key = load_half(keys, index)
            a += _imbalance(search, key, first)
            b += _imbalance(search, key, second)
            c += _imbalance(search, key, third)
            squares = load_half(search.other_squares, index) if other > 1 else zeros
            store_half(search.other_squares, index, squares + a * a + b * b + c * c)


@step
def _weights(key: Vector) -> Vector:
    return to_float32((key & HEAVIEST - 1) + 1)


@step
def _class_terms(search: Search, which: int, weight: np.float32) -> _ClassTerms:
    if search.is_numeric:  # a row adds N times its level, less T
        return _ClassTerms(0, weight / np.float32(HEAVIEST), -np.float32(search.class_weights[0]))
    label = search.present[which]
    class_weight = np.float32(search.class_weights[label])
    return _ClassTerms(label << WEIGHT_BITS, weight - class_weight, -class_weight)


@step
def _imbalance(search: Search, key: Vector, terms: _ClassTerms) -> Vector:
    """What a row adds to a class's N L - T n."""
    label = key & (1 << search.tag_bits) - HEAVIEST
    if search.is_numeric:
        return _weights(key) * (to_float32(label) * terms.member + terms.other)
    return _weights(key) * where(label == terms.tag, terms.member, terms.other)
