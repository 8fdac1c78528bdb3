"""Gaussian naive Bayes. Its scores for every size are one running sum."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.training import Training


@dataclass(frozen=True)
class NaiveBayes:
    means: Floats
    variances: Floats
    log_priors: Floats
    sizes: Integers
    added_variances: Floats

    def scores(self, X: Floats) -> Floats:
        scores = np.empty((len(self.sizes), len(self.means), len(X)))
        by_feature = np.ascontiguousarray(X.T)
        _sum_log_densities(
            by_feature, self.means, self.variances, self.sizes, self.added_variances, scores
        )
        return scores.swapaxes(1, 2) + self.log_priors


def naive_bayes(training: Training, sizes: Integers, smoothing: float = 0.1) -> NaiveBayes:
    """`smoothing` is the share of the largest variance that is added to each.

    With scikit-learn's 1e-9, one sparse feature that a class never shows overrules all the others.
    """
    largest = np.maximum.accumulate(np.add(*training.scatter()) / len(training.y))[sizes - 1]
    added = np.where(largest > 0, smoothing * largest, 1.0)
    moments = training.moments
    return NaiveBayes(moments.means, moments.variances, np.log(training.priors), sizes, added)


@kernel
def _sum_log_densities(
    by_feature: Floats,
    means: Floats,
    variances: Floats,
    sizes: Integers,
    added: Floats,
    scores: Floats,
) -> None:
    for label in range(len(means)):
        for index in range(len(sizes)):
            # The sum starts over in the rare case that a new feature changes the smoothing.
            goes_on = index > 0 and abs(added[index] / added[index - 1] - 1) < 1e-5
            sums, earlier = scores[index, label], scores[index - 1, label]
            for sample in range(len(sums)):
                sums[sample] = earlier[sample] if goes_on else 0.0
            for feature in range(sizes[index - 1] if goes_on else 0, sizes[index]):
                variance = variances[label, feature] + added[index]
                offset, factor = np.log(2 * np.pi * variance) / 2, 0.5 / variance
                values, mean = by_feature[feature], means[label, feature]
                for sample in range(len(sums)):
                    sums[sample] -= offset + factor * (values[sample] - mean) ** 2
