"""Turn the members' scores into one set of probabilities, as their held-out scores suggest."""

from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.data.problem import Problem
from fsrank.methods.classifiers.model import log_probabilities

_SHARPNESSES = np.geomspace(0.01, 10, 31)
_LEAST_WEIGHT = 0.02
_BALANCING_STEPS = 3
# An average of calibrated models is too timid, as is a calibration on four fifths of the samples.
_BOLDNESS = 1.25


@stored(
    "Blend",
    offsets="offsets",
    sharpnesses="sharpnesses",
    weights="weights",
    class_factors="class_factors",
    boldness="boldness",
)
@dataclass(frozen=True)
class Blend:
    offsets: Floats
    """Members by classes. Wide models favour large classes on new samples, even when balanced."""
    sharpnesses: Floats
    weights: Floats
    class_factors: Floats
    """They give each class an equal share of the held-out probability."""
    boldness: float = 1.0
    """The power that the odds are raised to, which changes no call."""

    def __call__(self, scores: Floats) -> Floats:
        """The last two axes of `scores` are members and classes."""
        calibrated = log_probabilities((scores - self.offsets) * self.sharpnesses[:, None])
        mixed = (np.exp(calibrated) * self.weights[:, None]).sum(axis=-2) * self.class_factors
        mixed **= self.boldness
        return mixed / mixed.sum(axis=-1, keepdims=True)


def fit_blend(problem: Problem, scores: Floats) -> tuple[Blend, Integers]:
    """From repeats by samples by members by classes: the blend, and the members that it keeps."""
    n_repeats, _, n_members, n_classes = scores.shape
    if not n_repeats:
        ones, zeros = np.ones(n_members), np.zeros((n_members, n_classes))
        return Blend(zeros, ones, ones / n_members, np.ones(n_classes)), np.arange(n_members)
    y, shares = problem.y, problem.weights / n_repeats
    offsets = np.einsum("s,rsmc->mc", shares, scores)
    # As in Platt's method the targets are softened, or classes that separate would give certainty.
    doubt = 1 / (len(y) + 2)
    targets = ((1 - doubt) * np.eye(n_classes)[y] + doubt / n_classes) * shares[:, None]
    centred = scores - offsets
    losses = np.array(
        [-np.einsum("sc,rsmc->m", targets, log_probabilities(centred * s)) for s in _SHARPNESSES]
    )
    # Held-out losses are noisy, so weight shifts only as fast as the evidence grows.
    weights = np.exp(-np.sqrt(problem.n_subjects) * (losses.min(axis=0) - losses.min()))
    kept = np.flatnonzero(weights >= _LEAST_WEIGHT * weights.sum())
    sharpnesses = _SHARPNESSES[losses.argmin(axis=0)]
    weights = weights[kept] / weights[kept].sum()
    blend = Blend(offsets[kept], sharpnesses[kept], weights, np.ones(n_classes))
    mixed, factors = blend(scores[:, :, kept]), blend.class_factors
    for _ in range(_BALANCING_STEPS):
        given = np.einsum("s,rsc->c", shares, mixed * factors / (mixed @ factors)[..., None])
        factors = factors / np.maximum(given * n_classes, 0.5)
    return replace(blend, class_factors=factors, boldness=_BOLDNESS), kept
