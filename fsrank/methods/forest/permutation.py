"""Permutation importance: the out-of-bag accuracy that a tree loses without a feature.

Out-of-bag samples go through a tree up to 63 at a time, one in each bit of a word. They stand in
shuffled order, so rotating the word of a feature's split permutes that feature among them.
"""

from functools import reduce
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.lanes import LANES, keep_loops_rolled, load
from fsrank.methods.forest.growing import LEAF, Cases, ForestSettings, Nodes, Trees, grow
from fsrank.methods.forest.random import below, shuffle_out_of_bag
from fsrank.methods.forest.registers import as_bits, count_bits
from fsrank.methods.forest.squared_error import add_error_gained

_WORD = 63


class _Tree(NamedTuple):
    """The tree at hand. Each feature that it uses has a slot, counted from 1."""

    splits: Integers
    leaves: Integers
    # By node:
    left: Integers
    parent: Integers
    slot: Integers
    # By slot:
    feature: Integers
    # By feature:
    slot_of: Integers


class _Words(NamedTuple):
    members: Integers
    """By class: its samples."""
    # By node:
    reaching: Integers
    goes_right: Integers
    permuted: Integers
    """`goes_right`, were the node's feature permuted."""
    correct: Integers
    """The samples that would be classified correctly from this node."""
    slots_above: Integers
    """A bit for the slot of each ancestor, modulo 64."""
    # By slot:
    turn: Integers
    lost: Integers
    ranks: Integers
    """Those of the word's samples."""


def permutation_importance(
    cases: Cases, settings: ForestSettings, rng: np.random.Generator
) -> Floats:
    """Each feature's Z-score over the trees."""
    n_samples, n_features = cases.ranks.shape

    def summarise(trees: Trees, state: Integers) -> Floats:
        moments, out_of_bag = np.zeros((2, n_features)), np.empty(n_samples, np.uint32)
        if cases.is_numeric:
            add_error_gained(cases, trees, state, out_of_bag, moments)
            return moments
        size = 2 * n_samples + int(cases.y.max())
        tree = _Tree._make([*np.zeros((6, size), np.uint32), np.zeros(n_features, np.uint32)])
        ranks = np.empty((min(n_samples, n_features) + 1, 2 * LANES), cases.ranks.dtype)
        words = _Words._make([*np.zeros((8, size), np.int64), ranks])
        _add_accuracy_lost(cases, trees, state, out_of_bag, tree, words, moments)
        return moments

    mean, mean_square = reduce(np.add, grow(cases, settings, rng, summarise)) / settings.trees
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / settings.trees)
    return np.divide(mean, error, out=mean, where=error > 0)


@kernel
def _add_accuracy_lost(
    cases: Cases,
    trees: Trees,
    state: Integers,
    out_of_bag: Integers,
    tree: _Tree,
    words: _Words,
    moments: Floats,
) -> None:
    keep_loops_rolled()
    for index in range(len(trees.draws)):
        count = shuffle_out_of_bag(state, trees.draws[index], cases.groups, out_of_bag)
        if count < 2:
            continue
        root = trees.roots[index]
        nodes = trees.nodes[root : trees.roots[index + 1]]
        n_slots = _link(nodes, root, tree)
        _lose_accuracy(cases, out_of_bag, count, nodes, n_slots, state, tree, words)
        for slot in range(1, n_slots + 1):
            feature, share = tree.feature[slot], words.lost[slot] / count
            moments[0, feature] += share
            moments[1, feature] += share * share
            tree.slot_of[feature] = words.lost[slot] = 0


