"""`fsrank.AutoClassifier`."""

from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from fsrank._runtime.arrays import Floats, Mask
from fsrank.api.analysis import ensemble_settings
from fsrank.api.estimators import fitting_problem, new_samples, seed_from
from fsrank.data.dataset import Dataset
from fsrank.io.arrays import from_arrays
from fsrank.models.ensemble import fit_ensemble
from fsrank.models.model_file import saved_model
from fsrank.models.prediction import matched


class AutoClassifier(ClassifierMixin, BaseEstimator):
    """A class-balanced average of a few strong and different models, for wide omics data.

    Parameters
    ----------
    max_features : the most features that the model may need, those for normalising included
    kind : "counts", "compositions", "intensities" or "log"; None to detect it
    study : a study that the starting recommendation may not learn from
    home : a repository whose datasets inform that recommendation too

    Attributes
    ----------
    features_ : the names of the features that the model needs
    members_ : a table of the models that are averaged, with their weights
    """

    def __init__(
        self,
        *,
        max_features: int | None = None,
        kind: str | None = None,
        study: str | None = None,
        home: Path | str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.kind = kind
        self.study = study
        self.home = home
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(self, X: Any, y: Any = None, subjects: Any = None) -> Self:
        """Samples of one of the `subjects` stay on one side of every inner split."""
        settings = ensemble_settings(seed_from(self.random_state), self.max_features, self.home)
        problem, self.classes_ = fitting_problem(self, X, y, subjects, self.kind)
        problem = replace(problem, study=self.study or problem.study)
        fitted = fit_ensemble(problem, settings, self.n_jobs)
        self._columns, self.model_ = fitted.columns, saved_model(problem, fitted)
        self.features_ = list(self.model_.features)
        return self

    def predict_proba(self, X: Any) -> Floats:
        """As if all classes were equally common. A frame needs only the columns in `features_`."""
        check_is_fitted(self)
        has_panel = len(self._columns) < self.n_features_in_
        if isinstance(X, Dataset):
            values = matched(self.model_, X).X
        elif has_panel and hasattr(X, "columns") and hasattr(self, "feature_names_in_"):
            values = matched(self.model_, from_arrays(X, None)).X
        else:
            values = new_samples(self, X).take(self._columns, axis=1)
        return self.model_.ensemble.probabilities(values)

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def get_support(self) -> Mask:
        """A mask of the features that the model needs."""
        check_is_fitted(self)
        return np.isin(np.arange(self.n_features_in_), self._columns)

    @property
    def members_(self) -> pl.DataFrame:
        check_is_fitted(self)
        return self.model_.ensemble.description()

    def save(self, path: Path | str) -> None:
        """Write a model file for `fsrank predict` and `fsrank.predict`."""
        check_is_fitted(self)
        Path(path).write_bytes(self.model_.to_bytes())

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
