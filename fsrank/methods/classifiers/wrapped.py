"""A user's scikit-learn classifier or regressor, as one of ours."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.numeric_outcomes import Survival
from fsrank.methods.classifiers.model import Classifier
from fsrank.methods.training import Training


@dataclass(frozen=True)
class _Estimators:
    estimators: list[Any]
    sizes: Integers
    is_numeric: bool

    def scores(self, X: Floats) -> Floats:
        fitted = zip(self.estimators, self.sizes, strict=True)
        if self.is_numeric:
            return np.array([each.predict(X[:, :size]) for each, size in fitted])[..., None]
        return np.array([_scores(estimator, X[:, :size]) for estimator, size in fitted])


def wrapped_classifier(estimator: Any) -> Classifier:
    def fit(training: Training, sizes: Integers) -> _Estimators:
        estimators = [fit_clone(estimator, training, size) for size in sizes]
        return _Estimators(estimators, sizes, training.outcome is not None)

    return fit


def fit_clone(estimator: Any, training: Training, size: int | None = None) -> Any:
    """Fit a copy on the first `size` features. Any seed that was left open comes from the fold."""
    from sklearn.base import clone

    copy, seed = clone(estimator), int(training.rng("estimator").integers(2**31))
    for name, value in copy.get_params().items():
        if name.rpartition("__")[2] == "random_state" and value is None:
            copy.set_params(**{name: seed})
    return copy.fit(training.X[:, :size].astype(np.float64), target_of(training))


def target_of(training: Training) -> Any:
    """`y` as scikit-learn takes it, or for survival as scikit-survival does."""
    if isinstance(outcome := training.outcome, Survival):
        rows = list(zip(outcome.event, outcome.time, strict=True))
        return np.array(rows, [("event", bool), ("time", float)])
    return training.y if outcome is None else outcome.values


def _scores(estimator: Any, X: Floats) -> Floats:
    X = X.astype(np.float64)
    if hasattr(estimator, "predict_proba"):
        return np.log(np.maximum(estimator.predict_proba(X), 1e-300))
    if hasattr(estimator, "decision_function"):
        margins = estimator.decision_function(X)
        return np.outer(margins, [-0.5, 0.5]) if margins.ndim == 1 else margins
    return np.eye(len(estimator.classes_))[estimator.predict(X)]
