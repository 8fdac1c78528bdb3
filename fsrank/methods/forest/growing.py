"""Grow bootstrap trees until their leaves are pure, or for a numeric target small.

The columns stand in a shuffled order, so a node's random candidates are one contiguous window,
and a tie goes to whichever feature the shuffle put first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.lanes import aligned_zeros, keep_loops_rolled
from fsrank._runtime.threads import parallel_map
from fsrank.methods.forest.random import below, random_state, shuffle
from fsrank.methods.forest.registers import WORDS
from fsrank.methods.forest.sorting import new_keys, pad_keys
from fsrank.methods.forest.splitting import (
    HEAVIEST,
    LEVELS,
    NO_SPLIT,
    SAMPLE_SHIFT,
    TAG,
    WEIGHT_BITS,
    Search,
    best_split,
    key_format,
    tally,
    tally_levels,
)

LEAF = -1
NODE = np.dtype(
    [
        ("feature", np.int32),
        ("child", np.int32),  # the left child, with the right one next; or a leaf's class or level
        ("low", np.uint16),  # the ranks on either side of the split
        ("high", np.uint16),
        ("gain", np.float32),  # the drop in weighted Gini impurity
    ]
)
Nodes = NDArray[Any]
Span = tuple[int, int]
"""A kernel passes this in place of a slice, whose references it would have to count."""

# A batch of trees is the unit of parallel work, and of how soon Ctrl-C is felt.
_SAMPLES_A_BATCH = 100_000


@dataclass(frozen=True)
class ForestSettings:
    trees: int
    candidates: int
    """Features tried at each split."""
    threads: int | None = 1
    as_ranger: bool = False
    """Where every candidate is constant, ranger ends in a leaf of the majority class, and
    scikit-learn tries further features."""
    smallest_split: int = 6
    """For a numeric target, the fewest in-bag samples that are split, as in ranger."""


class Cases(NamedTuple):
    ranks: Integers
    y: Integers
    groups: Integers
    """Numbered from 0. The bootstrap draws whole groups, so none is both in and out of a bag."""
    is_numeric: bool = False
    """Whether `y` holds the `levels` of a number, and not classes."""

    def ungrouped(self) -> Cases:
        """For a bootstrap of single samples, as scikit-learn's."""
        return self._replace(groups=np.arange(len(self.y)))


def levels(values: Floats) -> Integers:
    """From 0 for the least value to `LEVELS` - 1 for the greatest."""
    return np.rint((values - values.min()) * (LEVELS - 1) / (np.ptp(values) or 1)).astype(np.int64)


class Trees(NamedTuple):
    nodes: Nodes
    roots: Integers
    """Where each tree starts in `nodes`, and where the last one ends."""
    draws: Integers
    """Trees by groups: how often the bootstrap drew each."""


class _Rule(NamedTuple):
    candidates: int
    as_ranger: bool
    smallest_split: int
    shuffle_after: int
    """The rows that are searched before the columns are shuffled again."""


class _Layout(NamedTuple):
    order: Integers
    """The feature in each shuffled column. It wraps around, so that any window is contiguous."""
    rows: Integers
    """Two halves. A node's rows stand in one, and its children's in the other."""
    spans: Integers
    """For each node of the tree at hand, its first row and the one after its last."""


