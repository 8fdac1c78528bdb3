"""`fsrank.Boruta`."""

from dataclasses import replace
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.feature_selection import SelectorMixin
from sklearn.utils.validation import check_is_fitted

from fsrank._runtime.arrays import Floats, Mask
from fsrank.api.estimators import fitting_problem, is_annotated, seed_from
from fsrank.api.numeric_estimators import numeric_problem
from fsrank.data.kinds import Kind
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.errors import InputError, look_up
from fsrank.io.arrays import as_dataset
from fsrank.io.tables.measured import is_continuous
from fsrank.methods.classifiers.wrapped import target_of
from fsrank.methods.selectors.boruta import IMPORTANCES, BorutaSettings, run_boruta
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.splitters import seed_for


class Boruta(SelectorMixin, BaseEstimator):
    """Select every feature that matters more than chance, as R's Boruta does and at its defaults.

    Parameters
    ----------
    estimator : a scikit-learn tree ensemble, or None for fsrank's own forest
    n_estimators : trees in each of fsrank's forests
    max_runs : as in R, the search stops after one iteration fewer than this
    alpha : the level of the binomial tests, before Bonferroni's correction
    importance : "permutation" (out-of-bag Z-scores) or "gini"
    rough_fix : whether to settle the tentative features by their median importance

    Attributes
    ----------
    decisions_ : "confirmed", "tentative" or "rejected", for each column
    support_, tentative_ : masks of the confirmed and of the tentative columns
    ranking_ : 1 for the most important confirmed feature, 2 for the next, and so on through the
        tentative and the rejected ones
    importances_ : each feature's mean importance
    importance_history_ : iterations by features; NaN once a feature is rejected
    shadow_history_ : iterations by the shadows' least, mean and greatest importance

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(60, 30, n_planted=2, shift=4)
    >>> boruta = fsrank.Boruta(random_state=0).fit(data.X, data.y)
    >>> bool(boruta.support_[data.features.index("planted_0")])
    True
    """

    def __init__(
        self,
        estimator: Any = None,
        *,
        n_estimators: int = 500,
        max_runs: int = 100,
        alpha: float = 0.01,
        importance: str = "permutation",
        rough_fix: bool = False,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.max_runs = max_runs
        self.alpha = alpha
        self.importance = importance
        self.rough_fix = rough_fix
        self.random_state = random_state
        self.n_jobs = n_jobs

    def fit(
        self,
        X: Any,
        y: Any = None,
        subjects: Any = None,
        batches: Any = None,
        covariates: Any = None,
    ) -> Self:
        """Samples of one of the `subjects` enter or leave a tree's bootstrap sample together.

        Features are judged given the `batches` and `covariates`. `y` may also be survival, or
        numbers that are too many to be classes.
        """
        settings = self._settings()
        design = {"subjects": subjects, "batches": batches, "covariates": covariates}
        if (outcome := _outcome_of(X, y)) == CLASSES:
            problem, _ = fitting_problem(self, X, y, Kind.LOG, **design)
        else:
            problem = numeric_problem(self, X, y, outcome, Kind.LOG, **design)
        problem = replace(problem, normalise=False)
        seed = seed_for(problem, "boruta", seed_from(self.random_state))
        training = prepare_all(problem, seed).training
        if self.estimator is None:
            verdict = run_boruta(training.cases, settings, training.rng("boruta"))
        else:
            from fsrank.methods.selectors.boruta_package import run_boruta_package

            verdict = run_boruta_package(
                self.estimator, training.X, target_of(training), settings, seed[0]
            )
        self._verdict = verdict
        self.decisions_, self.importances_ = verdict.decisions(), verdict.importances()
        self.support_, self.tentative_ = verdict.confirmed, verdict.tentative
        self.ranking_ = np.argsort(np.argsort(-verdict.scores(), kind="stable")) + 1
        self.shadow_history_, self.n_iter_ = verdict.shadow_history(), len(verdict.iterations)
        return self

    @property
    def importance_history_(self) -> Floats:
        check_is_fitted(self)
        return self._verdict.history(np.arange(len(self.support_)))

    def _get_support_mask(self) -> Mask:
        check_is_fitted(self)
        return self.support_

    def _settings(self) -> BorutaSettings:
        if self.max_runs < 2 or self.n_estimators < 1 or not 0 < self.alpha < 1:
            raise InputError("Boruta needs max_runs > 1, n_estimators > 0 and 0 < alpha < 1.")
        look_up(IMPORTANCES, self.importance, "importance")
        return BorutaSettings(
            iterations=self.max_runs - 1,
            alpha=self.alpha,
            trees=self.n_estimators,
            importance=self.importance.strip().lower(),
            rough_fix=self.rough_fix,
            threads=self.n_jobs,
        )

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.target_tags.required = True
        return tags


def _outcome_of(X: Any, y: Any) -> str:
    if is_annotated(X, y):
        return as_dataset(X, y, all_features=True).roles.outcome
    values = np.asarray(y)
    if values.dtype.names or len(getattr(y, "columns", ())) == 2:
        return SURVIVAL
    if values.dtype.kind not in "iuf":
        return CLASSES
    is_measured = np.any(values % 1) or is_continuous(values.ravel().astype(str).astype(object))
    return CONTINUOUS if is_measured else CLASSES
