"""Grow bootstrap trees until their leaves are pure, or for a numeric target small.

The columns stand in a shuffled order, so a node's random candidates are one contiguous window,
and a tie goes to whichever feature the shuffle put first.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import allocator, kernel, step
from fsrank._runtime.lanes import LANES, aligned_zeros
from fsrank._runtime.threads import parallel_map
from fsrank.methods.forest.random import below, random_state, shuffle
from fsrank.methods.forest.sorting import new_keys, pad_keys
from fsrank.methods.forest.splitting import (
    HEAVIEST,
    LEVELS,
    NO_SPLIT,
    SAMPLE_SHIFT,
    TAG,
    WEIGHT_BITS,
    Search,
    best_of_lanes,
    key_format,
    tally,
    tally_levels,
)

Summary = TypeVar("Summary")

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

    def ungrouped(self) -> "Cases":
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
    n_classes: int
    n_groups: int
    most_rows: int
    tag_bits: int


class _Layout(NamedTuple):
    order: Integers
    """The feature in each shuffled column. It wraps around, so that any window is contiguous."""
    rows: Integers
    spans: Integers
    """For each node of the tree at hand, its first row and the one after its last."""


def grow(
    cases: Cases,
    settings: ForestSettings,
    rng: np.random.Generator,
    summarise: Callable[[Trees, Integers], Summary],
) -> list[Summary]:
    """Grow a forest in batches. `summarise` gets each batch, with a random state of its own."""
    n_samples, n_features = cases.ranks.shape
    n_classes, group_sizes = int(cases.y.max()) + 1, np.bincount(cases.groups)
    key, tag_bits = key_format(n_samples, n_classes)
    rule = _Rule(
        candidates=min(settings.candidates, n_features),
        as_ranger=settings.as_ranger,
        smallest_split=settings.smallest_split,
        n_classes=1 if cases.is_numeric else n_classes,
        n_groups=len(group_sizes),
        most_rows=n_samples + len(group_sizes) * int(group_sizes.max()) // HEAVIEST,
        tag_bits=tag_bits,
    )
    n_batches = min(settings.trees, -(-settings.trees * n_samples // _SAMPLES_A_BATCH))
    batches = [
        ((settings.trees + index) // n_batches, random_state(rng)) for index in range(n_batches)
    ]

    def grow_batch(batch: tuple[int, Integers]) -> Summary:
        return summarise(_grow_trees(cases, rule, key, *batch), batch[1])

    return parallel_map(grow_batch, batches, settings.threads)


@kernel
def _grow_trees(cases: Cases, rule: _Rule, key: Any, n_trees: int, state: Integers) -> Trees:
    search, layout, trees = _allocate(cases, rule, key, n_trees)
    # Shuffling once this many rows have been searched keeps it to a tenth of the time.
    shuffle_after = cases.ranks.size // (4 * ((rule.candidates - 1) // LANES + 1))
    searched = shuffle_after
    for tree in range(len(trees.draws)):
        if searched >= shuffle_after:
            _shuffle_columns(cases.ranks, state, search, layout.order)
            searched = 0
        root = trees.roots[tree]
        layout.spans[0, 0] = 0
        layout.spans[0, 1] = _bootstrap(cases, state, trees.draws[tree], layout.rows)
        index, n_nodes = 0, 1
        while index < n_nodes:
            first, end = layout.spans[index, 0], layout.spans[index, 1]
            node, rows = trees.nodes[root + index], layout.rows[first:end]
            n_left = _split(node, rows, rule, state, search, layout.order)
            if n_left:
                node.child = root + n_nodes
                layout.spans[n_nodes, 0], layout.spans[n_nodes, 1] = first, first + n_left
                layout.spans[n_nodes + 1, 0], layout.spans[n_nodes + 1, 1] = first + n_left, end
                n_nodes += 2
                searched += len(rows)
            index += 1
        trees.roots[tree + 1] = root + n_nodes
    return Trees(trees.nodes[: trees.roots[-1]], trees.roots, trees.draws)


@allocator
def _allocate(cases: Cases, rule: _Rule, key: Any, n_trees: int) -> tuple[Search, _Layout, Trees]:
    n_samples, n_columns = len(cases.y), cases.ranks.shape[1] + rule.candidates
    search = Search(
        np.zeros((n_samples, n_columns + LANES), key),
        new_keys(rule.most_rows, key),
        aligned_zeros(rule.most_rows * LANES, np.float32),
        np.zeros(rule.n_classes, np.int64),
        np.zeros(rule.n_classes + 1, np.int64),
        rule.tag_bits,
        cases.is_numeric,
    )
    layout = _Layout(
        np.empty(n_columns, np.uint32),
        np.empty(rule.most_rows + 1, np.int64),
        np.empty((2 * n_samples, 2), np.int64),
    )
    for column in range(n_columns):
        layout.order[column] = column
    trees = Trees(
        np.empty(2 * n_samples * n_trees, NODE),
        np.zeros(n_trees + 1, np.int64),
        np.zeros((n_trees, rule.n_groups), np.uint16),
    )
    return search, layout, trees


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
    for _ in range(len(draws)):
        draws[below(state, len(draws))] += 1
    count = 0
    for sample in range(len(cases.y)):
        weight: Any = np.int64(draws[cases.groups[sample]])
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
    node: Any, rows: Integers, rule: _Rule, state: Integers, search: Search, order: Integers
) -> int:
    """Fill in `node`, and return how many of its rows now stand on the left; none for a leaf."""
    if search.is_numeric:
        n_present, weight = tally_levels(search, rows, rule.smallest_split)
        pure_gain = np.float32(np.inf)
    else:
        n_present, weight, pure_gain = tally(search, rows)
    candidates = rule.candidates
    n_features = len(order) - candidates
    best, column, low = NO_SPLIT, 0, 0
    start, tried = below(state, n_features), 0
    if n_present > 1:
        pad_keys(search.keys, len(rows), -1)
    while n_present > 1 and best == NO_SPLIT and tried < (1 if rule.as_ranger else n_features):
        offset = 0
        while offset < candidates and best < pure_gain:
            found = best_of_lanes(
                search, rows, start + offset, candidates - offset, n_present, weight
            )
            if found[0] > best:
                best, column, low = found
            offset += LANES
        start, tried = (start + candidates) % n_features, tried + candidates

    if best == NO_SPLIT:
        node.feature, node.gain = LEAF, 0
        if search.is_numeric:
            node.child = int(search.class_weights[0] / weight + 0.5)
        elif rule.as_ranger:
            node.child = _majority_class(search, n_present, state)
        else:
            node.child = _draw_class(search, n_present, weight, state)
        return 0
    n_left, high = _partition(search, rows, column, low)
    node.feature, node.low, node.high, node.gain = order[column], low, high, best / weight
    return n_left


@step
def _majority_class(search: Search, n_present: int, state: Integers) -> int:
    """Starting at a random class breaks ties fairly."""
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
def _partition(search: Search, rows: Integers, column: int, low: int) -> tuple[int, int]:
    """Move the rows of rank up to `low` first. Returns their number and the next rank."""
    n_left, high = 0, TAG
    for index in range(len(rows)):
        row = rows[index]
        rank: Any = np.int64(search.columns[row >> SAMPLE_SHIFT, column]) >> search.tag_bits
        rows[index], rows[n_left] = rows[n_left], row
        n_left += rank <= low
        high = min(high, rank | TAG * (rank <= low))
    return n_left, high
