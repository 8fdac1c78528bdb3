"""A split's samples, preprocessed by what its training samples alone showed."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.methods.training import Training
from fsrank.model_selection.splitters import Seed, Split, no_split
from fsrank.preprocessing.adjusting import Confounders, adjusted, confounders_of
from fsrank.preprocessing.pipeline import Preprocessor, fit_preprocessor
from fsrank.preprocessing.step import Context


@dataclass(frozen=True)
class Fold:
    training: Training
    X_test: Floats
    preprocessor: Preprocessor
    classes: Integers
    """The classes that have training samples, which are those that `training.y` counts."""
    n_scores: int
    confounders: Confounders | None

    def for_all_classes(self, scores: Floats) -> Floats:
        """Widen scores on their last axis; a class that was never seen is never predicted."""
        if scores.shape[-1] == self.n_scores:
            return scores
        widened = np.repeat(scores.min(axis=-1, keepdims=True) - 1, self.n_scores, axis=-1)
        widened[..., self.classes] = scores
        return widened


def prepare_all(problem: Problem, seed: Seed, adjust: bool = True) -> Fold:
    return prepare_fold(problem, no_split(problem, seed), problem.kind, adjust=adjust)


def prepare_fold(
    problem: Problem,
    split: Split,
    kind: Kind,
    balanced: bool = True,
    by_kind: bool = True,
    adjust: bool = True,
) -> Fold:
    """With `adjust`, batches, covariates and depth no longer go with the training classes."""
    classes, y = np.unique(problem.y[split.train], return_inverse=True)
    groups = np.unique(problem.groups[split.train], return_inverse=True)[1]
    # What is fitted on all samples goes on to meet new ones, which may have gaps of their own.
    may_have_gaps = problem.has_gaps or not len(split.test)
    context = Context(kind, y, may_have_gaps, problem.normalise, problem.has_references, by_kind)
    raw = problem.marked(split.train)
    preprocessor, X = fit_preprocessor(raw, context)
    confounders = confounders_of(problem, split.train, raw, split.seed) if adjust else None
    batches = None if confounders is None else confounders.dealt
    X, units = adjusted(X, confounders), preprocessor.scaling.unit
    outcome = problem.numeric and problem.numeric.subset(split.train)
    training = Training(X, y, groups, split.seed, balanced and not outcome, units, batches, outcome)
    X_test = preprocessor(problem.marked(split.test))
    return Fold(training, X_test, preprocessor, classes, problem.n_scores, confounders)
