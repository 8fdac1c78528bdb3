"""A ridge regression of a number or of survival on the covariates, and on an omics prediction."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.data.covariates import Coding, fit_coding
from fsrank.data.problem import Problem
from fsrank.methods.regressors.losses import loss_of
from fsrank.methods.regressors.ridge import ridge_path


@stored("LinearClinical", coding="coding", intercept="intercept", weights="weights", trust="trust")
@dataclass(frozen=True)
class LinearClinical:
    coding: Coding
    intercept: float
    weights: Floats
    trust: float
    """The coefficient of the omics model's prediction."""

    def predict(self, covariates: pl.DataFrame, omics: Floats | None = None) -> Floats:
        own = self.intercept + self.coding(covariates) @ self.weights[:, None]
        return own if omics is None else own + self.trust * omics


def fit_linear_clinical(problem: Problem, held_out: Floats | None = None) -> LinearClinical:
    """`held_out` has the omics model's predictions, from fits that did not see the sample."""
    assert problem.covariates is not None and problem.numeric is not None  # noqa: PT018
    coding, loss = fit_coding(problem.covariates), loss_of(problem.numeric, problem.batch_codes)
    terms = coding(problem.covariates)
    # Together, the covariates are expected to say about as much however many they are.
    penalty = float(len(coding.names))

    def weights_of(columns: Floats) -> Floats:
        X, size = columns - columns.mean(axis=0), np.array([columns.shape[1]])
        return ridge_path(X, loss, size, np.array([penalty]))[0] * loss.unit

    weights, trust, omics = weights_of(terms), 0.0, np.full(len(terms), loss.origin)
    if held_out is not None and len(held_out):
        omics, stretch = held_out[..., 0].mean(axis=0), np.sqrt(penalty) / loss.unit
        joint = weights_of(np.column_stack([terms, omics * stretch]))
        if joint[-1] > 0:
            weights, trust = joint[:-1], float(joint[-1] * stretch)
    elif held_out is not None:  # too few subjects to hold any out, so the two count as independent
        trust = 1.0
    intercept = loss.origin - np.mean(terms @ weights + trust * omics)
    return LinearClinical(coding, float(intercept), weights, trust)
