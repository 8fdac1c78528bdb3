"""Cut a ranked list of candidates down to the few that a classifier needs (Jung and Park)."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.registry import METHODS
from fsrank.methods.training import Training
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.splitters import Split, Splitter, StratifiedFolds
from fsrank.wrapper.judging import judge_for
from fsrank.wrapper.settings import Budget, Settings

_RANDOM_ORDERS = 10

Fit = Callable[..., Any]
"""A classifier or a regressor."""


@dataclass(frozen=True)
class Wrapped:
    features: Integers
    """Best first."""
    curve: Floats
    """The score of the first 1, 2, 3... candidates."""
    reached_threshold: bool


def wrap(
    training: Training, candidates: Integers, classifier: str, settings: Settings, budget: Budget
) -> Wrapped:
    """Keep the leading features that suffice, rank them anew, and repeat until none is dropped."""
    repeats = min(max(round(100 / len(training.y)), 1), 3)
    folds = StratifiedFolds(range(repeats), training.seed)
    n_subjects, rng = judge_for(training).n_subjects, training.rng("wrapper")
    fit = method_named(classifier, training)
    if classifier == "forest":
        fit = partial(fit, trees=budget.curve_trees)
    order, first_curve, target = candidates, None, None
    while True:
        drawn = _RANDOM_ORDERS if settings.search == "random" and len(order) > 1 else 0
        orders = [order, *(rng.permutation(order) for _ in range(drawn))]
        sizes = np.arange(1, len(order) + 1)
        curves = np.array([_curve(training.columns(each), fit, folds, sizes) for each in orders])
        if first_curve is None or target is None:
            first_curve, best = curves[0], float(curves.max())
            target = _target(best, settings.threshold, n_subjects)
        size = _fewest_that_suffice(curves, target, settings.threshold)
        if size == len(order):
            return Wrapped(order, first_curve, best >= settings.threshold)
        kept = orders[int(curves[:, size - 1].argmax())][:size]
        forest = ForestSettings(budget.ranking_trees, candidates=math.isqrt(size))
        importances = permutation_importance(training.columns(kept).cases, forest, rng)
        order = kept[np.argsort(-importances, kind="stable")]


def method_named(name: str, training: Training) -> Fit:
    return METHODS[training.outcome_kind].classifiers[name]


def held_out_scores(training: Training, X_test: Floats, fit: Fit, sizes: Integers) -> Floats:
    """Test samples by sizes by scores, from the first so many features."""
    model = fit(training.standardised, sizes)
    return model.scores(training.standardiser(X_test)).swapaxes(0, 1)


def cross_predict(
    training: Training, fit: Fit, folds: Splitter, sizes: Integers, threads: int | None = 1
) -> Integers:
    """Sizes by repeats by samples."""
    judge = judge_for(training)

    def predict_split(split: Split) -> tuple[Integers, None]:
        known = training.rows(split.train, split.seed)
        scores = held_out_scores(known, training.X[split.test], fit, sizes)
        return judge.read(scores, np.unique(training.y[split.train])), None

    predicted = cross_validate(training, folds, predict_split, threads).predictions
    return np.moveaxis(predicted, -1, 0)


def _curve(training: Training, fit: Fit, folds: Splitter, sizes: Integers) -> Floats:
    predicted = cross_predict(training, fit, folds, sizes)
    return judge_for(training).scores(predicted).mean(axis=1)


def _target(best: float, threshold: float, n_subjects: float) -> float:
    """A set that only just reaches the threshold here falls short of it on new samples."""
    if best >= threshold:
        return min(best, threshold + float(np.sqrt(threshold * (1 - threshold) / n_subjects)))
    return best - float(np.sqrt(max(best, 0) * (1 - best) / n_subjects))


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
