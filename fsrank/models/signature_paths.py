"""Signatures of every size and form, fitted on one training fold."""

from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import column_medians
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import Fold, prepare_fold
from fsrank.model_selection.splitters import Split
from fsrank.models.signature_classes import ClassTask
from fsrank.models.signature_numbers import NumericTask
from fsrank.models.signature_selection import (
    Targets,
    common,
    forward_selection,
    normalisers,
    screened,
    without_padding,
)
from fsrank.models.signature_terms import Terms, fit_terms
from fsrank.preprocessing.adjusting import adjusted

_POOL = 300
_MOST_NORMALISERS = 3
_NORMALISERS_SEARCHED = 1000
# Normalisers may miss the depth by this share of a typical feature's standard deviation.
_TOLERANCE = 0.4


class Form(Enum):
    RATIOS = auto()
    SCALE_FREE = auto()
    """Ratios without limits or an intercept, whose calls outlast a stretch of the log scale."""
    VALUES = auto()


@dataclass(frozen=True)
class Plan:
    """What all folds share."""

    problem: Problem
    task: ClassTask | NumericTask
    forms: tuple[Form, ...]
    sizes: Integers
    """The numbers of markers to try."""
    max_features: int
    must_travel: bool
    """Whether the signature is built for a new batch."""
    depths: Floats | None
    totals: Floats


class Path(NamedTuple):
    """The markers of one form, best first, and the weights and intercepts at each size."""

    columns: Integers
    terms: Terms
    fits: list[tuple[Floats, Floats]]

    def scores(self, X: Floats) -> Floats:
        """Samples by sizes by classes."""
        values = self.terms(X)
        return np.stack([values[:, : len(w)] @ w + intercepts for w, intercepts in self.fits], 1)


def fit_fold(plan: Plan, split: Split) -> tuple[Floats, list[Path]]:
    """The test samples' scores, by forms by sizes by classes, and a path for each form."""
    # The terms score the test samples, so preprocessing them all would be wasted.
    fold = prepare_fold(plan.problem, split._replace(test=split.train[:1]), plan.problem.kind)
    fitter = _Fitter(plan, split.train, fold, plan.task.training(split.train))
    X, targets = fold.training.X, fitter.targets
    pool = fold.preprocessor.kept[common(X, screened(X, targets, _POOL), targets)]
    none = pool[:0]
    references = none if plan.forms == (Form.VALUES,) else fitter.normalisers()
    paths = [
        fitter.path(form, pool, none if form is Form.VALUES else references) for form in plan.forms
    ]
    scores = [path.scores(raw_values(plan.problem, split.test, path.columns)) for path in paths]
    return np.stack(scores, axis=1), paths


def raw_values(problem: Problem, rows: Integers, columns: Integers) -> Floats:
    cells = np.ix_(rows, columns)
    censored = None if problem.censored is None else problem.censored[cells]
    return replace(problem, X=problem.X[cells], censored=censored).marked()


@dataclass(frozen=True)
class _Fitter:
    plan: Plan
    rows: Integers
    fold: Fold
    task: ClassTask | NumericTask

    @property
    def targets(self) -> Targets:
        return Targets(self.task.targets(), self.task.weights)

    def normalisers(self) -> Integers:
        """Of the abundant features, those that best show each sample's depth or general level."""
        plan, preprocessor, moments = (
            self.plan,
            self.fold.preprocessor,
            self.fold.training.moments,
        )
        units = np.nan_to_num(preprocessor.scaling.unit, posinf=0)
        levels = preprocessor.scaling.origin + moments.overall * units
        count = min(len(levels) // 2, _NORMALISERS_SEARCHED)
        columns = preprocessor.kept[np.argsort(-levels, kind="stable")[:count]]
        if not count:
            return columns
        terms, logs = self._unlimited_terms(columns, 0)
        usable = ~terms.as_given & (np.ptp(logs, axis=0) > 0)
        if not usable.any():
            return columns[:0]
        columns, logs = columns[usable], logs[:, usable]
        if plan.depths is None or plan.must_travel:
            depths = column_medians((logs - logs.mean(axis=0)).T)
        else:
            depths = plan.depths[self.rows]
        spread = float(np.median(np.sqrt(moments.within / len(logs)) * units))
        # Any one feature may be off in a new batch, and several average that out.
        tolerance = None if plan.must_travel else _TOLERANCE * spread
        most = min(max(plan.max_features // 5, 1), _MOST_NORMALISERS)
        return columns[normalisers(logs, terms.takes_logs, depths, self.targets, most, tolerance)]

    def path(self, form: Form, pool: Integers, references: Integers) -> Path:
        if np.isin(pool, references).all():
            references = references[:0]
        columns = np.r_[np.setdiff1d(pool, references), references]
        terms, values = self._unlimited_terms(columns, len(references))
        values = adjusted(values, self.fold.confounders)
        if form is not Form.SCALE_FREE:
            terms = terms.limited(*self.task.limits(values))
            values = terms.clipped(values)
        count = min(self.plan.sizes[-1], self.plan.max_features - len(references))
        markers = forward_selection(values, self.targets, count)
        markers = self._without_padding(columns[: terms.n_markers], markers)
        fits = self.task.coefficients(values[:, markers], self.plan.sizes, form is Form.SCALE_FREE)
        return Path(np.r_[columns[markers], references], terms.of_markers(markers), fits)

    def _without_padding(self, pool: Integers, markers: Integers) -> Integers:
        """By fully normalised values: in ratios, noise helps by cancelling the normalisers' own."""
        kept = self.fold.preprocessor.kept
        values = self.fold.training.X[:, np.searchsorted(kept, pool)].astype(float)
        values = np.clip(values, *self.task.limits(values))
        confounders, groups = self.fold.confounders, self.fold.training.groups
        efficiency = 1.0 if confounders is None else confounders.efficiency
        return without_padding(values, markers, self.targets, len(kept), groups, efficiency)

    def _unlimited_terms(self, columns: Integers, n_normalisers: int) -> tuple[Terms, Floats]:
        raw = raw_values(self.plan.problem, self.rows, columns)
        total = float(np.median(self.plan.totals[self.rows]))
        terms = fit_terms(raw, columns, n_normalisers, self.fold.preprocessor, total)
        return terms, terms(raw)
