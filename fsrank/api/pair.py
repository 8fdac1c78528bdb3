"""`fsrank.Pair`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Mask
from fsrank.api.estimators import OmicsClassifier, OmicsEstimator
from fsrank.api.numeric_estimators import OmicsRegressor, OmicsSurvival
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.model_selection.custom import customise
from fsrank.model_selection.protocols import protocol_named
from fsrank.models.fitted import Fitted
from fsrank.models.pair import fit_pair


class _Pair(OmicsEstimator):
    def __init__(
        self,
        selector: Any = "moderated",
        classifier: Any = "logistic",
        n_features: int = 50,
        *,
        protocol: str = "standard",
        kind: str | None = None,
        random_state: Any = 0,
    ) -> None:
        self.selector = selector
        self.classifier = classifier
        self.n_features = n_features
        self.protocol = protocol
        self.kind = kind
        self.random_state = random_state

    def _fit(self, problem: Problem, seed: int) -> Fitted:
        size = self.n_features
        if not (isinstance(size, int | np.integer) and size >= 1):
            raise InputError(f"n_features must be a whole number from 1 up, not {size!r}.")
        protocol = replace(protocol_named(self.protocol), sizes=(int(size),))
        return fit_pair(problem, *customise(protocol, [self.selector], [self.classifier]), seed)

    @property
    def selected_(self) -> list[str]:
        return [self.features_[column] for column in self._predictor.omics.selected]

    def get_support(self) -> Mask:
        """A mask of the features that the selector kept."""
        return np.isin(np.arange(self.n_features_in_), self._predictor.omics.selected)

    def save(self, path: Path | str) -> None:
        raise InputError("A model file cannot hold a Pair. Save an AutoClassifier or a Signature.")


class Pair(OmicsClassifier, _Pair):
    """A selector and a classifier as one model, fitted just as `evaluate` fits them in a fold.

    Its probabilities are the classifier's own, and are not calibrated.

    Parameters
    ----------
    selector, classifier : str or scikit-learn estimator
        Such as "moderated" and "logistic". The selector "none" keeps every feature.
    n_features : int
        How many features the selector keeps.
    protocol : {"standard", "paper"}
        Whose preprocessing and settings apply.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        Detected if not given.
    random_state
        The seed.

    Attributes
    ----------
    selected_ : list of str
        The features that the selector kept, best first. Normalising still takes all the others.

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> data = planted(40, 100, n_planted=2, shift=4)
    >>> sorted(fsrank.Pair("moderated", "logistic", 2).fit(data).selected_)
    ['planted_0', 'planted_1']
    """


class RegressionPair(OmicsRegressor, _Pair):
    """A `Pair` for a number, as `recommend(...).estimator()` gives it."""


class SurvivalPair(OmicsSurvival, _Pair):
    """A `Pair` for survival, as `recommend(...).estimator()` gives it."""


PAIRS: dict[str, type[_Pair]] = {CLASSES: Pair, CONTINUOUS: RegressionPair, SURVIVAL: SurvivalPair}
