"""Landmarks: how well quick stand-ins for selectors and classifiers do in cross-validation.

They describe a dataset, and estimate no accuracy: scaling, ranks and neighbours come from all
samples, which is what makes them cheap.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.numerics import ZERO_RECALL, ratio
from fsrank.metamodels.metafeatures import landmark_classifiers as classifiers
from fsrank.metamodels.metafeatures import landmark_selectors as selectors
from fsrank.metamodels.metafeatures.landmark_classifiers import LandmarkFold
from fsrank.metamodels.metafeatures.subsample import Subsample

_FOLDS = 5
_MOST_REPEATS = 5
_PREDICTIONS = 400
"""Repeats go on until about this many test samples have been classified."""


@dataclass(frozen=True)
class LandmarkGrid:
    """A grid of stand-ins that is run the way one kind of protocol runs its pairs."""

    name: str
    selectors: Mapping[str, Callable[[Subsample, Mask], Floats]]
    classifiers: Mapping[str, Callable[[LandmarkFold], Floats]]
    sizes: tuple[int, ...]
    balanced: bool
    """Whether features are standardised, classes weigh the same, and a repeat's folds pool."""

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(map("_".join, product([self.name], self.selectors, self.classifiers)))


_SELECTORS = {
    "chi2": selectors.chi2,
    "fisher": selectors.fisher,
    "relief": selectors.relief,
    "ranks": selectors.ranks,
}
PLAIN = LandmarkGrid(
    "plain",
    _SELECTORS,
    # At C = 1, these penalties make least squares the second-order image of each loss.
    {
        "svm": partial(classifiers.ridge, penalty=0.5),
        "bayes": partial(classifiers.bayes, smoothing=1e-9),
        "logistic": partial(classifiers.ridge, penalty=4),
    },
    sizes=tuple(range(1, 65)),
    balanced=False,
)
BALANCED = LandmarkGrid(
    "balanced",
    _SELECTORS | {"margin": selectors.margin},
    {
        "ridge": partial(classifiers.ridge, penalty=20),
        "bayes": partial(classifiers.bayes, smoothing=0.1),
        "centroids": partial(classifiers.bayes, smoothing=100),
        "votes": classifiers.votes,
    },
    sizes=(2, 5, 20, 50, 100),
    balanced=True,
)


def landmarks(subsample: Subsample, grid: LandmarkGrid) -> dict[str, float]:
    """For each selector and classifier, the mean Gmean at the best number of features."""
    held_out = _held_out(subsample)
    tests = held_out.reshape(-1, len(subsample.y))
    usable = tests.any(axis=1) & ~tests.all(axis=1)
    if not usable.any():
        return dict.fromkeys(grid.names, 0.0)
    sizes = np.unique(np.minimum(grid.sizes, subsample.X.shape[1]))
    scores = np.stack([select(subsample, ~tests[usable]) for select in grid.selectors.values()], 1)
    hits = np.zeros((len(tests), len(grid.names), len(subsample.members), len(sizes)), np.float32)
    for index, features in zip(np.flatnonzero(usable), _leading(scores, sizes[-1]), strict=True):
        fold = _landmark_fold(subsample, features, tests[index], sizes, grid.balanced)
        votes = np.stack([learn(fold) for learn in grid.classifiers.values()], axis=1)
        right = _is_right(votes, subsample.y[tests[index]])
        hits[index] = subsample.members[:, tests[index]] @ right.reshape(-1, *right.shape[2:])
    counts = tests @ subsample.members.T
    if grid.balanced:
        hits, counts = (each.reshape(-1, _FOLDS, *each.shape[1:]).sum(1) for each in (hits, counts))
    else:
        hits, counts = hits[usable], counts[usable]
    return dict(zip(grid.names, _mean_gmean(hits, counts).max(axis=1).tolist(), strict=True))


def _held_out(subsample: Subsample) -> Mask:
    """Repeats by folds by samples. Subjects are dealt out in turn, class by class."""
    subjects = subsample.groups.max() + 1
    # A class goes by its first sample, so that its name does not change the folds.
    firsts = np.unique(subsample.y, return_index=True)[1]
    classes = firsts[subsample.y[np.unique(subsample.groups, return_index=True)[1]]]
    repeats = min(_MOST_REPEATS, max(2, round(_PREDICTIONS / len(subsample.y))))
    turns = np.argsort(np.argsort(classes + np.random.default_rng(0).random((repeats, subjects))))
    return (turns % _FOLDS)[:, None, subsample.groups] == np.arange(_FOLDS)[:, None]


def _leading(scores: Floats, count: int) -> Integers:
    """Along the last axis, where the `count` highest scores stand, the highest first."""
    leading = np.argpartition(-scores, count - 1)[..., :count]
    order = np.argsort(-np.take_along_axis(scores, leading, axis=-1), kind="stable")
    return np.take_along_axis(leading, order, axis=-1)


def _landmark_fold(
    subsample: Subsample, features: Integers, test: Mask, sizes: Integers, balanced: bool
) -> LandmarkFold:
    values = subsample.X[:, features].swapaxes(0, 1)
    training, members = values[:, ~test], subsample.members[:, ~test]
    shares = members.any(axis=1).astype(np.float32) if balanced else members.sum(axis=1)
    if balanced:
        # The floor keeps a feature that only the test samples vary in from exploding.
        deviations = training.std(axis=1, keepdims=True).clip(min=0.01)
        values = (values - training.mean(axis=1, keepdims=True)) / deviations
    return LandmarkFold(values[:, ~test], values[:, test], members, shares / shares.sum(), sizes)


def _is_right(scores: Floats, y: Integers) -> Mask:
    """Whether the true class alone scores highest. Classes, samples and sizes are the last axes."""
    true = scores[..., y, np.arange(len(y)), :]
    return (scores >= true[..., None, :, :]).sum(axis=-3, dtype=np.int16) == 1


def _mean_gmean(hits: Floats, counts: Floats) -> Floats:
    """From rounds by landmarks by classes by sizes. A class absent from a round does not count."""
    counts = counts[:, None, :, None]
    logs = np.log(ratio(hits, counts).clip(min=ZERO_RECALL)) * (counts > 0)
    return np.exp(logs.sum(axis=2) / (counts > 0).sum(axis=2)).mean(axis=0, dtype=np.float64)
