"""What a signature does with a number or with survival: the counterpart of `ClassTask`."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank.data.numeric_outcomes import Numeric
from fsrank.methods.regressors.losses import Loss, loss_of, null_residuals
from fsrank.methods.regressors.ridge import ridge_path
from fsrank.models.linear_blending import calibrate

_MARGIN = 0.5
# As in `ridge`. Markers were chosen for looking good, and a hazard is the noisier evidence.
_SPREADS = {False: 3.0, True: 0.5}


class Slope(NamedTuple):
    origin: float
    sharpness: float
    resolution: float
    loss: float = np.nan

    def predict(self, scores: Floats) -> Floats:
        return self.origin + (scores - self.origin) * self.sharpness

    def coefficients(self, weights: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        return weights * self.sharpness, self.predict(intercepts)


@dataclass(frozen=True)
class NumericTask:
    outcome: Numeric
    batches: Integers
    guessing_loss = math.log(2)
    """The share that is left unexplained is put on the scale of two classes' log loss."""

    @cached_property
    def _loss(self) -> Loss:
        return loss_of(self.outcome, self.batches)

    @property
    def weights(self) -> Floats:
        return np.full(len(self.batches), 1 / len(self.batches))

    def training(self, rows: Integers) -> NumericTask:
        return NumericTask(self.outcome.subset(rows), self.batches[rows])

    def targets(self) -> Floats:
        residuals = null_residuals(self._loss)
        return ratio(residuals, float(residuals.std()))[:, None]

    def limits(self, values: Floats) -> tuple[Floats, Floats]:
        """A little beyond nearly all training samples, where the line is no longer known."""
        low, high = np.quantile(values, [0.02, 0.98], axis=0)
        margins = _MARGIN * values.std(axis=0)
        return low - margins, high + margins

    def coefficients(
        self, values: Floats, sizes: Integers, _through_zero: bool
    ) -> list[tuple[Floats, Floats]]:
        return [self._ridge(values[:, :size]) for size in sizes]

    def _ridge(self, values: Floats) -> tuple[Floats, Floats]:
        loss, size = self._loss, np.array([values.shape[1]])
        centre = values[0] + (values - values[0]).mean(axis=0)
        units = np.sqrt(np.mean((values - centre) ** 2, axis=0))
        path = ridge_path(ratio(values - centre, units), loss, size, size / _SPREADS[loss.is_cox])
        weights = ratio(path[0] * loss.unit, units)
        return weights[:, None], np.array([loss.origin - centre @ weights])

    def calibration(self, scores: Floats, recentre: bool) -> Slope:
        """From held-out scores, repeats by samples by one."""
        loss = self._loss
        (slope,), (gain,) = calibrate(loss, (scores - loss.origin) / loss.unit)
        # For survival, this is O'Quigley's explained randomness.
        size = max(loss.targets.sum(), 1) if loss.is_cox else len(loss.targets)
        unexplained = math.exp(-2 * gain / size) if loss.is_cox else 1 - 2 * gain / size
        return Slope(loss.origin, slope, loss.unit / 10, self.guessing_loss * unexplained)

    def untested_calibration(self, _n_markers: int) -> Slope:
        return Slope(self._loss.origin, 0.5, self._loss.unit / 10)
