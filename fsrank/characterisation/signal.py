"""Label-aware metafeatures: how the classes are sized, and what separates them."""

import numpy as np

from fsrank.problem import Problem


def signal_metafeatures(problem: Problem) -> dict[str, float]:
    sizes = np.bincount(problem.y)
    return {
        "log_samples": float(np.log(sizes.sum())),
        "log_imbalance": float(np.log(sizes.max() / sizes[sizes > 0].min())),
    }
