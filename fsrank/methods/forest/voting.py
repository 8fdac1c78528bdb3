"""A forest that predicts for new samples."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank._runtime.stored import stored
from fsrank.methods.forest.growing import LEAF, Cases, ForestSettings, Trees, grow


@stored("Forest", roots="roots", feature="feature", threshold="threshold", child="child")
@dataclass(frozen=True)
class Forest:
    """The nodes of all trees. A sample goes to `child`, or to the next node if over `threshold`."""

    roots: Integers
    feature: Integers
    threshold: Floats
    child: Integers

    def votes(self, X: Floats, n_classes: int) -> Floats:
        """Samples by classes: the share of the trees that chose each."""
        votes = np.zeros((len(X), n_classes))
        X = np.ascontiguousarray(X, dtype=np.float32)
        _vote(self.roots, self.feature, self.threshold, self.child, X, votes)
        return votes / len(self.roots)

    def means(self, X: Floats) -> Floats:
        """For a numeric target: the mean level of each sample's leaves."""
        sums, X = np.zeros(len(X)), np.ascontiguousarray(X, dtype=np.float32)
        _add_levels(self.roots, self.feature, self.threshold, self.child, X, sums)
        return sums / len(self.roots)

    def is_sound(self, n_features: int, n_classes: int) -> bool:
        """Whether every walk stays within the arrays, and ends."""
        n_nodes, is_leaf = len(self.feature), self.feature == LEAF
        first = np.where(is_leaf, 0, np.arange(n_nodes) + 1)
        end = np.where(is_leaf, n_classes, n_nodes - 1)
        return bool(
            self.threshold.shape == self.child.shape == (n_nodes,)
            and np.all((self.roots >= 0) & (self.roots < n_nodes))
            and np.all((self.feature >= LEAF) & (self.feature < n_features))
            and np.all((self.child >= first) & (self.child < end))
        )


def fit_forest(
    cases: Cases, values: Floats, settings: ForestSettings, rng: np.random.Generator
) -> Forest:
    """`values` are those that the ranks stand for."""
    batches: list[Trees] = grow(cases, settings, rng, lambda trees, _state: trees)
    n_nodes = sum(len(batch.nodes) for batch in batches)
    forest = Forest(
        np.empty(settings.trees, np.int32),
        np.empty(n_nodes, np.int32),
        np.empty(n_nodes, np.float32),
        np.empty(n_nodes, np.int32),
    )
    tree = node = 0
    for batch in batches:
        forest.roots[tree : tree + len(batch.draws)] = batch.roots[:-1] + node
        _copy_nodes(batch, values, node, forest.feature, forest.threshold, forest.child)
        tree, node = tree + len(batch.draws), node + len(batch.nodes)
    return forest


@kernel
def _copy_nodes(
    trees: Trees, values: Floats, start: int, feature: Integers, threshold: Floats, child: Integers
) -> None:
    for index in range(len(trees.nodes)):
        node, at = trees.nodes[index], start + index
        feature[at], threshold[at], child[at] = node.feature, 0, node.child
        if node.feature != LEAF:
            low, high = values[node.low, node.feature], values[node.high, node.feature]
            middle = np.float32((np.float64(low) + high) / 2)
            threshold[at] = middle if middle < high else low
            child[at] += start


@kernel
def _vote(
    roots: Integers, feature: Integers, threshold: Floats, child: Integers, X: Floats, votes: Floats
) -> None:
    for root in roots:
        for sample in range(len(X)):
            votes[sample, _leaf(root, feature, threshold, child, X[sample])] += 1


@kernel
def _add_levels(
    roots: Integers, feature: Integers, threshold: Floats, child: Integers, X: Floats, sums: Floats
) -> None:
    for root in roots:
        for sample in range(len(X)):
            sums[sample] += _leaf(root, feature, threshold, child, X[sample])


@step
def _leaf(
    root: int, feature: Integers, threshold: Floats, child: Integers, values: Floats
) -> np.uint32:
    node = np.uint32(root)
    while feature[node] != LEAF:
        goes_right = values[np.uint32(feature[node])] > threshold[node]
        node = np.uint32(child[node] + goes_right)
    return np.uint32(child[node])
