"""`fsrank.AutoClassifier`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import polars as pl

from fsrank.api.analysis import ensemble_settings
from fsrank.api.estimators import OmicsClassifier
from fsrank.data.problem import Problem
from fsrank.models.ensemble import fit_ensemble
from fsrank.models.fitted import Fitted, with_covariates


class AutoClassifier(OmicsClassifier):
    """A class-balanced average of a few strong and different models, for wide omics data.

    Fitted with `batches`, it is built for a new batch, and needs no sample's batch to predict.
    Fitted with `covariates`, it uses them beside the features, and `predict` needs them too.

    Parameters
    ----------
    max_features : int, optional
        The most features that the model may need, those for normalising included.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        Detected if not given.
    positive : optional
        The class that the saved cutoff detects; else the smallest that is no control.
    study : str, optional
        A study that the starting recommendation may not learn from.
    home : path, optional
        A repository whose datasets inform that recommendation too.
    random_state, n_jobs
        The seed, and the number of threads.

    Attributes
    ----------
    features_ : list of str
        The names of the features that the model needs.
    members_ : polars.DataFrame
        The models that are averaged, with their weights.
    positive_, cutoff_
        The positive class, and the probability of it that gives 90% specificity.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(60, 100, shift=3)
    >>> model = fsrank.AutoClassifier(random_state=0).fit(data.X[:40], data.y[:40])
    >>> model.score(data.X[40:], data.y[40:])
    1.0
    """

    def __init__(
        self,
        *,
        max_features: int | None = None,
        kind: str | None = None,
        positive: Any = None,
        study: str | None = None,
        home: Path | str | None = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.kind = kind
        self.positive = positive
        self.study = study
        self.home = home
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, problem: Problem, seed: int) -> Fitted:
        settings = ensemble_settings(seed, self.max_features, self.home)
        problem = replace(problem, study=self.study or problem.study)
        return with_covariates(problem, fit_ensemble(problem, settings, self.n_jobs))

    @property
    def members_(self) -> pl.DataFrame:
        return self._predictor.omics.description()
