"""Hazard ratios: of every feature, and of a model's held-out risks beside the covariates."""

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import ratio
from fsrank.analysis.rearrangements import given_nuisance
from fsrank.analysis.units import Units
from fsrank.data.covariates import is_complete
from fsrank.data.numeric_outcomes import Survival
from fsrank.data.problem import Problem
from fsrank.methods.regressors.coefficients import coefficients, one_at_a_time, times_hessian
from fsrank.methods.regressors.losses import loss_of
from fsrank.model_selection.intervals import Z
from fsrank.model_selection.numeric_assessment import RISK_GROUPS, NumericAssessment

_MOST_LEVELS = 12
_SCHEMA = {"term": str, "allowing_for": str} | dict.fromkeys(
    ("hazard_ratio", "low", "high", "p"), float
)


class FeatureHazards:
    """Cox's model of each feature in turn, given the batches and the covariates."""

    def __init__(self, outcome: Survival, units: Units) -> None:
        self._loss, self._terms = (
            loss_of(outcome.subset(units.firsts), units.blocks),
            units.nuisance,
        )
        self._offset, slopes = given_nuisance(self._loss, units)
        self.residuals = slopes.residuals
        weighted = times_hessian(self._loss, slopes, self._terms)
        self._regression = np.linalg.pinv(self._terms.T @ weighted, 1e-8) @ weighted.T

    def __call__(self, values: Floats) -> Floats:
        """Log hazard ratios and their errors.

        The covariates are not fitted anew for each feature. They move with it as they would at
        first, which is exact for a small effect, and understates a large one slightly.
        """
        own = values - self._terms @ (self._regression @ values)
        return np.array(one_at_a_time(own, self._loss, self._offset))


def hazard_ratios(problem: Problem, assessment: NumericAssessment) -> pl.DataFrame:
    """Of held-out risks, alone and beside the covariates, on the samples that have those all."""
    risks = assessment.predicted.mean(axis=0)
    score = {"risk score, per standard deviation": ratio(risks, float(risks.std()))}
    groups = {
        f"{name} against {RISK_GROUPS[0]} risk": assessment.rows[0, :, 1] == code
        for code, name in enumerate(RISK_GROUPS)
        if code
    }
    everyone = np.ones(len(risks), bool)
    models = [("nothing", score, everyone), ("nothing", groups, everyone)]
    if (covariates := problem.covariates) is not None:
        terms = {name: values for column in covariates for name, values in _terms(column).items()}
        models.append(("the other terms", score | terms, is_complete(covariates)))
    rows = []
    for given, columns, is_used in models:
        scorer = assessment.scorer.subset(is_used)
        if is_used.sum() > 2 * len(columns) and scorer.can_compare:
            X = np.column_stack(list(columns.values()))[is_used].astype(float)
            fit = coefficients(X, loss_of(scorer.outcome, scorer.batches), scorer.groups)
            rows += [(n, given, *_figures(*each)) for n, *each in zip(columns, *fit, strict=True)]
    return pl.DataFrame(rows, _SCHEMA, orient="row")


def _terms(column: pl.Series) -> dict[str, Floats]:
    """A number per unit, and each level of a category against the commonest."""
    if column.dtype.is_numeric():
        return {f"{column.name}, per unit": column.cast(pl.Float64).to_numpy()}
    counts = column.drop_nulls().rename("level").value_counts().sort("count", "level")
    commonest, *others = counts["level"].reverse()[:_MOST_LEVELS]
    return {
        f"{column.name}: {level} against {commonest}": (column == level).fill_null(False).to_numpy()
        for level in others
    }


def _figures(estimate: float, error: float) -> tuple[float | None, ...]:
    """Null where the data set no bound, as for a group without events."""
    from scipy.special import ndtr

    if not abs(estimate) + Z * error < 100:
        return None, None, None, None
    ratios = np.exp(estimate + Z * error * np.array([0, -1, 1]))
    return *ratios.tolist(), float(2 * ndtr(-abs(estimate) / error))
