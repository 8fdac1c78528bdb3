"""The list of steps, each fitted on what those before it make of the training samples."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import takewhile
from typing import TYPE_CHECKING, cast

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE, MANY_FEATURES, Kind
from fsrank.data.problem import Problem
from fsrank.preprocessing.censoring import fit_censored
from fsrank.preprocessing.imputing import Fill, fit_fill
from fsrank.preprocessing.loading import Loading, fit_loading
from fsrank.preprocessing.step import Context, Fit, Step
from fsrank.preprocessing.transforming import fit_transform
from fsrank.preprocessing.zeros import fit_zeros

if TYPE_CHECKING:
    from fsrank.preprocessing.scaling import Scaling

STEPS: list[Fit] = [fit_censored, fit_zeros, fit_transform, fit_loading, fit_fill]
"""Scaling follows them."""

_CELLS_DESCRIBED = 2_000_000
_FEATURES_DESCRIBED = 2000


@stored("Preprocessor", n_features="n_features", steps="steps")
@dataclass(frozen=True)
class Preprocessor:
    """Its last step scales the training values from 0 to 1."""

    n_features: int
    steps: tuple[Step, ...]

    def __call__(self, X: Floats) -> Floats:
        return reduce(lambda values, step: step(values), self.steps, X)

    def logged(self, X: Floats) -> Floats:
        """The kept features on a log scale, with their gaps still open."""
        early = takewhile(lambda step: not isinstance(step, Fill), self.steps[:-1])
        logs = reduce(lambda values, step: step(values), early, X)
        return np.clip(logs, -LARGEST_VALUE, LARGEST_VALUE)

    @cached_property
    def kept(self) -> Integers:
        """The columns that come out."""
        everything: Integers = np.arange(self.n_features)
        return reduce(lambda columns, step: step.columns(columns), self.steps, everything)

    @property
    def scaling(self) -> Scaling:
        return cast("Scaling", self.steps[-1])

    def after(self, step: Step | None) -> Preprocessor:
        return self if step is None else replace(self, steps=(step, *self.steps))

    def is_sound(self) -> bool:
        columns: Integers = np.arange(self.n_features)
        for step in self.steps:
            if not step.fits(len(columns)):
                return False
            columns = step.columns(columns)
        return True


def fit_preprocessor(X: Floats, context: Context) -> tuple[Preprocessor, Floats]:
    """The preprocessor, and the training samples as it leaves them."""
    from fsrank.preprocessing.scaling import fit_min_max  # `describe` must not wait for numba

    n_features, steps, values = X.shape[1], [], X
    for step, values in _fitted_steps(X, context):  # noqa: B007
        steps.append(step)
    scaling = fit_min_max(values)
    return Preprocessor(n_features, (*steps, scaling)), scaling(values)


def describe(problem: Problem) -> list[str]:
    """What preprocessing does to this dataset, in plain sentences."""
    context = Context(problem.kind, problem.strata, problem.has_gaps, problem.normalise)
    return describe_values(problem.marked(), context)


def describe_values(X: Floats, context: Context) -> list[str]:
    """As `describe`, for a matrix that may have no outcome: its strata are then all 0."""
    stride = max(1, min(X.size // _CELLS_DESCRIBED, X.shape[1] // _FEATURES_DESCRIBED))
    # The depth of sparse counts is their total, which takes every feature.
    if context.kind in (Kind.INTENSITIES, Kind.LOG):
        X = X[:, ::stride]
    said, steps = [], []
    for step, values in _fitted_steps(X, replace(context, logs_too=True)):
        said += step.sentences(X)
        steps.append(step)
        X = values
    is_normalised = any(isinstance(step, Loading) for step in steps)
    if not context.normalise:
        said.append("Samples were not normalised, as asked.")
    elif context.kind is Kind.INTENSITIES and X.shape[1] < MANY_FEATURES:
        said.append("Samples were not normalised, as a small panel cannot show their loading.")
    elif context.kind in (Kind.INTENSITIES, Kind.LOG) and not is_normalised:
        said.append("Samples were not normalised.")
    return said


def _fitted_steps(X: Floats, context: Context) -> Iterator[tuple[Step, Floats]]:
    """Each step that has something to do, and what it makes of the samples."""
    for fit in STEPS:
        if step := fit(X, context):
            X = step(X)
            yield step, X
            if step.opens_gaps:
                context = replace(context, may_have_gaps=True)
