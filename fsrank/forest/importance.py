"""How much each feature matters to a forest."""

import numpy as np

from fsrank.arrays import Floats, Integers
from fsrank.compiled import kernel, step
from fsrank.forest.growing import LEAF, Cases, ForestSettings, Nodes, Trees, grow
from fsrank.forest.random import below, shuffle


def gini_importance(cases: Cases, settings: ForestSettings, rng: np.random.Generator) -> Floats:
    """Each feature's share of a tree's drop in impurity, averaged over the trees."""

    def summarise(trees: Trees, _state: Integers) -> Floats:
        shares = np.zeros(cases.ranks.shape[1])
        _add_gini_shares(trees, shares)
        return shares

    return np.sum(grow(cases, settings, rng, summarise), axis=0) / settings.trees


def permutation_importance(
    cases: Cases, settings: ForestSettings, rng: np.random.Generator
) -> Floats:
    """The Z-score, over trees, of the out-of-bag accuracy lost by permuting each feature."""
    n_samples, n_features = cases.ranks.shape

    def summarise(trees: Trees, state: Integers) -> Floats:
        moments = np.zeros((2, n_features))
        by_feature = np.zeros((3, n_features), np.int32)
        _add_accuracy_lost(cases, trees, state, np.empty(n_samples, np.int64), by_feature, moments)
        return moments

    mean, mean_square = np.sum(grow(cases, settings, rng, summarise), axis=0) / settings.trees
    error = np.sqrt(np.maximum(mean_square - mean**2, 0) / settings.trees)
    return np.divide(mean, error, out=mean, where=error > 0)


@kernel
def _add_gini_shares(trees: Trees, shares: Floats) -> None:
    for tree in range(len(trees.draws)):
        nodes = trees.nodes[trees.roots[tree] : trees.roots[tree + 1]]
        whole = 0.0
        for index in range(len(nodes)):
            whole += nodes[index].gain
        if whole > 0:
            for index in range(len(nodes)):
                shares[max(nodes[index].feature, 0)] += nodes[index].gain / whole


@kernel
def _add_accuracy_lost(
    cases: Cases,
    trees: Trees,
    state: Integers,
    out_of_bag: Integers,
    by_feature: Integers,
    moments: Floats,
) -> None:
    """Only a feature on a sample's path can change its leaf, and only from that node down.

    Each feature's permutation is its own rotation of one shuffle of the out-of-bag samples.
    """
    ranks, nodes = cases.ranks, trees.nodes
    rotation, lost, last_walk = by_feature[0], by_feature[1], by_feature[2]
    walk = 0
    for tree in range(len(trees.draws)):
        count = 0
        for sample in range(len(cases.y)):
            out_of_bag[count] = sample
            count += trees.draws[tree, cases.groups[sample]] == 0
        if count == 0:
            continue
        shuffle(state, out_of_bag, count)
        root, end = trees.roots[tree], trees.roots[tree + 1]
        for index in range(root, end):
            if nodes[index].feature != LEAF:
                rotation[nodes[index].feature] = below(state, count)

        for position in range(count):
            sample, index = out_of_bag[position], root
            is_right = _leaf_class(nodes, root, ranks[sample], LEAF, 0) == cases.y[sample]
            walk += 1
            while nodes[index].feature != LEAF:
                feature = nodes[index].feature
                if last_walk[feature] != walk:
                    last_walk[feature] = walk
                    donor = position + rotation[feature]
                    swapped = ranks[out_of_bag[donor - count * (donor >= count)], feature]
                    guess = _leaf_class(nodes, index, ranks[sample], feature, swapped)
                    lost[feature] += np.int32(is_right) - np.int32(guess == cases.y[sample])
                index = _child(nodes, index, ranks[sample, feature])

        for index in range(root, end):
            feature = nodes[index].feature
            if feature != LEAF:
                moments[0, feature] += lost[feature] / count
                moments[1, feature] += (lost[feature] / count) ** 2
                lost[feature] = 0


@step
def _leaf_class(nodes: Nodes, index: int, ranks: Integers, permuted: int, swapped: int) -> int:
    while nodes[index].feature != LEAF:
        feature = nodes[index].feature
        index = _child(nodes, index, swapped if feature == permuted else ranks[np.uint32(feature)])
    return nodes[index].child


@step
def _child(nodes: Nodes, index: int, rank: int) -> int:
    node = nodes[index]
    return node.child + (2 * np.int64(rank) > np.int64(node.low) + np.int64(node.high))
