"""What a few repeats of cross-validation showed, and how far that can be trusted."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.metamodels.effects import projections
from fsrank.model_selection.protocols import Protocol

_SMOOTHINGS = (0.1, 0.3, 0.9)
"""Widths of Gaussian kernels over the logarithm of the number of features, at one repeat."""
_NOISE = (0.8, 0.8, 0.6, 2.3)
"""In sampling errors: the usual noise of a repeat's selector effects, classifier effects,
interactions and overall level."""
_USUAL_WEIGHT = 4
"""The usual noise counts as much as this many repeated scores."""
_WORTH_OF_ONE_FOLD = 0.1
"""In repeats. It is under a fifth, since a fold has other test samples than the whole."""


@dataclass(frozen=True, eq=False)
class ProbeResult:
    protocol: Protocol
    curves: Floats
    """Repeats by pairs by sizes: the protocol's metric, or NaN where a repeat left a pair out."""
    sizes: Integers
    """Pairs by sizes: the numbers of features."""
    one_fold: bool = False
    """Whether the first repeat stopped after a single fold."""

    def extended(self, chosen: Mask, curves: Floats) -> ProbeResult:
        """With a further repeat of the chosen pairs."""
        repeat = np.full((1, *self.curves.shape[1:]), np.nan)
        repeat[0, chosen] = curves
        return replace(self, curves=np.concatenate([self.curves, repeat]))

    @cached_property
    def ran(self) -> Mask:
        """Repeats by pairs."""
        return ~np.isnan(self.curves[..., 0])

    @cached_property
    def worth(self) -> Floats:
        """Each repeat's precision, relative to that of a whole one."""
        return np.r_[_WORTH_OF_ONE_FOLD if self.one_fold else 1, np.ones(len(self.curves) - 1)]

    @property
    def whole_repeats(self) -> Integers:
        """By pair."""
        return self.ran[self.worth == 1].sum(axis=0)

    @property
    def description(self) -> str:
        complete = int(self.ran.all(axis=1).sum())
        more, rounds = len(self.ran) - complete, f"{complete} round{'s' * (complete > 1)}"
        start = f"{'one fold' if self.one_fold else rounds} of cross-validation"
        return start + f", and {more} further round{'s' * (more > 1)} of the leaders" * bool(more)

    @cached_property
    def smoothed(self) -> Floats:
        """Smoothings by repeats by pairs by sizes. The peak of a ragged curve is mostly luck."""
        places = np.log(self.sizes[0])
        widths = np.reshape(_SMOOTHINGS, (-1, 1, 1)) / np.sqrt(self.ran.all(axis=1).sum())
        kernels = np.exp(-((np.subtract.outer(places, places) / widths) ** 2) / 2)
        return self.curves @ (kernels / kernels.sum(axis=1, keepdims=True))[:, None]

    @cached_property
    def mean_curves(self) -> Floats:
        """Smoothings by pairs by sizes."""
        weights = (self.ran * self.worth[:, None])[..., None]
        return np.nansum(self.smoothed * weights, axis=1) / weights.sum(axis=0)

    def peaks(self) -> Floats:
        """Repeats by pairs: the score at the size where the pair does best over all repeats."""
        points = self.mean_curves.argmax(axis=-1)[:, None, :, None]
        return np.take_along_axis(self.smoothed, points, axis=-1)[..., 0].mean(axis=0)

    def best_sizes(self) -> Integers:
        points = self.mean_curves.mean(axis=0).round(9).argmax(axis=-1)
        return self.sizes[np.arange(len(points)), points]

    def estimate(self, sampling_error: float) -> tuple[Floats, Floats, Floats]:
        """The pairs' scores, their covariance, and the covariance of a single repeat's.

        Pairs share folds, and so share luck. By generalised least squares, a lucky repeat does not
        lift the few pairs that ran in it. How far the repeats disagree gives the noise its size.
        """
        parts = projections(len(self.protocol.selectors), len(self.protocol.classifiers))
        parts = np.concatenate([parts, [np.eye(len(self.sizes)) - parts.sum(axis=0)]])
        usual = np.tensordot((sampling_error * np.array(_NOISE)) ** 2, parts, 1)
        precisions = np.zeros((len(self.ran), *usual.shape))
        for precision, ran, worth in zip(precisions, self.ran, self.worth, strict=True):
            precision[np.ix_(ran, ran)] = worth * np.linalg.inv(usual[np.ix_(ran, ran)])
        peaks, covariance = np.nan_to_num(self.peaks()), np.linalg.inv(precisions.sum(axis=0))
        scores = covariance @ np.einsum("rpq,rq->p", precisions, peaks)
        misfit = np.einsum("rp,rpq,rq->", peaks - scores, precisions, peaks - scores)
        size = (misfit + _USUAL_WEIGHT) / (self.ran.sum() - len(scores) + _USUAL_WEIGHT)
        return scores, size * covariance, size * usual
