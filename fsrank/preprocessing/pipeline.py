"""Transform, impute and scale, with everything learned from the training samples."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import Kind
from fsrank.preprocessing.imputing import fill_values
from fsrank.preprocessing.scaling import Scaling, fit_min_max
from fsrank.preprocessing.transforming import Transform, fit_transform


@dataclass(frozen=True)
class Preprocessor:
    """What it does to one sample does not depend on the samples that come with it."""

    transform: Transform
    fill: Floats
    """Empty if no value may be missing."""
    scaling: Scaling

    def __call__(self, X: Floats) -> Floats:
        return self.scaling(_filled(self.transform(X), self.fill))


def fit_preprocessor(
    X: Floats, y: Integers, kind: Kind, may_have_gaps: bool
) -> tuple[Preprocessor, Floats]:
    """The preprocessor, and the training samples as it leaves them."""
    transform = fit_transform(X, y, kind)
    values = transform(X)
    fill = fill_values(values) if may_have_gaps else np.empty(0)
    values = _filled(values, fill)
    scaling = fit_min_max(values)
    return Preprocessor(transform, fill, scaling), scaling(values)


def _filled(X: Floats, fill: Floats) -> Floats:
    return np.where(np.isnan(X), fill, X) if len(fill) else X
