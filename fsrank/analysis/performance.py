"""Judge a model on samples that had no part in any choice made in fitting it."""

from dataclasses import replace
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress
from fsrank.data.problem import Problem
from fsrank.model_selection.assessment import (
    NEW_BATCH,
    NEW_SUBJECTS,
    AnyAssessment,
    AnyTarget,
    Target,
    assessment_of,
)
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.intervals import outer_repeats
from fsrank.model_selection.splitters import (
    LeaveBatchesOut,
    Split,
    Splitter,
    StratifiedFolds,
    seed_for,
)
from fsrank.models.fitted import Learner


def outer_splitters(problem: Problem, seed: int) -> dict[str, Splitter]:
    """By what they test on. Every model gets these same folds."""
    repeats = range(outer_repeats(len(problem.y)))
    splitters: dict[str, Splitter] = {
        NEW_SUBJECTS: StratifiedFolds(repeats, seed_for(problem, "nested", seed))
    }
    if problem.cohorts is not None and (by_batch := LeaveBatchesOut(problem.cohorts)).suits(
        problem
    ):
        splitters[NEW_BATCH] = by_batch
    return splitters


def nested(
    problem: Problem,
    model: tuple[str, Learner],
    test: tuple[str, Splitter],
    target: AnyTarget,
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[AnyAssessment, list[Integers]]:
    """The held-out predictions, and the features that each fold's model took."""
    (name, learn), (tested_on, splitter) = model, test
    run = partial(_held_out, problem, learn, target)
    held_out = cross_validate(problem, splitter, run, threads, progress)
    return assessment_of(problem, target, name, tested_on, held_out.predictions), held_out.fits


def _held_out(
    problem: Problem, learn: Learner, target: AnyTarget, split: Split
) -> tuple[Floats, Integers]:
    """Of classes, a row has the probabilities, and whether the positive one is over the cutoff."""
    rows = np.zeros((len(split.test), problem.n_scores + 1))
    present, known = np.unique(problem.y[split.train]), problem.subset(split.train)
    if isinstance(target, Target) and len(present) == 1:
        rows[:, present], rows[:, -1] = 1, present[0] == target.positive
        return rows, np.arange(0)
    if problem.batch_codes.any() and not known.batch_codes.any():
        # One batch alone cannot show what travels, so it is made for another scale outright.
        known = replace(known, across_scales=problem.across_scales or not problem.kind.is_by_total)
    fitted = learn(known)
    covariates = None if problem.covariates is None else problem.covariates[split.test]
    new = problem.marked(split.test).take(fitted.columns, axis=1)
    predicted = fitted.predict(new, covariates)
    if not isinstance(target, Target):
        return target.rows(fitted.scale(known, target), predicted[:, 0]), fitted.columns
    rows[:, present] = predicted
    if target.positive in present:
        positive = int(np.searchsorted(present, target.positive))
        rows[:, -1] = rows[:, target.positive] > fitted.cutoff(known, positive, target.specificity)
    return rows, fitted.columns
