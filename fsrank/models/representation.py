"""Values, ratios or ranks: what a model reads of a sample, chosen for batches it has not seen."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import centred_ranks, ratio
from fsrank._runtime.stored import stored
from fsrank.data.batches import is_raw, logged
from fsrank.data.kinds import Kind
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.data.problem import Problem
from fsrank.methods.classifiers.model import log_probabilities
from fsrank.methods.regressors.losses import sample_losses
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import prepare_fold
from fsrank.model_selection.splitters import Split, Splitter
from fsrank.models.members import Recipe, fit_members
from fsrank.preprocessing.step import Step

VALUES, RATIOS, RANKS = "values", "ratios", "ranks"
_FEWEST_TO_RANK = 50
_QUICK_MODELS = {
    CLASSES: Recipe("fisher", "logistic", 100),
    CONTINUOUS: Recipe("correlation", "ridge", 100),
    SURVIVAL: Recipe("cox_score", "strong_ridge", 100),
}
_CLEAR_LEAD = 2
"""In standard errors. A new batch may differ in ways that the known ones do not."""


@stored("WithinSample", name="name", takes_logs="takes_logs", profile="profile")
@dataclass(frozen=True)
class WithinSample(Step):
    """Each feature's rank among the sample's features, or its mean log ratio to them all."""

    name: str
    takes_logs: bool
    """Whether every sample is raw. Otherwise a sample shows that by the size of its values."""
    profile: Floats = field(default_factory=partial(np.empty, 0))
    """If there is one, what is ranked is how far a sample's ranks depart from these."""

    def __call__(self, X: Floats) -> Floats:
        is_measured = np.isfinite(X)
        values = np.where(is_measured, X, np.nan)
        if self.name == RANKS:
            ranks = np.where(is_measured, centred_ranks(values), X)
            return _departures(ranks, self.profile) if self.profile.size else ranks
        values = logged(values, is_raw(values) | self.takes_logs)
        means = ratio(np.nansum(values, axis=1), is_measured.sum(axis=1))
        return np.where(is_measured, values - means[:, None], X)

    def fits(self, n_features: int) -> bool:
        return self.profile.shape in ((0,), (n_features,))


def _departures(ranks: Floats, profile: Floats) -> Floats:
    """Each sample loses as much of the profile as it shows: all in intensities, none in ratios."""
    is_measured = np.isfinite(ranks)
    slopes = ratio(np.where(is_measured, ranks, 0) @ profile, is_measured @ profile**2)
    residuals = np.where(is_measured, ranks - np.outer(slopes, profile), np.nan)
    return np.where(is_measured, centred_ranks(residuals), ranks)


def represented(problem: Problem, name: str) -> tuple[Problem, WithinSample | None]:
    """The problem so read, and the step that reads new samples alike. Nothing is learned."""
    if name == VALUES or problem.X.shape[1] == 1:
        return problem, None
    step = WithinSample(name, problem.kind is not Kind.LOG)
    return replace(problem, X=step(problem.X), kind=Kind.LOG, normalise=False), step


def against_profile(
    problem: Problem, step: WithinSample | None, train: Integers
) -> tuple[Problem, WithinSample | None]:
    """Of a represented problem. One cohort cannot show which features are bright on its platform
    alone, so a model for another platform reads only departures from the training samples' ranks.
    """
    if step is None or step.name != RANKS or not _travels_untested(problem):
        return problem, step
    ranks, weights = problem.X[train], problem.weights[train]
    profile = np.average(np.where(np.isfinite(ranks), ranks, 0), axis=0, weights=weights)
    return replace(problem, X=_departures(problem.X, profile)), replace(step, profile=profile)


def _travels_untested(problem: Problem) -> bool:
    return problem.across_scales and not problem.batch_codes.any()


def choose_representation(
    problem: Problem, n_features: int, splitter: Splitter | None, threads: int | None
) -> str:
    """The one that travels furthest, unless another is clearly better on held-out samples."""
    if not problem.across_scales and (problem.kind.is_by_total or not problem.batch_codes.any()):
        return VALUES
    names = [RANKS, RATIOS, VALUES] if n_features >= _FEWEST_TO_RANK else [RATIOS, VALUES]
    names = names[:-1] if problem.across_scales else names
    if splitter is None or len(names) == 1 or _travels_untested(problem):
        return names[0] if problem.across_scales else VALUES
    errors = np.array([_errors(represented(problem, name)[0], splitter, threads) for name in names])
    gains = (errors[0] - errors) * problem.weights
    totals = gains.sum(axis=1, keepdims=True)
    doubts = np.linalg.norm(gains - totals * problem.weights, axis=1)
    is_clear = totals[:, 0] > np.maximum(_CLEAR_LEAD * doubts, 0.01)
    return names[int(np.argmax(totals[:, 0] * is_clear))]


def _errors(problem: Problem, splitter: Splitter, threads: int | None) -> Floats:
    """Each sample's squared error, which a shifted threshold raises as a worse ranking does."""
    scores = cross_validate(problem, splitter, partial(_quick_scores, problem), threads).predictions
    if problem.numeric:
        return np.mean(
            [sample_losses(problem.numeric, problem.batch_codes, s[:, 0]) for s in scores], axis=0
        )
    misses = np.exp(log_probabilities(scores)) - problem.class_outcome.indicators
    return np.sum(misses**2, axis=-1).mean(axis=0)


def _quick_scores(problem: Problem, split: Split) -> tuple[Floats, None]:
    fold = prepare_fold(problem, split, problem.kind)
    (member,) = fit_members(fold.training, [_QUICK_MODELS[problem.outcome.kind]])
    return fold.for_all_classes(member.scores(fold.X_test)), None
