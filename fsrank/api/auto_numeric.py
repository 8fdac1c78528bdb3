"""`fsrank.AutoRegressor` and `fsrank.AutoSurvival`."""

from typing import Any, Self

import polars as pl

from fsrank.api.estimators import OmicsEstimator
from fsrank.api.numeric_estimators import OmicsRegressor, OmicsSurvival
from fsrank.data.problem import Problem
from fsrank.models.ensemble import EnsembleSettings, fit_ensemble
from fsrank.models.fitted import Fitted, with_covariates
from fsrank.models.saved import SavedModel
from fsrank.models.signature import fit_signature


class _Auto(OmicsEstimator):
    def __init__(
        self,
        *,
        max_features: int | None = None,
        signature: bool = False,
        kind: str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.signature = signature
        self.kind = kind
        self.random_state = random_state
        self.n_jobs = n_jobs

    @classmethod
    def from_model(cls, model: SavedModel, **parameters: Any) -> Self:
        parameters["signature"] = parameters.get("signature") or model.ensemble is None
        return super().from_model(model, **parameters)

    @property
    def _is_signature(self) -> bool:  # type: ignore[override]
        return self.signature

    def _fit(self, problem: Problem, seed: int) -> Fitted:
        if self.signature:
            return Fitted(*fit_signature(problem, self.max_features, seed, self.n_jobs))
        settings = EnsembleSettings(None, seed, self.max_features)
        return with_covariates(problem, fit_ensemble(problem, settings, self.n_jobs))

    @property
    def members_(self) -> pl.DataFrame:
        return self._predictor.omics.description()

    @property
    def formula_(self) -> str:
        return self._predictor.omics.formula(*self.model_.signature_names)

    @property
    def coefficients_(self) -> pl.DataFrame:
        return self._predictor.omics.table(*self.model_.signature_names)


class AutoRegressor(OmicsRegressor, _Auto):
    """An average of a few strong and different models of a number, for wide omics data.

    Its `fit` takes `subjects`, `batches` and `covariates`, as that of `AutoClassifier` does.

    Parameters
    ----------
    max_features : int, optional
        The most features that the model may need, those for normalising included.
    signature : bool
        Whether to fit a small linear score with a formula, in place of the ensemble.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        Detected if not given.
    random_state, n_jobs
        The seed, and the number of threads.

    Attributes
    ----------
    features_ : list of str
        The names of the features that the model needs.
    members_ : polars.DataFrame
        Of an ensemble: the models that are averaged, with their weights.
    formula_, coefficients_
        Of a signature: a Python expression for the prediction, and a table of its features.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import continuous
    >>> data = continuous(120, 50, effect=3)
    >>> model = fsrank.AutoRegressor(random_state=0).fit(data.X[:80], data.y[:80])
    >>> model.score(data.X[80:], data.y[80:]) > 0.7
    True
    """


class AutoSurvival(OmicsSurvival, _Auto):
    """An average of Cox models and a forest, for wide omics data and a time with an event.

    `y` is a structured array of the event and then the time, as in scikit-survival. `predict` gives
    a risk, the log hazard ratio against the average training sample, so a higher one means an
    earlier event. `predict_survival` gives probabilities, and `score` Harrell's concordance.

    Parameters
    ----------
    max_features, signature, kind, random_state, n_jobs
        As for `AutoRegressor`.

    Attributes
    ----------
    features_, members_, formula_, coefficients_
        As for `AutoRegressor`. A formula gives the risk.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import survival
    >>> data = survival(160, 50, effect=2)
    >>> model = fsrank.AutoSurvival(random_state=0).fit(data.X[:110], data.y[:110])
    >>> model.score(data.X[110:], data.y[110:]) > 0.7
    True
    >>> model.predict_survival(data.X[110:], [12, 24]).shape
    (50, 2)
    """
