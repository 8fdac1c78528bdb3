"""What a full evaluation would give: the instant model's prior, updated by a probe's result."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.metamodels.instant import Prior
from fsrank.metamodels.probe_result import ProbeResult

_DRAWS = 2000
_TAIL = 0.05
_SCALES = np.linspace(-2.5, 2.5, 7)
"""How wrong the prior may be about the size of its own errors, in standard deviations."""
# Both were set on the paper's 59 datasets. A smoothed peak is steadier than one point of a curve;
# a full evaluation's peak is not smoothed, which adds to its difference from the probe's.
_PEAK_NOISE = 0.7
_FULL_EVALUATION_NOISE = 2.5


@dataclass(frozen=True, eq=False)
class Posterior:
    """A mixture of Gaussians over the pairs' scores. Only their differences are calibrated."""

    weights: Floats
    means: Floats
    covariances: Floats

    @cached_property
    def mean(self) -> Floats:
        return self.weights @ self.means

    def chances(self) -> Floats:
        """Each pair's chance to score at least as well as the pair of highest mean."""
        first = self.mean.argmax()
        variances = self.covariances.diagonal(axis1=1, axis2=2)
        spreads = variances + variances[:, [first]] - 2 * self.covariances[:, first]
        leads = (self.means[:, [first]] - self.means) / np.sqrt(spreads.clip(min=1e-12))
        behind = np.vectorize(math.erfc)(leads / math.sqrt(2)) / 2
        return np.where(np.arange(len(self.mean)) == first, 1, self.weights @ behind)

    def gaps(self) -> dict[str, Floats]:
        """For each pair: its gap to the best with a 90% interval, and its chance to be the best."""
        draws = self._draws()
        # No score exceeds 1, so on an easy dataset many pairs tie exactly.
        scores = draws.clip(max=1)
        best = scores.max(axis=1, keepdims=True)
        low, high = np.quantile(best - scores, [_TAIL, 1 - _TAIL], axis=0)
        return {
            "expected_gap": (best.mean() - self.mean).clip(min=0),
            "gap_low": low,
            "gap_high": high,
            "p_best": np.mean(draws == draws.max(axis=1, keepdims=True), axis=0),
            "tied": self.chances() >= _TAIL,
        }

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
        shares = result.ran / result.ran.sum(axis=0)
        noise = result.noise(prior.sampling_error)
        surprise = result.scores() - means[0]
        totals = covariances + _PEAK_NOISE * noise * (shares.T @ shares)
        precisions = np.linalg.inv(totals)
        log_weights -= (precisions @ surprise @ surprise + np.linalg.slogdet(totals)[1]) / 2
        gains = covariances @ precisions
        means += gains @ surprise
        covariances = covariances - gains @ covariances
        covariances += _FULL_EVALUATION_NOISE * noise / result.protocol.repeats
    weights = np.exp(log_weights - log_weights.max())
    return Posterior(weights / weights.sum(), means, covariances)
