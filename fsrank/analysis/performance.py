"""Judge the ensemble on samples that had no part in any choice made in fitting it."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress
from fsrank.data.problem import Problem
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.intervals import Estimate, estimate, outer_repeats
from fsrank.model_selection.splitters import (
    LeaveBatchesOut,
    Split,
    StratifiedFolds,
    seed_for,
)
from fsrank.models.ensemble import EnsembleSettings, fit_ensemble

FEWEST_BATCHES = 3


@dataclass(frozen=True)
class Nested:
    estimate: Estimate
    probabilities: Floats
    """Repeats by samples by classes."""
    cutoffs: Floats
    """The same shape: the probability above which the sample's model would call each class."""


def nested(
    problem: Problem,
    settings: EnsembleSettings,
    specificity: float = 0.9,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Nested:
    seed = seed_for(problem, "nested", settings.seed)
    splitter = StratifiedFolds(range(outer_repeats(len(problem.y))), seed)
    run = partial(_held_out, problem, settings, specificity=specificity)
    held_out = cross_validate(problem, splitter, run, threads, progress)
    probabilities, cutoffs = np.moveaxis(held_out.predictions, -1, 0)
    return Nested(
        estimate(problem.y, problem.groups, probabilities.argmax(-1)), probabilities, cutoffs
    )


def across_batches(
    problem: Problem,
    settings: EnsembleSettings,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Estimate | None:
    """None with under three batches, or if every subject has a sample in one of them."""
    if problem.batches is None or len(set(problem.batches) - {None}) < FEWEST_BATCHES:
        return None
    if not (splitter := LeaveBatchesOut(problem.batches)).split(problem):
        return None
    run = partial(_held_out, problem, settings)
    held_out = cross_validate(problem, splitter, run, threads, progress).predictions[0, ..., 0]
    tested = ~np.isnan(held_out[:, 0])
    predicted = held_out[tested].argmax(axis=-1)
    return estimate(problem.y[tested], problem.groups[tested], predicted[None])


def _held_out(
    problem: Problem, settings: EnsembleSettings, split: Split, specificity: float = 0.9
) -> tuple[Floats, None]:
    """Test samples by classes by two: the probability, and the cutoff."""
    result = np.zeros((len(split.test), problem.n_classes, 2))
    present, known = np.unique(problem.y[split.train]), problem.subset(split.train)
    if len(present) == 1:
        result[:, present, 0] = 1
        return result, None
    fitted = fit_ensemble(
        known, replace(settings, leave_out=(*settings.leave_out, problem.fingerprint))
    )
    new = problem.X[np.ix_(split.test, fitted.columns)]
    result[:, present, 0] = fitted.ensemble.probabilities(new)
    result[:, present, 1] = _cutoffs(known.y, fitted.held_out, specificity)
    return result, None


def _cutoffs(y: Integers, held_out: Floats, specificity: float) -> Floats:
    """For each class, the probability that this share of the other classes' samples stay within."""
    n_classes = held_out.shape[-1]
    if not len(held_out):
        return np.full(n_classes, 1 / n_classes)
    others = [held_out[:, y != label, label] for label in range(n_classes)]
    return np.array([np.quantile(each, specificity, method="weibull") for each in others])
