"""LightGBM's trees as plain arrays, so that predicting does not import LightGBM."""

import re

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.metamodels.base import Weights

_FIELDS = {
    "split_feature": np.int16,
    "threshold": np.float64,
    "left_child": np.int16,
    "right_child": np.int16,
    "leaf_value": np.float64,
}


def tree_arrays(model_text: str) -> Weights:
    """Trees by nodes, from LightGBM's text format. A negative child `c` is the leaf `~c`."""
    trees = {
        field: [line.split() for line in re.findall(rf"^{field}=(.*)$", model_text, re.MULTILINE)]
        for field in _FIELDS
    }
    width = max(map(len, trees["leaf_value"]))
    # The padding also makes the root of a tree without splits lead to its one leaf.
    return {
        field: np.array([row + ["-1"] * (width - len(row)) for row in trees[field]], dtype)
        for field, dtype in _FIELDS.items()
    }


def sum_of_trees(trees: Weights, rows: Floats) -> Floats:
    """Walk every row down every tree at once. The rows hold no NaN."""
    tree = np.arange(len(trees["leaf_value"]))
    nodes = np.zeros((len(rows), len(tree)), np.int16)
    while (inner := nodes >= 0).any():
        at = tree, nodes.clip(min=0)
        values = np.take_along_axis(rows, trees["split_feature"][at], axis=1)
        left = values <= trees["threshold"][at]
        children = np.where(left, trees["left_child"][at], trees["right_child"][at])
        nodes = np.where(inner, children, nodes)
    return trees["leaf_value"][tree, ~nodes].sum(axis=1)