@step
def _lose_accuracy(
    cases: Cases,
    out_of_bag: Integers,
    count: int,
    nodes: Nodes,
    n_slots: int,
    state: Integers,
    tree: _Tree,
    words: _Words,
) -> None:
    """Add up `words.lost` over the first `count` samples, in words of even width."""
    keep_loops_rolled()
    n_words = (count - 1) // _WORD + 1
    for word in range(n_words):
        samples = out_of_bag[count * word // n_words : count * (word + 1) // n_words]
        _gather(cases.ranks, samples, n_slots, tree, words)
        _classify(cases.y, samples, nodes, tree, words)
        for slot in range(1, n_slots + 1):
            words.turn[slot] = 1 + below(state, len(samples) - 1)
        _permute_each_feature(len(samples), len(nodes) >> 1, tree, words)


@step
def _link(nodes: Nodes, root: int, tree: _Tree) -> int:
    """Fill in `tree`, and return the number of slots."""
    keep_loops_rolled()
    n_splits = n_slots = 0
    for node in range(len(nodes)):
        tree.splits[n_splits] = tree.leaves[np.uint64(node - n_splits)] = node
        n_splits += nodes[node].feature != LEAF
    for index in range(n_splits):
        node = tree.splits[index]
        feature, left = np.uint32(nodes[node].feature), np.uint32(nodes[node].child - root)
        tree.left[node], tree.parent[left], tree.parent[left + 1] = left, node, node
        is_new = tree.slot_of[feature] == 0
        n_slots += is_new
        tree.slot_of[feature] += n_slots * is_new
        tree.slot[node], tree.feature[tree.slot_of[feature]] = tree.slot_of[feature], feature
    return n_slots


@step
def _gather(ranks: Integers, samples: Integers, n_slots: int, tree: _Tree, words: _Words) -> None:
    for slot in range(1, n_slots + 1):
        feature, target = tree.feature[slot], words.ranks[slot]
        for bit in range(np.uint64(len(samples))):
            target[bit] = ranks[samples[bit], feature]


@step
def _classify(y: Integers, samples: Integers, nodes: Nodes, tree: _Tree, words: _Words) -> None:
    keep_loops_rolled()
    n_splits, everyone = len(nodes) >> 1, (1 << len(samples)) - 1
    for bit in range(len(samples)):
        words.members[np.uint64(y[samples[bit]])] |= 1 << bit
    for index in range(n_splits + 1):
        leaf = tree.leaves[index]
        words.correct[leaf] = words.members[np.uint32(nodes[leaf].child)]
    for bit in range(len(samples)):
        words.members[np.uint64(y[samples[bit]])] = 0
    for index in range(n_splits - 1, -1, -1):
        node = tree.splits[index]
        middle, slot = (np.int64(nodes[node].low) + nodes[node].high) >> 1, tree.slot[node]
        low, high = load(words.ranks, (slot, 0)), load(words.ranks, (slot, LANES))
        right = (as_bits(low > middle) | as_bits(high > middle) << LANES) & everyone
        words.goes_right[node] = right
        words.correct[node] = _correct(tree.left[node], right, words)
    words.reaching[0] = everyone


@step
def _permute_each_feature(width: int, n_splits: int, tree: _Tree, words: _Words) -> None:
    """A feature's splits are permuted one by one from the top, and their losses add up."""
    keep_loops_rolled()
    for index in range(n_splits):
        node = tree.splits[index]
        slot, left, right = tree.slot[node], tree.left[node], words.goes_right[node]
        turn, reaching, bit = words.turn[slot], words.reaching[node], 1 << (slot & 63)
        words.permuted[node] = right >> turn | (right & (1 << turn) - 1) << width - turn
        words.reaching[left], words.reaching[left + 1] = reaching & ~right, reaching & right
        words.slots_above[left] = words.slots_above[left + 1] = words.slots_above[node] | bit
        if words.slots_above[node] & bit:
            reaching = _reaching_when_permuted(node, tree, words)
        before, after = words.correct[node], _correct(left, words.permuted[node], words)
        words.lost[slot] += count_bits(reaching & before) - count_bits(reaching & after)


@step
def _reaching_when_permuted(node: int, tree: _Tree, words: _Words) -> int:
    reaching, slot = words.reaching[0], tree.slot[node]
    while node:
        parent = tree.parent[node]
        right, permuted = words.goes_right[parent], words.permuted[parent]
        right ^= (right ^ permuted) * (tree.slot[parent] == slot)
        reaching &= right ^ -np.int64(node & 1)  # a left child's number is odd
        node = parent
    return reaching


@step
def _correct(left: int, goes_right: int, words: _Words) -> int:
    return words.correct[left] & ~goes_right | words.correct[left + 1] & goes_right
