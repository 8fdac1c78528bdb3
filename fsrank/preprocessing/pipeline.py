"""The list of steps, each fitted on what those before it make of the training samples."""

from dataclasses import dataclass
from functools import cached_property, reduce
from itertools import takewhile

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.preprocessing.imputing import Fill, fit_fill
from fsrank.preprocessing.scaling import Scaling, fit_min_max
from fsrank.preprocessing.step import Context, Fit, Step
from fsrank.preprocessing.transforming import fit_transform

STEPS: list[Fit] = [fit_transform, fit_fill, fit_min_max]


@stored("Preprocessor", n_features="n_features", steps="steps")
@dataclass(frozen=True)
class Preprocessor:
    """Its last step scales the training values from 0 to 1."""

    n_features: int
    steps: tuple[Step, ...]

    def __call__(self, X: Floats) -> Floats:
        return reduce(lambda values, step: step(values), self.steps, X)

    def logged(self, X: Floats) -> Floats:
        """The kept features on a log scale, with their gaps still open."""
        early = takewhile(lambda step: not isinstance(step, Fill | Scaling), self.steps)
        return reduce(lambda values, step: step(values), early, X)

    @cached_property
    def kept(self) -> Integers:
        """The columns that come out."""
        everything: Integers = np.arange(self.n_features)
        return reduce(lambda columns, step: step.columns(columns), self.steps, everything)

    @property
    def scaling(self) -> Scaling:
        assert isinstance(self.steps[-1], Scaling)
        return self.steps[-1]

    def is_sound(self) -> bool:
        columns: Integers = np.arange(self.n_features)
        for step in self.steps:
            if not step.fits(len(columns)):
                return False
            columns = step.columns(columns)
        return True


def fit_preprocessor(X: Floats, context: Context) -> tuple[Preprocessor, Floats]:
    """The preprocessor, and the training samples as it leaves them."""
    n_features, steps = X.shape[1], []
    for fit in STEPS:
        if step := fit(X, context):
            steps.append(step)
            X = step(X)
    return Preprocessor(n_features, tuple(steps)), X
