"""What the estimators of a number and of survival share."""

from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from sklearn.base import RegressorMixin
from sklearn.utils.validation import validate_data

from fsrank._runtime.arrays import Floats
from fsrank.api.estimators import CHECKS, OmicsEstimator, is_annotated, with_fitted_names
from fsrank.data.numeric_outcomes import Survival
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset, check_indexes
from fsrank.model_selection.concordance import harrell
from fsrank.model_selection.numeric_assessment import numeric_target

_SURVIVAL_Y = (
    "y must be a structured array of the event and then the time, as "
    "numpy.rec.fromarrays([event, time]) gives, or a frame of those two columns."
)


class _OfNumbers(OmicsEstimator):
    _outcome: ClassVar[str]

    def _problem(self, X: Any, y: Any, design: dict[str, Any]) -> tuple[Problem, Any, NDArray[Any]]:
        problem = numeric_problem(self, X, y, self._outcome, self.kind, **design)
        return problem, numeric_target(problem), np.empty(0)

    def predict(self, X: Any, covariates: Any = None) -> Floats:
        """A frame needs only the columns in `features_`.

        Samples on another scale are refused, as `fsrank predict` refuses them. One such sample
        among good ones gets NaN, and a warning.
        """
        return self._predicted(X, covariates)[:, 0]


class OmicsRegressor(RegressorMixin, _OfNumbers):
    _outcome = CONTINUOUS


class OmicsSurvival(_OfNumbers):
    _outcome = SURVIVAL

    def predict_survival(self, X: Any, times: Any, covariates: Any = None) -> Floats:
        """Samples by `times`: the chance of no event until then. NaN past the end of follow-up."""
        risks, scale = self.predict(X, covariates), self._predictor.scale
        return scale.baseline.survival(risks, np.atleast_1d(times).astype(float))  # type: ignore[union-attr]

    def score(self, X: Any, y: Any = None, covariates: Any = None) -> float:
        """Harrell's concordance."""
        risks, data = self.predict(X, covariates), self.new_samples(X, y)
        if data.roles.outcome != SURVIVAL:
            raise InputError(_SURVIVAL_Y)
        rows = ~np.isnan(risks + data.y["time"])
        outcome = Survival(data.y["time"][rows], data.y["event"][rows])
        return harrell(outcome.time, outcome.event, risks[rows], np.zeros(rows.sum(), int)).estimate

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = True
        return tags


def numeric_problem(
    estimator: Any, X: Any, y: Any, outcome: str, kind: str | None, **design: Any
) -> Problem:
    """As `fitting_problem`. No study is too small, and no sample may lack its outcome."""
    stated = {"kind": kind, "all_features": True, **design}
    stated |= {"outcome": CONTINUOUS} if outcome == CONTINUOUS else {}
    if is_annotated(X, y, **design):
        data = as_dataset(X, y, **stated)
        validate_data(estimator, data.X, ensure_min_samples=2, **CHECKS)
    else:
        check_indexes({"X": X, "y": y, **design})
        if outcome == CONTINUOUS:
            X, y = validate_data(estimator, X, y, ensure_min_samples=2, y_numeric=True, **CHECKS)
        else:
            X = validate_data(estimator, X, ensure_min_samples=2, **CHECKS)
        data = with_fitted_names(estimator, as_dataset(X, y, **stated))
    if data.roles.outcome != outcome:
        raise InputError(_SURVIVAL_Y if outcome == SURVIVAL else "y must be a number a sample.")
    problem = prepare(data, [])
    if problem.left_out:
        raise InputError("Some samples have no outcome. Leave them out before fitting.")
    return problem
