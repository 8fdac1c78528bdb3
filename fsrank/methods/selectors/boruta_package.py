"""Boruta on a user's scikit-learn ensemble, run by the `boruta` package with R's tests."""

from typing import Any

import numpy as np
from boruta import BorutaPy
from sklearn.base import clone

from fsrank._runtime.arrays import Floats, Integers
from fsrank.errors import InputError
from fsrank.methods.selectors.boruta import BorutaSettings, Iteration, Verdict, roughly_fixed


class _Recorded(BorutaPy):
    """Its own results merge tentative features with others, so we note each step as it is taken."""

    iterations: list[Iteration]

    def _add_shadows_get_imps(self, X: Floats, y: Integers, decisions: Integers) -> Any:
        real, shadows = super()._add_shadows_get_imps(X, y, decisions)
        active, summary = (
            np.flatnonzero(decisions >= 0),
            (min(shadows), shadows.mean(), max(shadows)),
        )
        self.iterations.append(Iteration(active, real[active], summary))
        return real, shadows

    def _do_tests(self, decisions: Integers, hits: Integers, iteration: int) -> Integers:
        self.decisions, self.hits = super()._do_tests(decisions, hits, iteration), hits
        return self.decisions


def run_boruta_package(
    estimator: Any, X: Floats, y: Integers, settings: BorutaSettings, seed: int
) -> Verdict:
    parameters = estimator.get_params()
    if not {"n_estimators", "random_state"} <= set(parameters):
        raise InputError(
            "Boruta's estimator must be an ensemble with n_estimators, random_state and "
            f"feature_importances_, which {type(estimator).__name__} is not."
        )
    run = _Recorded(
        clone(estimator),
        n_estimators=parameters["n_estimators"],
        alpha=settings.alpha,
        two_step=False,
        max_iter=settings.iterations + 1,
        random_state=seed,
    )
    run.iterations = []
    run.fit(X, y)
    verdict = Verdict(run.decisions == 1, run.decisions == 0, run.hits, run.iterations)
    return roughly_fixed(verdict) if settings.rough_fix else verdict
