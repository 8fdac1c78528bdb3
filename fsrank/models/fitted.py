"""A model as fitting leaves it, whichever kind it is."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Protocol

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.batches import within_batches
from fsrank.data.problem import Problem
from fsrank.model_selection.numeric_assessment import NumericTarget, SurvivalTarget
from fsrank.models.clinical import Clinical, fit_clinical
from fsrank.models.numeric_clinical import LinearClinical, fit_linear_clinical

AnyClinical = Clinical | LinearClinical


class Omics(Protocol):
    def predict(self, X: Floats) -> Floats:
        """From its own features' raw values: probabilities for equally common classes, or else
        one column of numbers or of log hazard ratios."""


@dataclass(frozen=True)
class Fitted:
    omics: Omics | None
    columns: Integers
    """The problem's features that `omics` takes."""
    held_out: Floats
    """Repeats by samples by classes, from inner folds. There are no repeats if there were none."""
    clinical: AnyClinical | None = None

    def predict(self, X: Floats, covariates: pl.DataFrame | None) -> Floats:
        """`X` has just the model's `columns`."""
        return joint_prediction(self.omics, self.clinical, X, covariates)

    def cutoff(self, problem: Problem, positive: int, specificity: float) -> float:
        """The probability that this share of the other classes' held-out samples stay within."""
        if not len(self.held_out):
            return 1 / problem.n_classes
        others = self.held_out[:, problem.y != positive, positive]
        return float(np.quantile(others, specificity, method="weibull"))

    def scale(self, problem: Problem, target: NumericTarget) -> Any:
        """What a predicted number or risk means, by those of the held-out samples."""
        held_out, batches = self.held_out[..., 0], problem.batch_codes
        if isinstance(target, SurvivalTarget) and batches.any():
            # Risks are fitted within batches, so each inner fold's have a level of their own.
            own = self.predict(problem.marked().take(self.columns, axis=1), problem.covariates)[
                :, 0
            ]
            held_out = own + np.reshape(
                [within_batches(risks - own, batches) for risks in held_out], held_out.shape
            )
        return target.scale(problem.numeric, held_out)  # type: ignore[arg-type]


Learner = Callable[[Problem], Fitted]


def joint_prediction(
    omics: Omics | None, clinical: AnyClinical | None, X: Floats, covariates: pl.DataFrame | None
) -> Floats:
    evidence = None if omics is None else omics.predict(X)
    if clinical is None or covariates is None:
        assert evidence is not None
        return evidence
    return clinical.predict(covariates, evidence)


def with_covariates(problem: Problem, fitted: Fitted) -> Fitted:
    """The omics model joined with the problem's covariates, if it has any."""
    if problem.covariates is None:
        return fitted
    clinical = _fit_clinical(problem, fitted.held_out)
    held_out = clinical.predict(problem.covariates, fitted.held_out)
    return replace(fitted, clinical=clinical, held_out=held_out)


def _fit_clinical(problem: Problem, held_out: Floats | None = None) -> AnyClinical:
    return (fit_linear_clinical if problem.numeric else fit_clinical)(problem, held_out)


def covariates_alone(problem: Problem) -> Fitted:
    """So few terms hardly overfit, and the cutoff is set on the training samples themselves."""
    clinical = _fit_clinical(problem)
    assert problem.covariates is not None
    return Fitted(None, np.arange(0), clinical.predict(problem.covariates)[None], clinical)