def grow[Summary](
    cases: Cases,
    settings: ForestSettings,
    rng: np.random.Generator,
    summarise: Callable[[Trees, Integers], Summary],
) -> list[Summary]:
    """Grow a forest in batches. `summarise` gets each batch, with a random state of its own."""
    n_samples, n_features = cases.ranks.shape
    candidates = min(settings.candidates, n_features)
    # Shuffling this often takes a tenth of the time. Any less, and Boruta strays from R's.
    shuffle_after = cases.ranks.size // (4 * -(-candidates // 32))
    rule = _Rule(candidates, settings.as_ranger, settings.smallest_split, shuffle_after)
    n_batches = min(settings.trees, -(-settings.trees * n_samples // _SAMPLES_A_BATCH))
    batches = [
        ((settings.trees + index) // n_batches, random_state(rng)) for index in range(n_batches)
    ]

    def grow_batch(batch: tuple[int, Integers]) -> Summary:
        n_trees, state = batch
        search, layout, trees = _allocate(cases, candidates, n_trees)
        _grow_trees(cases, rule, search, layout, trees, state)
        return summarise(trees._replace(nodes=trees.nodes[: trees.roots[-1]]), state)

    if n_batches == 1:  # most forests, which are too small to repay arranging threads
        return [grow_batch(batches[0])]
    return parallel_map(grow_batch, batches, settings.threads)


def _allocate(cases: Cases, candidates: int, n_trees: int) -> tuple[Search, _Layout, Trees]:
    n_samples, n_columns = len(cases.y), cases.ranks.shape[1] + candidates
    n_classes, group_sizes = int(cases.y.max()) + 1, np.bincount(cases.groups)
    most_rows = n_samples + len(group_sizes) * int(group_sizes.max()) // HEAVIEST + 1
    key, tag_bits = key_format(n_samples, n_classes)
    n_tallied = 1 if cases.is_numeric else n_classes
    keys = new_keys(most_rows, key)
    search = Search(
        np.empty((n_samples, n_columns + keys.shape[1]), key),
        keys,
        aligned_zeros(most_rows * WORDS, np.float32),
        np.zeros(n_tallied, np.int64),
        np.zeros(n_tallied + 1, np.int64),
        tag_bits,
        cases.is_numeric,
    )
    search.columns[:, n_columns:] = 0
    layout = _Layout(
        np.arange(n_columns, dtype=np.uint32),
        np.empty(2 * (most_rows + WORDS), np.uint32),
        np.empty((2 * n_samples, 2), np.int32),
    )
    trees = Trees(
        np.empty(2 * n_samples * n_trees, NODE),
        np.zeros(n_trees + 1, np.int64),
        np.zeros((n_trees, len(group_sizes)), np.uint16),
    )
    return search, layout, trees


@kernel
def _grow_trees(
    cases: Cases, rule: _Rule, search: Search, layout: _Layout, trees: Trees, state: Integers
) -> None:
    keep_loops_rolled()
    spans, half, searched = layout.spans, len(layout.rows) >> 1, rule.shuffle_after
    for tree in range(len(trees.draws)):
        if searched >= rule.shuffle_after:
            _shuffle_columns(cases.ranks, state, search, layout.order)
            searched = 0
        root = trees.roots[tree]
        spans[0, 0], spans[0, 1] = 0, _bootstrap(cases, state, trees.draws[tree], layout.rows)
        index, n_nodes = 0, 1
        while index < n_nodes:
            first, end = spans[index, 0], spans[index, 1]
            node = trees.nodes[np.uint64(root + index)]
            column = _split(node, (first, end), rule, state, search, layout)
            if column != LEAF:
                start = first + half if first < half else first - half
                middle = start + _partition(search, node, column, layout.rows, (first, end), start)
                node.child = root + n_nodes
                spans[n_nodes, 0], spans[n_nodes, 1] = start, middle
                spans[n_nodes + 1, 0], spans[n_nodes + 1, 1] = middle, start + end - first
                n_nodes += 2
                searched += end - first
            index += 1
        trees.roots[tree + 1] = root + n_nodes


@step
def _shuffle_columns(ranks: Integers, state: Integers, search: Search, order: Integers) -> None:
    n_samples, n_features = ranks.shape
    shuffle(state, order, n_features)
    for column in range(n_features, len(order)):
        order[column] = order[column - n_features]
    for sample in range(n_samples):
        source, target = ranks[sample], search.columns[sample]
        for column in range(len(order)):
            target[column] = source[order[column]] << search.tag_bits


@step
def _bootstrap(cases: Cases, state: Integers, draws: Integers, rows: Integers) -> int:
    keep_loops_rolled()
    for _ in range(len(draws)):
        draws[below(state, len(draws))] += 1
    count = 0
    for sample in range(len(cases.y)):
        weight: Any = np.int64(draws[np.uint64(cases.groups[sample])])
        row = sample << SAMPLE_SHIFT | cases.y[sample] << WEIGHT_BITS
        while weight > HEAVIEST:
            rows[count] = row | HEAVIEST - 1
            count += 1
            weight -= HEAVIEST
        # Written either way and counted only if drawn: a branch here is mispredicted too often.
        rows[count] = row | weight - 1
        count += weight > 0
    return count


@step
def _split(
    node: Any, span: Span, rule: _Rule, state: Integers, search: Search, layout: _Layout
) -> int:
    """Fill in `node`, and return the column that splits it, or `LEAF`."""
    keep_loops_rolled()
    rows, order = layout.rows[span[0] : span[1]], layout.order
    if search.is_numeric:
        tallied = tally_levels(search, rows, rule.smallest_split)
    else:
        tallied = tally(search, rows)
    n_present, weight, candidates = tallied.n_present, tallied.weight, rule.candidates
    n_features = len(order) - candidates
    best, column, low = NO_SPLIT, 0, 0
    start, tried = below(state, n_features), 0
    while n_present > 1 and best == NO_SPLIT and tried < (1 if rule.as_ranger else n_features):
        pad_keys(search.keys, len(rows))
        best, column, low = best_split(search, rows, (start, start + candidates), tallied)
        start, tried = start + candidates, tried + candidates
        start -= n_features * (start >= n_features)

    if best == NO_SPLIT:
        node.feature, node.gain = LEAF, 0
        if search.is_numeric:
            node.child = int(search.class_weights[0] / weight + 0.5)
        elif rule.as_ranger:
            node.child = _majority_class(search, n_present, state)
        else:
            node.child = _draw_class(search, n_present, weight, state)
        return LEAF
    node.feature, node.low, node.gain = order[column], low, best / weight
    return column


@step
def _majority_class(search: Search, n_present: int, state: Integers) -> int:
    """Starting at a random class breaks ties fairly."""
    keep_loops_rolled()
    first = below(state, n_present) if n_present > 1 else 0
    best = search.present[first]
    for index in range(1, n_present):
        label = search.present[(first + index) % n_present]
        best = label if search.class_weights[label] > search.class_weights[best] else best
    return best


@step
def _draw_class(search: Search, n_present: int, weight: np.float32, state: Integers) -> int:
    """A leaf's class. Drawn by weight, it gives a mixed leaf's shares on average over trees."""
    index = 0
    if n_present > 1:
        remaining = below(state, int(weight)) - search.class_weights[search.present[0]]
        while remaining >= 0:
            index += 1
            remaining -= search.class_weights[search.present[index]]
    return search.present[index]


@step
def _partition(
    search: Search, node: Any, column: int, every_row: Integers, span: Span, start: int
) -> int:
    """Copy to `start` the rows that go left, and then the others. Returns how many go left."""
    keep_loops_rolled()
    rows, target = every_row[span[0] : span[1]], every_row[start:]
    values, n_left, gap = search.columns[:, column], 0, np.uint64(TAG << SAMPLE_SHIFT)
    least_right = (np.int64(node.low) + 1) << search.tag_bits
    for index in range(len(rows)):
        row = rows[index]
        excess = np.int64(values[row >> SAMPLE_SHIFT]) - least_right
        # Written at both ends, of which one is kept: a branch here is mispredicted too often.
        target[np.uint64(n_left)] = target[np.uint64(len(rows) - 1 - index + n_left)] = row
        n_left += int(excess < 0)
        gap = min(gap, np.uint64(excess))  # a negative excess counts as huge
    node.high = (least_right + np.int64(gap)) >> search.tag_bits
    return n_left
