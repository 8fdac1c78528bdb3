"""Permutation importance: the out-of-bag accuracy that a tree loses without a feature.

Out-of-bag samples go through a tree up to 63 at a time, one in each bit of a word. They stand in
shuffled order, so rotating the word of a feature's split permutes that feature among them.
"""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank.methods.forest.growing import LEAF, Cases, ForestSettings, Nodes, Trees, grow
from fsrank.methods.forest.random import below, shuffle
from fsrank.methods.forest.squared_error import add_error_gained

_WORD = 63
_NONE = -1


class _Work(NamedTuple):
    out_of_bag: Integers
    members: Integers
    """By class: its samples."""
    # By node of the tree at hand:
    parent: Integers
    next_use: Integers
    """The next node that splits on the same feature."""
    goes_right: Integers
    spare: Integers
    """`goes_right` as permuted, or as it was while the permuted one is in use."""
    correct: Integers
    """The samples that would be classified correctly from this node."""
    lost: Integers
    # By feature:
    first_use: Integers


def permutation_importance(
    cases: Cases, settings: ForestSettings, rng: np.random.Generator
) -> Floats:
    """Each feature's Z-score over the trees."""
    n_samples, n_features = cases.ranks.shape

    def summarise(trees: Trees, state: Integers) -> Floats:
        moments = np.zeros((2, n_features))
        if cases.is_numeric:
            add_error_gained(cases, trees, state, moments)
            return moments
        by_node = np.zeros((8, 2 * n_samples + int(cases.y.max())), np.int64)
        work = _Work._make([*by_node, np.full(n_features, _NONE, np.int32)])
        _add_accuracy_lost(cases, trees, state, work, moments)
        return moments

    mean, mean_square = np.sum(grow(cases, settings, rng, summarise), axis=0) / settings.trees
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / settings.trees)
    return np.divide(mean, error, out=mean, where=error > 0)


@kernel
def _add_accuracy_lost(
    cases: Cases, trees: Trees, state: Integers, work: _Work, moments: Floats
) -> None:
    for tree in range(len(trees.draws)):
        count = 0
        for sample in range(len(cases.y)):
            work.out_of_bag[count] = sample
            count += trees.draws[tree, cases.groups[sample]] == 0
        if count < 2:
            continue
        shuffle(state, work.out_of_bag, count)
        root = trees.roots[tree]
        nodes = trees.nodes[root : trees.roots[tree + 1]]
        _link(nodes, root, work)
        n_words = (count - 1) // _WORD + 1
        for word in range(n_words):
            samples = work.out_of_bag[count * word // n_words : count * (word + 1) // n_words]
            _classify(cases, samples, nodes, root, work)
            _permute_each_feature(len(samples), nodes, root, state, work)
        for index in range(len(nodes)):
            feature = nodes[index].feature
            if feature != LEAF and work.first_use[feature] == index:
                moments[0, feature] += work.lost[index] / count
                moments[1, feature] += (work.lost[index] / count) ** 2
                work.first_use[feature], work.lost[index] = _NONE, 0


@step
def _link(nodes: Nodes, root: int, work: _Work) -> None:
    work.parent[0] = _NONE
    for index in range(len(nodes)):
        feature, left = nodes[index].feature, nodes[index].child - root
        if feature != LEAF:
            work.parent[left] = work.parent[left + 1] = index
            work.next_use[index], work.first_use[feature] = work.first_use[feature], index


@step
def _classify(cases: Cases, samples: Integers, nodes: Nodes, root: int, work: _Work) -> None:
    for bit in range(len(samples)):
        work.members[cases.y[samples[bit]]] |= 1 << bit
    for index in range(len(nodes) - 1, -1, -1):
        node = nodes[index]
        if node.feature == LEAF:
            work.correct[index] = work.members[node.child]
            continue
        middle, feature, word = (np.int64(node.low) + node.high) >> 1, np.uint32(node.feature), 0
        for bit in range(len(samples) - 1, -1, -1):
            word = 2 * word + (cases.ranks[np.uint64(samples[bit]), feature] > middle)
        work.goes_right[index] = word
        _merge_children(index, node.child - root, work)
    for sample in samples:
        work.members[cases.y[sample]] = 0


@step
def _permute_each_feature(
    width: int, nodes: Nodes, root: int, state: Integers, work: _Work
) -> None:
    before = _count_bits(work.correct[0])
    for first in range(len(nodes)):
        if nodes[first].feature == LEAF or work.first_use[nodes[first].feature] != first:
            continue
        turn, use = 1 + below(state, width - 1), first
        while use != _NONE:
            word = work.goes_right[use]
            work.spare[use] = word >> turn | (word & (1 << turn) - 1) << width - turn
            use = work.next_use[use]
        _swap_spares(first, nodes, root, work)
        work.lost[first] += before - _count_bits(work.correct[0])
        _swap_spares(first, nodes, root, work)


@step
def _swap_spares(use: int, nodes: Nodes, root: int, work: _Work) -> None:
    while use != _NONE:
        work.goes_right[use], work.spare[use] = work.spare[use], work.goes_right[use]
        index = use
        while index != _NONE:
            _merge_children(index, nodes[index].child - root, work)
            index = work.parent[index]
        use = work.next_use[use]


@step
def _merge_children(index: int, left: int, work: _Work) -> None:
    right = work.goes_right[index]
    work.correct[index] = work.correct[left] & ~right | work.correct[left + 1] & right


@step
def _count_bits(word: int) -> int:
    """The compiler turns this loop into one instruction where the processor has it."""
    count = 0
    while word:
        word &= word - 1
        count += 1
    return count
