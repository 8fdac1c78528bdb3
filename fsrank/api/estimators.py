"""What fsrank's scikit-learn estimators share: from their inputs to a `Problem`, and predicting."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.api.inputs import warn_of
from fsrank.data.dataset import Dataset, names_frame
from fsrank.data.options import CLASSES
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset, check_indexes
from fsrank.model_selection.assessment import Target
from fsrank.models.fitted import Fitted
from fsrank.models.guards import checked_prediction
from fsrank.models.model_file import model_bytes
from fsrank.models.saved import Predictor, SavedModel, saved_model

CHECKS = {"dtype": np.float64, "order": "C", "ensure_all_finite": "allow-nan"}


class OmicsEstimator(BaseEstimator):
    """A subclass says how its model is fitted, and this does the rest."""

    kind: str | None
    random_state: Any
    _is_signature = False

    def _problem(self, X: Any, y: Any, design: dict[str, Any]) -> tuple[Problem, Any, NDArray[Any]]:
        """The problem, its target, and any classes as the caller gave them."""
        raise NotImplementedError

    def _fit(self, problem: Problem, seed: int) -> Fitted:
        raise NotImplementedError

    def fit(
        self,
        X: Any,
        y: Any = None,
        subjects: Any = None,
        batches: Any = None,
        covariates: Any = None,
    ) -> Self:
        """Fit the model. No inner split separates one of the `subjects`.

        Features are chosen, and samples compared, given the `batches` and `covariates`.
        """
        design = {"subjects": subjects, "batches": batches, "covariates": covariates}
        problem, target, classes = self._problem(X, y, design)
        warning = f"In the training data, {problem.coincidence}." if problem.coincidence else ""
        warn_of(filter(None, [warning]))
        fitted = self._fit(problem, seed_from(self.random_state))
        ensemble, signature = (None, fitted) if self._is_signature else (fitted, None)
        model = saved_model(problem, target, ensemble, signature, warning)
        self._has_names = is_annotated(X, y, **design) or hasattr(self, "feature_names_in_")
        return self._holding(model, classes, fitted.columns)

    @classmethod
    def from_model(cls, model: SavedModel, **parameters: Any) -> Self:
        """As if it had been fitted on just the features that the model needs."""
        estimator = cls(**parameters)
        estimator.n_features_in_ = len(model.predictor(estimator._is_signature).features)
        estimator._has_names = True
        columns = np.arange(estimator.n_features_in_)
        return estimator._holding(model, np.array(model.classes, object), columns)

    def _holding(self, model: SavedModel, classes: NDArray[Any], columns: Integers) -> Self:
        self.model_, self._columns = model, columns
        self.features_ = list(self._predictor.features)
        return self

    @property
    def _predictor(self) -> Predictor:
        check_is_fitted(self)
        return self.model_.predictor(self._is_signature)

    def _predicted(self, X: Any, covariates: Any) -> Floats:
        predictor, data = self._predictor, self.new_samples(X, covariates=covariates)
        checked = checked_prediction(self.model_, predictor, data)
        warn_of(checked.notes, stacklevel=4)
        return checked.predicted

    def new_samples(self, X: Any, y: Any = None, **design: Any) -> Dataset:
        """Their features are found by name or, in a plain array, by position."""
        check_is_fitted(self)
        if is_annotated(X) or (self._has_names and hasattr(X, "columns")):
            return as_dataset(X, y, known_features=self.features_, **design)
        values = validate_data(self, X, reset=False, **CHECKS).take(self._columns, axis=1)
        data = as_dataset(values, y, all_features=True, **design)
        return replace(data, var=names_frame("feature", self.features_))

    def get_support(self) -> Mask:
        """A mask of the features that the model needs."""
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self._columns)

    def save(self, path: Path | str) -> None:
        """Write a model file for `fsrank predict`, `fsrank.predict` and `fsrank.load`."""
        check_is_fitted(self)
        Path(path).write_bytes(model_bytes(self.model_))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags


class OmicsClassifier(ClassifierMixin, OmicsEstimator):
    positive: Any = None

    def _problem(self, X: Any, y: Any, design: dict[str, Any]) -> tuple[Problem, Any, NDArray[Any]]:
        problem, classes = fitting_problem(self, X, y, kind=self.kind, **design)
        named = None if self.positive is None else str(self.positive)
        target = Target(tuple(problem.classes), problem.class_outcome.positive(named))
        return problem, target, classes

    def _holding(self, model: SavedModel, classes: NDArray[Any], columns: Integers) -> Self:
        super()._holding(model, classes, columns)
        self.classes_, self.positive_ = classes, classes[model.positive]
        self.cutoff_ = self._predictor.cutoff
        return self

    def predict_proba(self, X: Any, covariates: Any = None) -> Floats:
        """As if all classes were equally common. A frame needs only the columns in `features_`.

        Samples on another scale are refused, as `fsrank predict` refuses them. One such sample
        among good ones gets equal probabilities, and a warning.
        """
        return self._predicted(X, covariates)

    def predict(self, X: Any, covariates: Any = None) -> NDArray[Any]:
        """The most probable class."""
        best = self.predict_proba(X, covariates).argmax(axis=1)
        return self.classes_[best]


def fitting_problem(
    estimator: Any, X: Any, y: Any, kind: str | None, **design: Any
) -> tuple[Problem, NDArray[Any]]:
    """The problem, and the classes as the caller gave them. No class is too small to stay."""
    data = None
    if is_annotated(X, y, **design):
        data = as_dataset(X, y, kind=kind, all_features=True, **design)
        is_own = y is None or isinstance(y, str)
        if is_own and data.roles.outcome != CLASSES:
            raise InputError(
                f"{type(estimator).__name__} needs classes, and this is a {data.roles.outcome} "
                "outcome. Use AutoRegressor or AutoSurvival."
            )
        X, y = data.X, data.y if is_own else y
    else:
        check_indexes({"X": X, "y": y, **design})
    X, y = validate_data(estimator, X, y, ensure_min_samples=2, **CHECKS)
    if y.dtype == object and any(label is None for label in y):
        raise InputError("Some samples have no label. Leave them out before fitting.")
    check_classification_targets(y)
    classes, codes = np.unique(y, return_inverse=True)
    if len(classes) < 2:
        raise InputError("y holds only one class; fitting needs two or more.")
    if data is None:
        data = with_fitted_names(estimator, as_dataset(X, kind=kind, all_features=True, **design))
    data = replace(data, roles=replace(data.roles, outcome=CLASSES))
    texts = np.array([str(name) for name in classes], dtype=object)
    return prepare(data.with_role("label", texts[codes]), texts.tolist()), classes


def with_fitted_names(estimator: Any, data: Dataset) -> Dataset:
    names = getattr(estimator, "feature_names_in_", data.features)
    return replace(data, var=names_frame("feature", list(names)))


def is_annotated(X: Any, y: Any = None, covariates: Any = None, **roles: Any) -> bool:
    """Whether `X` holds more than values, or an argument names one of its columns."""
    first = covariates[0] if isinstance(covariates, list | tuple) and covariates else covariates
    y = y[0] if isinstance(y, tuple) and len(y) == 2 else y
    names = [each for each in (y, first, *roles.values()) if isinstance(each, str)]
    return isinstance(X, Dataset) or hasattr(X, "obs_names") or bool(names)


def seed_from(random_state: Any) -> int:
    if isinstance(random_state, int | np.integer):
        return int(random_state)
    return int(check_random_state(random_state).randint(2**31 - 1))
