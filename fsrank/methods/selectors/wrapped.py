"""A user's scikit-learn selector, or any estimator that weighs features, as one of ours."""

from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.errors import InputError
from fsrank.methods.classifiers.wrapped import fit_clone
from fsrank.methods.selectors.ranking import Selector
from fsrank.methods.training import Training


def wrapped_selector(estimator: Any) -> Selector:
    def select(training: Training, _count: int) -> Floats:
        scores = _scores(fit_clone(estimator, training), training.X.shape[1])
        return np.nan_to_num(scores, nan=-np.inf)

    return select


def _scores(fitted: Any, n_features: int) -> Floats:
    if hasattr(fitted, "ranking_"):
        return -np.asarray(fitted.ranking_, float)
    for source in (fitted, getattr(fitted, "estimator_", None)):
        for name in ("scores_", "feature_importances_", "variances_"):
            if np.shape(getattr(source, name, ())) == (n_features,):
                return np.asarray(getattr(source, name), float)
        if np.shape(getattr(source, "coef_", ()))[-1:] == (n_features,):
            return np.linalg.norm(np.atleast_2d(source.coef_), axis=0)  # type: ignore[union-attr]
    if hasattr(fitted, "get_support"):
        return fitted.get_support().astype(float)
    raise InputError(
        f"{type(fitted).__name__} does not rank features: once fitted, it needs ranking_, scores_, "
        "feature_importances_, coef_ or get_support()."
    )
