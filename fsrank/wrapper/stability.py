"""How alike the sets are that different training samples give."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers


def selection_shares(sets: list[Integers], n_features: int) -> Floats:
    return np.bincount(np.concatenate(sets), minlength=n_features) / len(sets)


def stability_index(shares: Floats, n_sets: int) -> float:
    """Nogueira, Sechidis and Brown's index: 1 for identical sets, and about 0 for random ones."""
    by_chance = shares.mean() * (1 - shares.mean())
    variance = (shares * (1 - shares)).mean() * n_sets / (n_sets - 1)
    return float(1 - variance / by_chance) if by_chance else 1.0
