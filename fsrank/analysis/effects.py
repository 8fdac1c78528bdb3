"""Every feature's difference between the classes, by a linear model with limma's moderation."""

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import false_discovery_rates, orthonormal_basis, ratio
from fsrank._runtime.threads import serial_blas
from fsrank.analysis.units import units_of
from fsrank.data.problem import Problem
from fsrank.methods.selectors.moderated import moderated_variances
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.intervals import LEVEL
from fsrank.preprocessing.adjusting import confounders_of

COLUMNS = ("effect", "low", "high", "p", "fdr", "standardised", "standardised_se")
_BLOCK = 20_000


def feature_effects(problem: Problem, positive: int) -> pl.DataFrame:
    """A row for each feature, which is null where it is constant or too rare to be used.

    `effect` is the positive class less the mean of the others, on the log2 scale or on the data's
    own if that is logged. `p` tests all classes at once. `standardised` is the effect in residual
    standard deviations, corrected as Hedges' g is, and so can be compared between platforms.
    """
    from scipy.special import fdtrc, stdtrit

    fold, rows = prepare_all(problem, (0,), adjust=False), np.arange(len(problem.y))
    # With the covariates set aside, all that can be left to allow for is depth.
    depth = confounders_of(problem.without_covariates(), rows, problem.X, (0,)).covariates
    units, n_classes = units_of(problem, depth, curved=False), problem.n_classes
    classes = units.residuals(problem.outcome.indicators[units.firsts])
    contrast = np.where(np.arange(n_classes) == positive, 1, -1 / (n_classes - 1))
    estimator, basis = contrast @ np.linalg.pinv(classes, 1e-8), orthonormal_basis(classes)
    freedom = units.freedom - basis.shape[1]

    def sums(start: int) -> Floats:
        part = slice(start, start + _BLOCK)
        scale = np.nan_to_num(fold.preprocessor.scaling.unit[part], posinf=0)
        values = units.residuals(units.means(fold.training.X[:, part] * scale))
        between = np.sum((basis.T @ values) ** 2, axis=0)
        return np.array([estimator @ values, between, np.sum(values**2, axis=0) - between])

    with serial_blas():
        effects, between, within = np.hstack(
            [sums(start) for start in range(0, fold.training.X.shape[1], _BLOCK)]
        )
    varies = (between + within > 0) & (freedom > 0)
    effects, between, variances = (
        effects[varies],
        between[varies],
        within[varies].clip(0) / max(freedom, 1),
    )
    moderated, prior_freedom = moderated_variances(variances, max(freedom, 1))
    total_freedom = min(freedom + prior_freedom, freedom * len(variances))
    unscaled = np.linalg.norm(estimator)
    reach = stdtrit(total_freedom, (1 + LEVEL) / 2) * unscaled * np.sqrt(moderated)
    p = fdtrc(basis.shape[1], total_freedom, between / basis.shape[1] / moderated.clip(1e-300))
    g = ratio(effects, np.sqrt(moderated)) * (1 - 3 / (4 * total_freedom - 1))
    g_error = np.sqrt(unscaled**2 + g**2 / (2 * max(freedom, 1)))

    table = np.full((len(COLUMNS), len(problem.features)), np.nan)
    table[:, fold.preprocessor.kept[varies]] = (
        *(effects, effects - reach, effects + reach),
        *(p, false_discovery_rates(p), g, g_error),
    )
    return problem.named_features().hstack(
        pl.DataFrame(table, COLUMNS, orient="col").fill_nan(None)
    )
