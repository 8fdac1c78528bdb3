"""`fsrank.Signature`."""

from typing import Any

import polars as pl

from fsrank.api.estimators import OmicsClassifier
from fsrank.data.problem import Problem
from fsrank.models.fitted import Fitted
from fsrank.models.signature import fit_signature


class Signature(OmicsClassifier):
    """A small linear score, with a formula that a spreadsheet could compute from raw values.

    It is as small as it can be without losing much. Its markers are chosen given any `batches` and
    `covariates`, and it needs neither to predict.

    Parameters
    ----------
    max_features : int, optional
        The most features that it may need, normalisers included.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        Detected if not given.
    positive : optional
        The class whose log-odds the formula gives; else the smallest that is no control.
    random_state, n_jobs
        The seed, and the number of threads.

    Attributes
    ----------
    features_ : list of str
        The markers, best first, and then the normalisers.
    formula_ : str or dict
        A Python expression in `x`, `log2`, `min` and `max`. With more than two classes there is
        one for each class, and the softmax of their values gives the probabilities.
    coefficients_ : polars.DataFrame
        Each feature's role and coefficient, and the value that fills a gap in it.
    positive_, cutoff_
        The positive class, and the probability of it that gives 90% specificity.

    Examples
    --------
    >>> import fsrank
    >>> from math import log2
    >>> from fsrank.synthetic import planted
    >>> data = planted(60, 100, shift=3)
    >>> model = fsrank.Signature(max_features=3, random_state=0).fit(data)
    >>> all(name.startswith("planted") for name in model.features_)
    True
    >>> x = dict(zip(data.features, data.X[0]))
    >>> bool(eval(model.formula_) > 0) == (data.y[0] == model.positive_)
    True
    """

    _is_signature = True

    def __init__(
        self,
        max_features: int | None = None,
        *,
        kind: str | None = None,
        positive: Any = None,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.max_features = max_features
        self.kind = kind
        self.positive = positive
        self.random_state = random_state
        self.n_jobs = n_jobs

    def _fit(self, problem: Problem, seed: int) -> Fitted:
        return Fitted(*fit_signature(problem, self.max_features, seed, self.n_jobs))

    @property
    def formula_(self) -> str | dict[str, str]:
        return self._predictor.omics.formula(*self.model_.signature_names)

    @property
    def coefficients_(self) -> pl.DataFrame:
        return self._predictor.omics.table(*self.model_.signature_names)
