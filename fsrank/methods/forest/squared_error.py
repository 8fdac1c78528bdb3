"""Permutation importance for a numeric target: the out-of-bag squared error that a tree gains.

A sample's prediction can change only with the features on its own way down the tree, so it is
walked again just for those, from the first node that uses each.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank.methods.forest.growing import LEAF, Cases, Nodes, Trees
from fsrank.methods.forest.random import below, shuffle_out_of_bag


@kernel
def add_error_gained(
    cases: Cases, trees: Trees, state: Integers, out_of_bag: Integers, moments: Floats
) -> None:
    """Out-of-bag samples stand in shuffled order, so a turn of that order permutes a feature."""
    n_features = cases.ranks.shape[1]
    gained = np.zeros(n_features)
    turns, last_walker = np.zeros(n_features, np.int64), np.zeros(n_features, np.int64)
    walker = 0
    for tree in range(len(trees.draws)):
        count = shuffle_out_of_bag(state, trees.draws[tree], cases.groups, out_of_bag)
        if count < 2:
            continue
        root, end = trees.roots[tree], trees.roots[tree + 1]
        for index in range(root, end):
            turns[max(trees.nodes[index].feature, 0)] = 1 + below(state, count - 1)
        for place in range(count):
            ranks, target = cases.ranks[out_of_bag[place]], cases.y[out_of_bag[place]]
            error = (_walk(trees.nodes, root, ranks, LEAF, 0) - target) ** 2
            index, walker = root, walker + 1
            while trees.nodes[index].feature != LEAF:
                feature = trees.nodes[index].feature
                if last_walker[feature] != walker:
                    last_walker[feature] = walker
                    other = cases.ranks[out_of_bag[(place + turns[feature]) % count], feature]
                    level = _walk(trees.nodes, index, ranks, feature, other)
                    gained[feature] += ((level - target) ** 2 - error) / count
                index = _next(trees.nodes, index, ranks[feature])
        for index in range(root, end):
            feature = max(trees.nodes[index].feature, 0)
            moments[0, feature] += gained[feature]
            moments[1, feature] += gained[feature] ** 2
            gained[feature] = 0


@step
def _walk(nodes: Nodes, index: int, ranks: Integers, replaced: int, rank: int) -> int:
    """The level of the leaf that is reached with `rank` for the feature `replaced`."""
    while nodes[index].feature != LEAF:
        feature = nodes[index].feature
        index = _next(nodes, index, rank if feature == replaced else ranks[feature])
    return nodes[index].child


@step
def _next(nodes: Nodes, index: int, rank: int) -> int:
    node = nodes[index]
    return node.child + (rank > (np.int64(node.low) + node.high) >> 1)
