"""The values that the figures show: prepared as for the models, but not adjusted or imputed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank._runtime.threads import serial_blas
from fsrank.data.kinds import LARGEST_VALUE, Kind
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import Fold, prepare_all

_PCA_FEATURES = 2000
_OUTLYING = 5
"""In robust standard deviations."""
_MOST_OUTLIERS = 6


@dataclass(frozen=True)
class Values:
    problem: Problem

    @cached_property
    def fold(self) -> Fold:
        return prepare_all(self.problem, (0,), adjust=False)

    @property
    def scale(self) -> str:
        return "the data's own scale" if self.problem.kind is Kind.LOG else "the log2 scale"

    def of(self, columns: Integers) -> Floats:
        """Samples by these features. One that preprocessing leaves out is all NaN."""
        places = np.full(len(self.problem.features), -1)
        places[self.fold.preprocessor.kept] = np.arange(self._logged.shape[1])
        values = self._logged.take(places[columns], axis=1)
        values[:, places[columns] < 0] = np.nan
        return values

    @cached_property
    def _logged(self) -> Floats:
        logged = self.fold.preprocessor.logged(self.problem.marked())
        return np.clip(logged, -LARGEST_VALUE, LARGEST_VALUE)

    @cached_property
    def components(self) -> tuple[Floats, Floats]:
        """The first two coordinates of each sample, and their shares of the variance."""
        training = self.fold.training
        X = training.X * np.nan_to_num(training.units, posinf=0)
        X = X[:, np.argsort(-X.var(axis=0))[:_PCA_FEATURES]]
        X -= X.mean(axis=0)
        with serial_blas():
            coordinates, lengths = training.with_values(X / (np.abs(X).max() or 1)).axes()
        shares = np.pad(lengths / lengths.sum(), (0, 2)) if lengths.size else np.zeros(2)
        return np.pad(coordinates, ((0, 0), (0, 2)))[:, :2], shares[:2]

    @cached_property
    def outliers(self) -> Integers:
        """The samples that lie far from the others of their stratum and batch, furthest first."""
        offsets, problem = self.components[0].copy(), self.problem
        cells = problem.strata * len(offsets) + problem.batch_codes
        for each in np.unique(cells):
            offsets[cells == each] -= np.median(offsets[cells == each], axis=0)
        deviations = 1.48 * np.median(np.abs(offsets), axis=0)
        distances = np.linalg.norm(ratio(offsets, deviations), axis=1)
        furthest = np.argsort(-distances)[:_MOST_OUTLIERS]
        return furthest[distances[furthest] > _OUTLYING]
