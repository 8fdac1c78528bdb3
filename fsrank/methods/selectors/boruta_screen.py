"""A screen that spares Boruta's first forests the bulk of very many features.

Features that passed a screen would beat ordinary shadows even on noise. So each iteration's
shadows pass the same screen: they are the best of all the features, after the samples are shuffled.
"""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.forest.growing import Cases
from fsrank.methods.selectors.shadows import with_shadows

_BLOCK = 2048


class Screened(NamedTuple):
    features: Integers
    shadows: list[Integers]
    """For each iteration: ranks, samples by shadows."""


def screen(cases: Cases, count: int, iterations: int, rng: np.random.Generator) -> Screened:
    """The `count` features whose ranks go most with the outcome, in level or in spread."""
    samples = np.arange(len(cases.y), dtype=np.uint16)
    shuffled = with_shadows(np.tile(samples[:, None], iterations), cases.groups, rng)
    orders = np.vstack([samples, shuffled.T[-iterations:]])
    # Reordering the outcome back is the same as reordering the samples, and far cheaper.
    contrasts = _contrasts(cases)[np.argsort(orders, axis=1)].transpose(0, 2, 1)
    contrasts = contrasts.reshape(-1, len(samples))
    scores = np.empty((len(orders), cases.ranks.shape[1]), np.float32)
    for start in range(0, scores.shape[1], _BLOCK):
        level = _standardised(cases.ranks[:, start : start + _BLOCK].astype(np.float32))
        squares = (contrasts @ level) ** 2 + (contrasts @ _standardised(np.abs(level))) ** 2
        scores[:, start : start + _BLOCK] = squares.reshape(len(orders), -1, level.shape[1]).sum(1)
    features, *others = (np.sort(np.argpartition(each, -count)[-count:]) for each in scores)
    pairs = zip(others, orders[1:], strict=True)
    return Screened(features, [cases.ranks.take(best, axis=1)[order] for best, order in pairs])


def _contrasts(cases: Cases) -> Floats:
    """Samples by classes, or one column for a number. Each column has unit length."""
    y = cases.y[:, None]
    columns = y - y.mean() if cases.is_numeric else y == np.unique(y)
    return (columns / np.maximum(np.linalg.norm(columns, axis=0), 1)).astype(np.float32)


def _standardised(values: Floats) -> Floats:
    """In place. A constant column, whose deviations are rounding errors, stays near 0."""
    values -= values.mean(axis=0)
    values /= np.maximum(np.sqrt(np.einsum("ij,ij->j", values, values)), 1e-3)
    return values
