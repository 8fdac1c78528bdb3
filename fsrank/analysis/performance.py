"""Judge the ensemble on samples that had no part in any choice made in fitting it."""

from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress, parallel_map
from fsrank.data.problem import Problem
from fsrank.model_selection.intervals import Estimate, estimate, outer_repeats
from fsrank.model_selection.splitters import Split, pooled, repeated_splits, seed_for
from fsrank.models.ensemble import EnsembleSettings, fit_ensemble

FEWEST_BATCHES = 3
MOST_BATCH_FOLDS = 10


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
    folds = repeated_splits(problem.y, problem.groups, outer_repeats(len(problem.y)), seed)
    results = parallel_map(
        lambda split: _held_out(problem, settings, split, specificity), folds, threads, progress
    )
    probabilities, cutoffs = np.moveaxis(pooled(results, folds, len(problem.y)), -1, 0)
    return Nested(
        estimate(problem.y, problem.groups, probabilities.argmax(-1)), probabilities, cutoffs
    )


def batch_splits(problem: Problem) -> list[Split]:
    """Each batch in turn is tested, and its subjects leave the training samples with it."""
    batches = np.array([] if problem.batches is None else problem.batches, dtype=object)
    names = sorted(set(batches) - {None})
    if len(names) < FEWEST_BATCHES:
        return []
    folds = []
    for fold in range(min(len(names), MOST_BATCH_FOLDS)):
        test = np.flatnonzero(np.isin(batches, np.array(names[fold::MOST_BATCH_FOLDS], object)))
        train = np.flatnonzero(~np.isin(problem.groups, problem.groups[test]))
        folds.append(Split(train, test, ()))
    return folds if all(len(split.train) for split in folds) else []


def across_batches(
    problem: Problem,
    settings: EnsembleSettings,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Estimate | None:
    """None with under three batches, or if every subject has a sample in one of them."""
    if not (folds := batch_splits(problem)):
        return None
    results = parallel_map(
        lambda split: _held_out(problem, settings, split), folds, threads, progress
    )
    tested = np.concatenate([split.test for split in folds])
    predicted = np.concatenate(results)[..., 0].argmax(axis=-1)
    return estimate(problem.y[tested], problem.groups[tested], predicted[None])


def _held_out(
    problem: Problem, settings: EnsembleSettings, split: Split, specificity: float = 0.9
) -> Floats:
    """Test samples by classes by two: the probability, and the cutoff."""
    result = np.zeros((len(split.test), problem.n_classes, 2))
    present, known = np.unique(problem.y[split.train]), problem.subset(split.train)
    if len(present) == 1:
        result[:, present, 0] = 1
        return result
    fitted = fit_ensemble(
        known, replace(settings, leave_out=(*settings.leave_out, problem.fingerprint))
    )
    new = problem.X[np.ix_(split.test, fitted.columns)]
    result[:, present, 0] = fitted.ensemble.probabilities(new)
    result[:, present, 1] = _cutoffs(known.y, fitted.held_out, specificity)
    return result


def _cutoffs(y: Integers, held_out: Floats, specificity: float) -> Floats:
    """For each class, the probability that this share of the other classes' samples stay within."""
    n_classes = held_out.shape[-1]
    if not len(held_out):
        return np.full(n_classes, 1 / n_classes)
    others = [held_out[:, y != label, label] for label in range(n_classes)]
    return np.array([np.quantile(each, specificity, method="weibull") for each in others])
