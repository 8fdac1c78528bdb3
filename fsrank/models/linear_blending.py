"""Turn the members' predictions of a number or a risk into one, as their held-out ones suggest."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.data.problem import Problem
from fsrank.methods.regressors.losses import Loss, loss_of, score_statistics, slopes_at

_LEAST_WEIGHT = 0.02
# Even where held-out samples show nothing, the members' order of the samples is the best guess.
_LEAST_SLOPE = 0.05


@stored("LinearBlend", origin="origin", slopes="slopes", weights="weights")
@dataclass(frozen=True)
class LinearBlend:
    origin: float
    slopes: Floats
    """They undo each member's shrinkage, or its overfitting."""
    weights: Floats

    def __call__(self, scores: Floats) -> Floats:
        """The last two axes of `scores` are members and the one column."""
        factors = (self.slopes * self.weights)[:, None]
        return self.origin + ((scores - self.origin) * factors).sum(axis=-2)


def fit_linear_blend(problem: Problem, scores: Floats) -> tuple[LinearBlend, Integers]:
    """From repeats by samples by members by one: the blend, and the members that it keeps."""
    assert problem.numeric is not None
    loss = loss_of(problem.numeric, problem.batch_codes)
    n_repeats, n_samples, n_members, _ = scores.shape
    if not n_repeats:
        ones = np.ones(n_members)
        return LinearBlend(loss.origin, ones, ones / n_members), np.arange(n_members)
    predictors = (scores[..., 0] - loss.origin) / loss.unit
    slopes, gains = calibrate(loss, predictors)
    if not loss.is_cox:  # a log likelihood, once the variance of the errors is estimated too
        gains = -n_samples / 2 * np.log(np.maximum(1 - 2 * gains / n_samples, 1e-9))
    # Held-out gains are noisy, so weight shifts only as fast as the evidence grows.
    weights = np.exp(3 * np.sqrt(problem.n_subjects) * (gains - gains.max()) / n_samples)
    kept = np.flatnonzero(weights >= _LEAST_WEIGHT * weights.sum())
    slopes, weights = slopes[kept], weights[kept] / weights[kept].sum()
    together = calibrate(loss, predictors[..., kept] @ (slopes * weights)[:, None])[0]
    return LinearBlend(loss.origin, slopes * together, weights), kept


def calibrate(loss: Loss, predictors: Floats) -> tuple[Floats, Floats]:
    """Each column's best slope, under a standard normal prior around 1, and the loss it saves."""
    slopes, (start, at_zero) = np.zeros(predictors.shape[-1]), slopes_at(loss)
    gains = np.zeros(len(slopes))
    for column, repeats in enumerate(np.moveaxis(predictors, -1, 0)):
        fits = [(start, at_zero)] * len(repeats)
        for _ in range(3 if loss.is_cox else 1):
            pairs = zip(fits, repeats, strict=True)
            each = [score_statistics(loss, fit[1], values[:, None]) for fit, values in pairs]
            score, information = np.mean(each, axis=0).ravel()
            change = (score + 1 - slopes[column]) / (information + 1)
            slopes[column] = max(slopes[column] + change, _LEAST_SLOPE)
            fits = [slopes_at(loss, slopes[column] * values) for values in repeats]
        gains[column] = start - np.mean([value for value, _ in fits])
    return slopes, gains
