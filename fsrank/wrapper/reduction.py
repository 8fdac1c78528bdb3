"""Cut a ranked list of candidates down to the few that a classifier needs (Jung and Park)."""

import math
from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.classifiers.registry import CLASSIFIERS
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.training import Training
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.intervals import effective_size
from fsrank.model_selection.metrics import balanced_accuracy
from fsrank.model_selection.splitters import (
    Split,
    Splitter,
    StratifiedFolds,
)
from fsrank.wrapper.settings import Settings

_RANDOM_ORDERS = 10


@dataclass(frozen=True)
class Wrapped:
    features: Integers
    """Best first."""
    curve: Floats
    """The balanced accuracy of the first 1, 2, 3... candidates."""
    reached_threshold: bool


def wrap(training: Training, candidates: Integers, classifier: str, settings: Settings) -> Wrapped:
    """Keep the leading features that suffice, rank them anew, and repeat until none is dropped."""
    repeats = min(max(round(100 / len(training.y)), 1), 3)
    folds = StratifiedFolds(range(repeats), training.seed)
    n_subjects, rng = (
        effective_size(1 / training.class_sizes()[training.y], training.groups),
        training.rng("wrapper"),
    )
    order, first_curve, target = candidates, None, None
    while True:
        drawn = _RANDOM_ORDERS if settings.search == "random" and len(order) > 1 else 0
        orders = [order, *(rng.permutation(order) for _ in range(drawn))]
        sizes = np.arange(1, len(order) + 1)
        curves = np.array(
            [_curve(training.columns(each), classifier, folds, sizes) for each in orders]
        )
        if first_curve is None or target is None:
            first_curve, best = curves[0], float(curves.max())
            target = _target(best, settings.threshold, n_subjects)
        size = _fewest_that_suffice(curves, target, settings.threshold)
        if size == len(order):
            return Wrapped(order, first_curve, best >= settings.threshold)
        kept = orders[int(curves[:, size - 1].argmax())][:size]
        order = kept[np.argsort(-_importances(training.columns(kept), rng), kind="stable")]


def predict(training: Training, X_test: Floats, classifier: str, sizes: Integers) -> Integers:
    """Test samples by sizes: the class that the first so many features give."""
    model = CLASSIFIERS[classifier](training.standardised(), sizes)
    return model.scores(training.standardiser()(X_test)).argmax(axis=-1).T


def cross_predict(
    training: Training,
    classifier: str,
    folds: Splitter,
    sizes: Integers,
    threads: int | None = 1,
) -> Integers:
    """Sizes by repeats by samples."""

    def predict_split(split: Split) -> tuple[Integers, None]:
        known = training.rows(split.train, split.seed)
        classes = np.unique(training.y[split.train])
        return classes[predict(known, training.X[split.test], classifier, sizes)], None

    predicted = cross_validate(training, folds, predict_split, threads).predictions
    return np.moveaxis(predicted, -1, 0)


def _curve(training: Training, classifier: str, folds: Splitter, sizes: Integers) -> Floats:
    return balanced_accuracy(training.y, cross_predict(training, classifier, folds, sizes)).mean(
        axis=1
    )


def _target(best: float, threshold: float, n_subjects: float) -> float:
    """A set that only just reaches the threshold here falls short of it on new samples."""
    if best >= threshold:
        return min(best, threshold + float(np.sqrt(threshold * (1 - threshold) / n_subjects)))
    return best - float(np.sqrt(best * (1 - best) / n_subjects))


def _fewest_that_suffice(curves: Floats, target: float, threshold: float) -> int:
    """The candidates were chosen on these very samples, which flatters the shortest sets most.

    So a set that reaches the threshold must do so without its last feature too.
    """
    suffices = curves >= target - 1e-9
    if target >= threshold:
        suffices &= np.pad(curves[:, :-1] >= threshold - 1e-9, ((0, 0), (1, 0)))
    sizes = np.flatnonzero(suffices.any(axis=0)) + 1
    return (
        int(sizes[0]) if len(sizes) else min(int(curves.max(axis=0).argmax()) + 2, curves.shape[1])
    )


def _importances(training: Training, rng: np.random.Generator) -> Floats:
    settings = ForestSettings(trees=500, candidates=math.isqrt(training.X.shape[1]))
    return permutation_importance(training.cases(), settings, rng)
