"""Gini importance: how much impurity each feature removes."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.forest.growing import Cases, ForestSettings, Trees, grow


def gini_importance(cases: Cases, settings: ForestSettings, rng: np.random.Generator) -> Floats:
    """Each feature's share of a tree's drop in impurity, averaged over the trees."""

    def summarise(trees: Trees, _state: Integers) -> Floats:
        shares = np.zeros(cases.ranks.shape[1])
        _add_gini_shares(trees, shares)
        return shares

    return np.sum(grow(cases, settings, rng, summarise), axis=0) / settings.trees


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
