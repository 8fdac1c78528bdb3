"""A ridge logistic regression on the covariates, alone or with an omics model's evidence."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.data.covariates import Coding, fit_coding
from fsrank.data.problem import Problem
from fsrank.methods.classifiers.model import log_probabilities


@stored("Clinical", coding="coding", weights="weights", trust="trust")
@dataclass(frozen=True)
class Clinical:
    coding: Coding
    weights: Floats
    """The intercept, and then the terms, by classes."""
    trust: float
    """The coefficient of the omics model's log probabilities."""

    def predict(self, covariates: pl.DataFrame, omics: Floats | None = None) -> Floats:
        scores = self.weights[0] + self.coding(covariates) @ self.weights[1:]
        evidence = 0 if omics is None else self.trust * _evidence(omics)
        return np.exp(log_probabilities(scores + evidence))


def fit_clinical(problem: Problem, held_out: Floats | None = None) -> Clinical:
    """`held_out` has the omics model's probabilities, as repeats by samples by classes.

    They must come from fits that did not see the sample, or the omics would take all the credit.
    """
    from scipy.optimize import minimize

    assert problem.covariates is not None
    coding, targets = fit_coding(problem.covariates), problem.class_outcome.indicators
    terms = np.column_stack([np.ones(len(targets)), coding(problem.covariates)])
    has_omics = held_out is not None and len(held_out) > 0
    evidence = _evidence(held_out) if has_omics else np.zeros((1, *targets.shape))  # type: ignore[arg-type]
    shares = (problem.weights * problem.n_subjects / len(evidence))[:, None]
    penalties = np.r_[
        np.zeros(problem.n_classes), np.ones(targets.shape[1] * (terms.shape[1] - 1)), 1
    ]

    def loss(parameters: Floats) -> tuple[float, Floats]:
        weights = parameters[:-1].reshape(-1, problem.n_classes)
        logs = log_probabilities(terms @ weights + parameters[-1] * evidence)
        errors = shares * (np.exp(logs) - targets)
        gradient = np.r_[(terms.T @ errors.sum(axis=0)).ravel(), np.sum(errors * evidence)]
        shrinkage = penalties * parameters
        return shrinkage @ parameters / 2 - np.sum(shares * targets * logs), gradient + shrinkage

    bounds = [(None, None)] * (len(penalties) - 1) + [(0, None)]
    best = minimize(loss, np.zeros(len(penalties)), jac=True, method="L-BFGS-B", bounds=bounds).x
    # With too few subjects to hold any out, the two sources count as independent evidence.
    trust = 1.0 if held_out is not None and not has_omics else float(best[-1])
    return Clinical(coding, best[:-1].reshape(-1, problem.n_classes), trust)


def _evidence(probabilities: Floats) -> Floats:
    logs = np.log(probabilities + 1e-6)
    return logs - logs.mean(axis=-1, keepdims=True)
