"""The best Gini split of a node, searched for several candidate features at once, one in a lane.

A node's rows are in-bag samples, each with a tag that packs its class and bootstrap weight. A
key is a rank with the tag below it, so sorting keys carries class and weight along. Keys take
16 bits wherever they fit, which doubles the lanes of a register. A numeric target takes
the place of the class as one of `LEVELS` even steps, and its impurity is the sum of squares.
"""

from typing import Any, NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import step
from fsrank._runtime.lanes import (
    Vector,
    first_lane,
    keep_loops_rolled,
    lane,
    largest,
    maximum,
    to_float32,
    total,
    where,
)
from fsrank.methods.forest.registers import (
    WORDS,
    as_bits,
    lanes_of,
    load_register,
    load_words,
    store_register,
    zeros,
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

_LANE_NUMBERS = np.arange(WORDS, dtype=np.float32)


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


class Tally(NamedTuple):
    n_present: int
    """The classes in a node. For a numeric target: 2 if it is to be split, else 1."""
    weight: np.float32
    pure_gain: np.float32
    """The gain of a split that leaves both sides pure, which none can beat."""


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
def tally(search: Search, rows: Integers) -> Tally:
    keep_loops_rolled()
    weights = search.class_weights
    if len(weights) == 2:
        return _tally_two(search, rows)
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
    return Tally(n_present, np.float32(weight), np.float32(weight * weight - squares))


@step
def _tally_two(search: Search, rows: Integers) -> Tally:
    """A register of rows at a time."""
    keep_loops_rolled()
    both = second = zeros()
    for start in range(0, len(rows), WORDS):
        some = load_register(rows, start)
        weights = where(_first_lanes(len(rows) - start), _weights(some), 0)
        both += weights
        second += where(some & HEAVIEST == 0, 0, weights)
    weight, in_second = int(total(both)), int(total(second))
    in_first = weight - in_second
    search.class_weights[0], search.class_weights[1] = in_first, in_second
    search.present[0], search.present[1] = in_first == 0, 1
    n_present = 1 + (in_first * in_second > 0)
    return Tally(n_present, np.float32(weight), np.float32(2 * in_first * in_second))


@step
def _first_lanes(count: int) -> Vector:
    return load_register(_LANE_NUMBERS, 0) < count


@step
def tally_levels(search: Search, rows: Integers, smallest_split: int) -> Tally:
    keep_loops_rolled()
    weight = levels = differences = 0
    for index in range(len(rows)):
        row_weight = (rows[index] & HEAVIEST - 1) + 1
        weight += row_weight
        levels += row_weight * ((rows[index] & TAG) >> WEIGHT_BITS)
        differences |= (rows[index] ^ rows[0]) & TAG
    search.class_weights[0] = levels
    is_split = differences >= HEAVIEST and weight >= smallest_split
    return Tally(1 + is_split, np.float32(weight), np.float32(np.inf))


@step
def best_split(
    search: Search, rows: Integers, window: tuple[int, int], node: Tally
) -> tuple[np.float32, int, int]:
    """Among a `window` of columns: the best gain, its column, and the left side's last rank."""
    keep_loops_rolled()
    lanes, (start, end) = lanes_of(search.keys), window
    # With two classes, the second's imbalance mirrors the first's, and is left out of the scan.
    has_two = node.n_present == 2 and not search.is_numeric
    factor = np.float32(1 + has_two)
    top, column, low = NO_SPLIT, 0, 0
    while start < end and top * factor < node.pure_gain:
        for index in range(len(rows)):
            offset = (rows[index] >> SAMPLE_SHIFT) * search.columns.shape[1] + start
            tagged = load_register(search.columns, offset) | rows[index] & TAG
            store_register(search.keys, index * lanes, tagged)
        sort_lanes(search.keys, len(rows))
        for first in range(0, min(end - start, lanes), WORDS):
            # With a constant argument, the usual case gets a loop without branches.
            if has_two:
                gains, last_keys = _scan(search, first, len(rows), node, np.True_)
            else:
                gains, last_keys = _scan(search, first, len(rows), node, np.False_)
            gains = where(_first_lanes(end - start - first), gains, NO_SPLIT)
            if as_bits(gains > top):
                top = largest(gains)
                winner = first_lane(gains == top)
                column, low = start + first + winner, int(lane(last_keys, winner))
        start += lanes
    return max(top * factor, NO_SPLIT), column, low >> search.tag_bits


@step
def _scan(
    search: Search, first: int, count: int, node: Tally, has_two: np.bool_
) -> tuple[Vector, Vector]:
    """For sorted keys, from the lane `first` on: the best gain, and the last key on its left.

    With N the node's weight, T a class's, and n and R the same on the right of a split, the gain
    is the sum over classes of (N R - T n)^2 / (n (N - n)). That is N times the drop in weighted
    Gini impurity, and the imbalance N R - T n is a running sum of whole numbers.
    """
    keep_loops_rolled()
    keys, lanes, tag_mask = search.keys, lanes_of(search.keys), (1 << search.tag_bits) - 1
    # No split falls among the zeros of sparse data, so the scan runs downwards and stops there.
    last, lowest = 0, load_words(keys, first) | tag_mask
    while last + 8 < count and not as_bits(load_words(keys, first + (last + 8) * lanes) > lowest):
        last += 8
    has_others, is_numeric = not has_two and node.n_present > 2, not has_two and search.is_numeric
    if has_others:
        _sum_other_squares(search, first, (count - 1, last), node)
    right = imbalance = zeros()
    best, first_class = zeros() + NO_SPLIT, _class_terms(search, 0, node.weight)
    key = best_key = load_words(keys, first + (count - 1) * lanes)
    for index in range(count - 1, last, -1):
        right += _weights(key)
        if is_numeric:
            imbalance += _level_imbalance(key, first_class)
        else:
            imbalance += _class_imbalance(search, key, first_class)
        squares = imbalance * imbalance
        if has_others:
            squares += load_register(search.other_squares, index * WORDS)
        below = load_words(keys, first + (index - 1) * lanes)
        is_tied = (key | tag_mask) == (below | tag_mask)
        gain = where(is_tied, NO_SPLIT, squares / (right * (node.weight - right)))
        best, best_key = maximum(gain, best), where(gain < best, best_key, below)
        key = below
    return best, best_key


@step
def _sum_other_squares(search: Search, first: int, span: tuple[int, int], node: Tally) -> None:
    """Three classes at a time, which share the work of reading a row."""
    keep_loops_rolled()
    n_present, weight = node.n_present, node.weight
    for other in range(1, n_present, 3):
        one = _class_terms(search, other, weight)
        two = _class_terms(search, other + 1, weight) if other + 1 < n_present else _NO_CLASS
        three = _class_terms(search, other + 2, weight) if other + 2 < n_present else _NO_CLASS
        a = b = c = zeros()
        for index in range(span[0], span[1], -1):
            key = load_words(search.keys, first + index * lanes_of(search.keys))
            a += _class_imbalance(search, key, one)
            b += _class_imbalance(search, key, two)
            c += _class_imbalance(search, key, three)
            squares = load_register(search.other_squares, index * WORDS) if other > 1 else zeros()
            store_register(search.other_squares, index * WORDS, squares + a * a + b * b + c * c)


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
def _level_imbalance(key: Vector, terms: _ClassTerms) -> Vector:
    return _weights(key) * (to_float32(key & TAG + 1 - HEAVIEST) * terms.member + terms.other)


@step
def _class_imbalance(search: Search, key: Vector, terms: _ClassTerms) -> Vector:
    """What a row adds to a class's N R - T n."""
    label = key & (1 << search.tag_bits) - HEAVIEST
    return _weights(key) * where(label == terms.tag, terms.member, terms.other)
