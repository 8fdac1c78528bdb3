"""What a full evaluation would give: a prior over the pairs' scores, updated by a probe."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.metamodels.effects import projections
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.model_selection.protocols import Protocol

_DRAWS = 2000
_TAIL = 0.05
_SCALES = np.linspace(-2.5, 2.5, 7)
"""How wrong the prior may be about the size of its own errors, in standard deviations."""
# A smoothed peak is steadier than one point of a curve; a full evaluation's peak is not smoothed,
# which adds to its difference from the probe's.
_PEAK_NOISE = 0.7
_FULL_EVALUATION_NOISE = 2.5
_DOUBT_BY_GAP = 0.35
"""A pair that lags is less steady than the leaders are, by this share of its lag."""


@dataclass(frozen=True)
class Prior:
    """What is expected of a dataset's scores, less their mean, before any pair is run."""

    mean: Floats
    covariance: Floats
    scale_doubt: float
    """The standard deviation of the logarithm of the factor by which the errors' size is off."""
    level: float
    """Roughly the mean of the scores."""
    sampling_error: float


def vague_prior(protocol: Protocol, n_subjects: int) -> Prior:
    """For an outcome of which no metamodel knows anything. It favours no pair."""
    parts = projections(len(protocol.selectors), len(protocol.classifiers))
    covariance = np.tensordot(np.square([0.06, 0.06, 0.03]), parts, 1)
    return Prior(np.zeros(len(covariance)), covariance, 0.7, 0.5, 0.3 / math.sqrt(n_subjects))


@dataclass(frozen=True, eq=False)
class Posterior:
    """A mixture of Gaussians over the pairs' scores. Only their differences are calibrated."""

    weights: Floats
    means: Floats
    covariances: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.weights @ self.means

    def gains(self) -> Floats:
        """What each pair is expected to gain over the first, had we the choice after the fact.

        The first pair is in every such comparison, so it gets the largest gain twice over.
        """
        leads, spreads = self._leads()
        densities = np.exp(-(leads**2) / 2) / math.sqrt(2 * math.pi)
        gains = self.weights @ (spreads * (densities - leads * _upper_tail(leads)))
        gains[self.mean.argmax()] = 2 * gains.max()
        return gains

    def expected_gaps(self) -> Floats:
        """How far each pair is expected to fall short of the best."""
        # No score exceeds 1, so on an easy dataset many pairs tie exactly.
        best = self._draws.max(axis=1).clip(max=1).mean()
        return (best - self.mean).clip(min=0)

    def gaps(self) -> dict[str, Floats]:
        """For each pair: its gap to the best with a 90% interval, and its chance to be the best."""
        draws, scores = self._draws, self._draws.clip(max=1)
        doubts = _DOUBT_BY_GAP * (self.mean.max() - self.mean)
        gaps = np.random.default_rng(1).normal(scores.max(axis=1, keepdims=True) - scores, doubts)
        low, high = np.quantile(gaps, [_TAIL, 1 - _TAIL], axis=0).clip(min=0)
        return {
            "expected_gap": self.expected_gaps(),
            "gap_low": low,
            "gap_high": high,
            "p_best": np.mean(draws == draws.max(axis=1, keepdims=True), axis=0),
            "tied": self.weights @ _upper_tail(self._leads()[0]) >= _TAIL,
        }

    def _leads(self) -> tuple[Floats, Floats]:
        """Gaussians by pairs: the first pair's lead in standard deviations, and one of those."""
        first = self.mean.argmax()
        variances = self.covariances.diagonal(axis1=1, axis2=2)
        spreads = variances + variances[:, [first]] - 2 * self.covariances[:, first]
        spreads = np.sqrt(spreads.clip(min=1e-12))
        return (self.means[:, [first]] - self.means) / spreads, spreads

    @cached_property
    def _draws(self) -> Floats:
        generator, pairs = np.random.default_rng(0), len(self.mean)
        counts = np.rint(self.weights * _DRAWS).astype(int)
        factors = np.linalg.cholesky(self.covariances + 1e-10 * np.eye(pairs))
        return np.concatenate(
            [
                mean + generator.standard_normal((count, pairs)) @ factor.T
                for count, mean, factor in zip(counts, self.means, factors, strict=True)
            ]
        )


def posterior(prior: Prior, result: ProbeResult | None = None) -> Posterior:
    """One Gaussian for each size that the prior's errors may have, weighed by how well it fits."""
    covariances = np.exp(2 * prior.scale_doubt * _SCALES)[:, None, None] * prior.covariance
    means, log_weights = np.tile(prior.mean + prior.level, (len(_SCALES), 1)), -(_SCALES**2) / 2
    if result is not None:
        covariances += 1  # leaves the overall level to the result
        scores, doubt, noise = result.estimate(prior.sampling_error)
        surprise, totals = scores - means[0], covariances + _PEAK_NOISE * doubt
        precisions = np.linalg.inv(totals)
        log_weights -= (precisions @ surprise @ surprise + np.linalg.slogdet(totals)[1]) / 2
        gains = covariances @ precisions
        means += gains @ surprise
        covariances = covariances - gains @ covariances
        covariances += _FULL_EVALUATION_NOISE * noise / result.protocol.repeats
    weights = np.exp(log_weights - log_weights.max())
    return Posterior(weights / weights.sum(), means, covariances)


def _upper_tail(deviates: Floats) -> Floats:
    return np.vectorize(math.erfc)(deviates / math.sqrt(2)) / 2
