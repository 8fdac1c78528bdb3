"""What a few repeats of cross-validation showed, and how far that can be trusted."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.metamodels.effects import projections, structured
from fsrank.model_selection.protocols import Protocol
from fsrank.model_selection.result import Evaluation

_SMOOTHINGS = (0.1, 0.3, 0.9)
"""Widths of Gaussian kernels over the logarithm of the number of features, at one repeat."""
_NEAR_THE_PEAK = 0.01
_NOISE = (0.8, 0.8, 0.6, 2.3)
"""In sampling errors: the usual noise of a repeat's selector effects, classifier effects,
interactions and overall level."""
_USUAL_WEIGHT = 0.3
"""The usual noise is worth this many repeats."""


@dataclass(frozen=True, eq=False)
class ProbeResult:
    protocol: Protocol
    curves: Floats
    """Repeats by pairs by sizes: Gmean, or NaN where a repeat left a pair out."""
    sizes: Integers
    """Pairs by sizes: the numbers of features."""

    @classmethod
    def of(cls, evaluation: Evaluation) -> "ProbeResult":
        """From repeats of every pair."""
        return cls(evaluation.protocol, evaluation.curves["gmean"], evaluation.sizes)

    def extended(self, later: Evaluation) -> "ProbeResult":
        """With further repeats of some pairs."""
        curves = np.full((later.repeats, *self.curves.shape[1:]), np.nan)
        curves[:, list(map(self.protocol.pairs.index, later.pairs))] = later.curves["gmean"]
        return ProbeResult(self.protocol, np.concatenate([self.curves, curves]), self.sizes)

    @cached_property
    def ran(self) -> Mask:
        """Repeats by pairs."""
        return ~np.isnan(self.curves[..., 0])

    @cached_property
    def smoothed(self) -> Floats:
        """Smoothings by repeats by pairs by sizes. The peak of a ragged curve is mostly luck."""
        places = np.log(self.sizes[0])
        widths = np.reshape(_SMOOTHINGS, (-1, 1, 1)) / np.sqrt(self.ran.all(axis=1).sum())
        kernels = np.exp(-((np.subtract.outer(places, places) / widths) ** 2) / 2)
        return self.curves @ (kernels / kernels.sum(axis=1, keepdims=True))[:, None]

    @cached_property
    def mean_curves(self) -> Floats:
        return np.nanmean(self.smoothed, axis=1)

    def scores(self) -> Floats:
        return self.mean_curves.max(axis=-1).mean(axis=0)

    def best_sizes(self) -> Integers:
        peaks = self.mean_curves.mean(axis=0).round(9).argmax(axis=-1)
        return self.sizes[np.arange(len(peaks)), peaks]

    def noise(self, sampling_error: float) -> Floats:
        """The covariance of one repeat's scores. Pairs share folds, and so share luck.

        Complete repeats show it, all along the curves' summits. With few of them, it is mostly
        what is usual for the dataset's sampling error.
        """
        parts = projections(len(self.protocol.selectors), len(self.protocol.classifiers))
        parts = np.concatenate([parts, [np.eye(len(self.sizes)) - parts.sum(axis=0)]])
        usual = np.tensordot((sampling_error * np.array(_NOISE)) ** 2, parts, 1)
        complete = self.smoothed[1, self.ran.all(axis=1)]
        mean = complete.mean(axis=0)
        nearness = np.exp((mean.mean(axis=0) - mean.mean(axis=0).max()) / _NEAR_THE_PEAK)
        deviations = np.hstack((complete - mean) * np.sqrt(nearness / nearness.sum()))
        seen = structured(deviations @ deviations.T, parts)
        return (seen + _USUAL_WEIGHT * usual) / (len(complete) - 1 + _USUAL_WEIGHT)
