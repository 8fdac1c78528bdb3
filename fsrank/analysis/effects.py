"""Every feature's effect: by a linear model with limma's moderation, or for survival by Cox's."""

from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.blocks import column_blocks
from fsrank._runtime.numerics import false_discovery_rates, orthonormal_basis, ratio
from fsrank._runtime.threads import parallel_map
from fsrank.analysis.hazards import FeatureHazards
from fsrank.analysis.units import Units, units_of
from fsrank.data.numeric_outcomes import Continuous, Survival
from fsrank.data.problem import Problem
from fsrank.methods.selectors.moderated import moderated_variances
from fsrank.model_selection.folds import Fold, prepare_all
from fsrank.model_selection.intervals import LEVEL
from fsrank.preprocessing.adjusting import confounders_of

COLUMNS = ("effect", "low", "high", "p", "fdr", "standardised", "standardised_se")

_InBlocks = Callable[[Callable[[Floats], Floats]], Floats]
"""Applies a function to the units' values, a block of features at a time, and joins its results."""


def feature_effects(problem: Problem, positive: int, threads: int | None = None) -> pl.DataFrame:
    """A row for each feature, which is null where it is constant or too rare to be used.

    A feature is on the log2 scale, or on the data's own if that is logged. `effect` is the positive
    class less the mean of the others, or the change for each unit of a number. `p` tests all
    classes at once. `standardised` is the effect in residual standard deviations, corrected as
    Hedges' g is, and so can be compared between platforms. For survival, the two are the log hazard
    ratio for each unit of the feature, and for each standard deviation.
    """
    fold, rows = prepare_all(problem, (0,), adjust=False), np.arange(len(problem.y))
    # With the covariates set aside, all that can be left to allow for is depth.
    depth = confounders_of(problem.without_covariates(), rows, problem.X, (0,)).covariates
    units, outcome = units_of(problem, depth, curved=False), problem.outcome
    in_blocks, subjects = partial(_in_blocks, fold, units, threads), problem.groups[units.firsts]
    if isinstance(outcome, Survival):
        is_known, columns = _by_cox(FeatureHazards(outcome, units), units, subjects, in_blocks)
    elif isinstance(outcome, Continuous):
        design = outcome.values[units.firsts, None]
        is_known, columns = _by_limma(design, np.ones(1), units, subjects, in_blocks)
    else:
        n_classes, design = problem.n_classes, outcome.indicators[units.firsts]
        contrast = np.where(np.arange(n_classes) == positive, 1, -1 / (n_classes - 1))
        # A subject with several classes is a block, so its units are independent.
        is_known, columns = _by_limma(design, contrast, units, np.arange(len(design)), in_blocks)
    effects, reach, p, *standardised = columns
    table = np.full((len(COLUMNS), len(problem.features)), np.nan)
    table[:, fold.preprocessor.kept[is_known]] = (
        *(effects, effects - reach, effects + reach),
        *(p, false_discovery_rates(p), *standardised),
    )
    frame = pl.DataFrame(table, COLUMNS, orient="col").fill_nan(None)
    if isinstance(outcome, Survival):
        frame = frame.with_columns(hazard_ratio=pl.col("effect").clip(-700, 700).exp())
    return problem.named_features().hstack(frame)


def _in_blocks(
    fold: Fold, units: Units, threads: int | None, function: Callable[[Floats], Floats]
) -> Floats:
    X, scale = fold.training.X, np.nan_to_num(fold.preprocessor.scaling.unit, posinf=0)
    parts = column_blocks(X)
    return np.hstack(
        parallel_map(lambda part: function(units.means(X[:, part] * scale[part])), parts, threads)
    )


def _by_limma(
    design: Floats, contrast: Floats, units: Units, subjects: Integers, in_blocks: _InBlocks
) -> tuple[Mask, list[Floats]]:
    from scipy.special import fdtrc, stdtrit

    design = units.residuals(design)
    estimator, basis = contrast @ np.linalg.pinv(design, 1e-8), orthonormal_basis(design)
    freedom = units.freedom - basis.shape[1]

    def sums(values: Floats) -> Floats:
        values = units.residuals(values)
        fitted = basis.T @ values
        between = np.sum(fitted**2, axis=0)
        within = np.sum(values**2, axis=0) - between
        inflation = _design_effects(
            subjects, lambda: estimator[:, None] * (values - basis @ fitted)
        )
        return np.array([estimator @ values, between, within, inflation + 0 * within])

    figures = in_blocks(sums)
    varies = (figures[1] + figures[2] > 0) & (freedom > 0)
    effects, between, within, inflation = figures[:, varies]
    moderated, prior_freedom = moderated_variances(
        within.clip(0) / max(freedom, 1), max(freedom, 1)
    )
    total_freedom = min(freedom + prior_freedom, freedom * len(within), _most_freedom(subjects))
    unscaled = np.linalg.norm(estimator) * np.sqrt(inflation)
    reach = stdtrit(total_freedom, (1 + LEVEL) / 2) * unscaled * np.sqrt(moderated)
    statistics = between / basis.shape[1] / moderated.clip(1e-300) / inflation
    g = ratio(effects, np.sqrt(moderated)) * (1 - 3 / (4 * total_freedom - 1))
    g_error = np.sqrt(unscaled**2 + g**2 / (2 * max(freedom, 1)))
    return varies, [effects, reach, fdtrc(basis.shape[1], total_freedom, statistics), g, g_error]


def _by_cox(
    hazards: FeatureHazards, units: Units, subjects: Integers, in_blocks: _InBlocks
) -> tuple[Mask, list[Floats]]:
    from scipy.special import stdtr, stdtrit

    def fits(values: Floats) -> Floats:
        own, (effects, errors) = units.residuals(values), hazards(values)
        inflation = _design_effects(subjects, lambda: hazards.residuals[:, None] * own)
        return np.array([effects, errors * np.sqrt(inflation), own.std(axis=0)])

    figures, freedom = in_blocks(fits), _most_freedom(subjects)
    is_bounded = np.isfinite(figures[1])
    effects, errors, deviations = figures[:, is_bounded]
    reach = stdtrit(freedom, (1 + LEVEL) / 2) * errors
    p = 2 * stdtr(freedom, -np.abs(effects) / errors)
    return is_bounded, [effects, reach, p, effects * deviations, errors * deviations]


def _design_effects(subjects: Integers, contributions: Callable[[], Floats]) -> Floats | float:
    """By feature: how many times the variance grows, as a subject's units are alike."""
    if _most_freedom(subjects) == np.inf:
        return 1.0
    parts, n_subjects = contributions(), len(np.unique(subjects))
    by_subject = np.zeros((subjects.max() + 1, parts.shape[1]))
    np.add.at(by_subject, subjects, parts)
    together, apart = (np.sum(each**2, axis=0) for each in (by_subject, parts))
    return np.maximum(ratio(together, apart) * n_subjects / max(n_subjects - 2, 1), 1)


def _most_freedom(subjects: Integers) -> float:
    n_subjects = len(np.unique(subjects))
    return n_subjects - 1 if n_subjects < len(subjects) else np.inf
