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
from fsrank.metamodels import near_misses
from fsrank.metamodels.metafeatures import landmark_classifiers as classifiers
from fsrank.metamodels.metafeatures import landmark_selectors as selectors
from fsrank.metamodels.metafeatures.landmark_classifiers import LandmarkFold
from fsrank.metamodels.metafeatures.subsample import Subsample
from fsrank.model_selection.protocols import Pair

_FOLDS = 5
_SMALL_STUDY = 80  # a smaller one gets no more repeats than this
_ALL = "all"


@dataclass(frozen=True)
class LandmarkGrid:
    """A grid of stand-ins that is run the way one kind of protocol runs its pairs."""

    name: str
    selectors: Mapping[str, Callable[[Subsample, Mask], Floats]]
    classifiers: Mapping[str, Callable[[LandmarkFold], Floats]]
    selector_stand_ins: Mapping[str, str]
    classifier_stand_ins: Mapping[str, str]
    """By the names of the protocol's own methods."""
    sizes: tuple[int, ...]
    predictions: int
    """Repeats go on until about this many samples have been classified."""
    balanced: bool
    """Whether features are standardised, classes weigh the same, a repeat's folds pool, and some
    classifiers also run on all features."""

    @property
    def names(self) -> tuple[str, ...]:
        """The grid row by row, and then those on all features."""
        on_all = product([_ALL], classifiers.ON_ALL_FEATURES if self.balanced else ())
        cells = (*product(self.selectors, self.classifiers), *on_all)
        return tuple("_".join([self.name, *cell]) for cell in cells)

    def place_of(self, pair: Pair) -> int:
        """Where the landmark that is most like this pair stands in `names`."""
        selector = self.selector_stand_ins.get(pair.selector, _ALL)
        classifier = self.classifier_stand_ins[pair.classifier]
        if selector == _ALL and classifier not in classifiers.ON_ALL_FEATURES:
            classifier = "centroids"
        return self.names.index(f"{self.name}_{selector}_{classifier}")


_SELECTORS = {
    "chi2": selectors.chi2,
    "fisher": selectors.fisher,
    "relief": selectors.relief,
    "ranks": selectors.ranks,
    "splits": selectors.splits,
}
_STAND_INS = {"chi2": "chi2", "fisher": "fisher", "relieff": "relief", "forest": "splits"}
PLAIN = LandmarkGrid(
    "plain",
    _SELECTORS,
    # At C = 1, these penalties make least squares the second-order image of each loss.
    {
        "svm": partial(classifiers.ridge, penalty=0.5),
        "bayes": partial(classifiers.bayes, smoothing=1e-9),
        "logistic": partial(classifiers.ridge, penalty=4),
    },
    _STAND_INS,
    {"svm": "svm", "naive_bayes": "bayes", "logistic": "logistic"},
    sizes=(1, 2, 3, 4, 6, 8, 11, 15, 20, 27, 36, 48, 64, 80, 100),
    predictions=800,
    balanced=False,
)
BALANCED = LandmarkGrid(
    "balanced",
    _SELECTORS | {"margin": selectors.margin, "diverse": selectors.diverse},
    {
        "ridge": partial(classifiers.ridge, penalty=classifiers.RIDGE_PENALTY),
        "bayes": partial(classifiers.bayes, smoothing=0.1),
        "centroids": partial(classifiers.bayes, smoothing=100),
        "votes": classifiers.votes,
        "neighbours": classifiers.neighbours,
    },
    _STAND_INS
    | {"moderated": "fisher", "kruskal": "ranks", "mutual_information": "splits"}
    | {"mrmr": "diverse", "elastic_net": "margin", "svm_rfe": "margin"},
    dict.fromkeys(("logistic", "svm", "lda"), "ridge")
    | {"naive_bayes": "bayes", "centroids": "centroids", "knn": "neighbours", "forest": "votes"},
    sizes=(2, 5, 20, 50, 100),
    predictions=400,
    balanced=True,
)


def landmarks(subsample: Subsample, grid: LandmarkGrid, effort: float = 1) -> dict[str, float]:
    """Each landmark's mean Gmean at its best number of features. Near misses count in part."""
    y = subsample.y
    if not (y.any() and subsample.groups.any()):
        return dict.fromkeys(grid.names, 0.0)
    repeats = max(1, round(effort * grid.predictions / max(len(y), _SMALL_STUDY)))
    held_out = _held_out(subsample, repeats)
    where, sizes = held_out.any(axis=-1), np.unique(np.minimum(grid.sizes, subsample.X.shape[1]))
    tests = held_out[where]
    scores = np.stack([select(subsample, ~tests) for select in grid.selectors.values()], axis=1)
    margins = np.zeros((len(y), repeats, len(grid.names), len(sizes)), np.float32)
    for repeat, test, best in zip(
        np.nonzero(where)[0], tests, _leading(scores, sizes[-1]), strict=True
    ):
        margins[test, repeat] = _margins(subsample, grid, best, test, sizes)
    chances = near_misses.hit_chances(margins, len(y))
    if grid.balanced:
        curves = near_misses.expected_gmean(chances, y, np.ones(len(y)))
    else:
        by_repeat = zip(chances.swapaxes(0, 1), held_out, strict=True)
        curves = np.array([_gmean_by_fold(*each, subsample.members) for each in by_repeat])
    return dict(zip(grid.names, curves.mean(axis=0).max(axis=1).tolist(), strict=True))


def _margins(
    subsample: Subsample, grid: LandmarkGrid, features: Integers, test: Mask, sizes: Integers
) -> Floats:
    """Test samples by landmarks by sizes."""
    fold, y = _landmark_fold(subsample, features, test, sizes, grid.balanced), subsample.y[test]
    scores = np.stack([learn(fold) for learn in grid.classifiers.values()], axis=1)
    margins = near_misses.margins(scores.transpose(3, 0, 1, 4, 2), y).reshape(
        len(y), -1, len(sizes)
    )
    if not grid.balanced:
        return margins
    on_all = near_misses.margins(classifiers.on_all_features(subsample, test), y)
    return np.hstack([margins, on_all[..., None].repeat(len(sizes), axis=-1)])


def _held_out(subsample: Subsample, repeats: int) -> Mask:
    """Repeats by folds by samples. Subjects are dealt out in turn, class by class."""
    subjects = subsample.groups.max() + 1
    # A class goes by its first sample, so that its name does not change the folds.
    firsts = np.unique(subsample.y, return_index=True)[1]
    classes = firsts[subsample.y[np.unique(subsample.groups, return_index=True)[1]]]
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


def _gmean_by_fold(chances: Floats, tests: Mask, members: Floats) -> Floats:
    """The folds' mean Gmean. In so few samples, a class may well have no hit at all."""
    tested = tests[tests.any(axis=1), None] * members
    counts, flat = tested.sum(axis=-1, keepdims=True), chances.reshape(len(chances), -1)
    no_hit = np.exp(tested @ np.log((1 - flat).clip(min=1e-9)))
    recalls = (ratio(tested @ flat, counts) / (1 - no_hit).clip(min=1e-6)).clip(max=1)
    power = 1 / np.count_nonzero(counts, axis=1, keepdims=True)
    factors = (1 - no_hit) * recalls**power + no_hit * ZERO_RECALL**power
    return np.where(counts > 0, factors, 1).prod(axis=1).mean(axis=0).reshape(chances.shape[1:])
