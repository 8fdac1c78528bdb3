"""What a signature does with classes: its targets, limits, coefficients and calibration."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank.methods.classifiers.model import log_probabilities

_MARGIN = 0.5
# Correlations between markers count half at this many samples.
_SHRINKAGE = 70
# No marker's variance within classes is taken for less than this share of its whole variance.
_LEAST_VARIANCE = 0.02
_SHARPNESSES = np.geomspace(0.01, 10, 46)


class Calibration(NamedTuple):
    offsets: Floats
    sharpness: float
    loss: float = np.nan
    """The held-out log loss, with each class counting equally."""

    @property
    def resolution(self) -> float:
        """A size beside which an intercept may be rounded."""
        return min(self.sharpness, 0.1)

    def predict(self, scores: Floats) -> Floats:
        return np.exp(log_probabilities((scores - self.offsets) * self.sharpness))

    def coefficients(self, weights: Floats, intercepts: Floats) -> tuple[Floats, Floats]:
        """Calibrated. Of two classes, the second gets the log-odds and the first zeros."""
        weights, intercepts = weights * self.sharpness, (intercepts - self.offsets) * self.sharpness
        if len(intercepts) == 2:
            return weights - weights[:, :1], intercepts - intercepts[0]
        return weights, intercepts


@dataclass(frozen=True)
class ClassTask:
    """`weights` sum to 1, and give the same share to each class that has samples."""

    y: Integers
    weights: Floats
    n_classes: int

    @property
    def guessing_loss(self) -> float:
        return float(np.log(self.n_classes))

    def training(self, rows: Integers) -> ClassTask:
        """For adjusted values, in which every class already has the same mix of batches."""
        y = self.y[rows]
        weights = 1 / np.bincount(y)[y]
        return ClassTask(y, weights / weights.sum(), self.n_classes)

    def targets(self) -> Floats:
        """A column a class. A standardised feature's squared covariances with them sum to R²."""
        members = self._members()
        return (members - self.weights @ members) * np.sqrt(members.shape[1])

    def limits(self, values: Floats) -> tuple[Floats, Floats]:
        """Half a deviation beyond the outer classes' means, further out being no more evidence."""
        means, residuals = self._means_and_residuals(values)
        margins = _MARGIN * np.sqrt(self.weights @ residuals**2)
        return means.min(axis=0) - margins, means.max(axis=0) + margins

    def coefficients(
        self, values: Floats, sizes: Integers, through_zero: bool
    ) -> list[tuple[Floats, Floats]]:
        """Shrunken linear discriminant analysis on the first markers, for each of these sizes.

        Each fit has weights, markers by classes, and intercepts. `through_zero` gives no
        intercepts, so that stretching the values changes no call.
        """
        centre = values[0] + self.weights @ (values - values[0])
        units = np.sqrt(self.weights @ (values - centre) ** 2)
        means, residuals = self._means_and_residuals(ratio(values - centre, units))
        covariance = (residuals.T * self.weights) @ residuals
        shrunken = _SHRINKAGE / len(values) * np.diag(covariance) + _LEAST_VARIANCE
        covariance += np.diag(shrunken)
        if through_zero:
            covariance += 100 * np.outer(ratio(centre, units), ratio(centre, units))
        # A class without training samples is never called.
        present, per_unit = np.unique(self.y), ratio(1.0, units)[:, None]
        fits: list[tuple[Floats, Floats]] = []
        for size in np.minimum(sizes, len(units)):
            directions = np.linalg.solve(covariance[:size, :size], means.T[:size])
            weights, intercepts = np.zeros((size, self.n_classes)), np.zeros(self.n_classes)
            weights[:, present] = directions * per_unit[:size]
            if not through_zero:
                distances = (means.T[:size] * directions).sum(axis=0) / 2
                intercepts -= distances.max() + 1
                intercepts[present] = -distances - centre[:size] @ weights[:, present]
            fits.append((weights, intercepts))
        return fits

    def calibration(self, scores: Floats, recentre: bool) -> Calibration:
        """From held-out scores, repeats by samples by classes.

        Markers fit a small class's own samples too well, so that new ones lean to the large
        classes. `recentre` takes out half of that, since it is measured with much noise.
        """
        offsets = self.weights @ scores.mean(axis=0) * recentre / 2
        # As in Platt's method the targets are softened, or classes that separate give certainty.
        doubt = 1 / (len(self.y) + 2)
        targets = (1 - doubt) * np.eye(self.n_classes)[self.y] + doubt / self.n_classes
        tried = log_probabilities(np.multiply.outer(_SHARPNESSES, scores - offsets))
        losses = -np.einsum("sc,trsc->t", targets * self.weights[:, None], tried) / len(scores)
        return Calibration(offsets, _SHARPNESSES[losses.argmin()], losses.min())

    def untested_calibration(self, n_markers: int) -> Calibration:
        """Without held-out samples: cautious, since markers chosen on a few all look perfect."""
        return Calibration(np.zeros(self.n_classes), 1 / n_markers)

    def _members(self) -> Floats:
        return (self.y[:, None] == np.unique(self.y)).astype(float)

    def _means_and_residuals(self, values: Floats) -> tuple[Floats, Floats]:
        members = self._members()
        shares = members.T * self.weights
        means = ratio(shares, shares.sum(axis=1, keepdims=True)) @ values
        return means, values - members @ means
