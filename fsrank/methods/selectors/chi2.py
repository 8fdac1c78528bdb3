"""The chi-squared statistic of a feature's class totals, as scikit-learn computes it."""

from fsrank._runtime.arrays import Floats
from fsrank.methods.selectors.ranking import score_ratio
from fsrank.methods.training import Training


def chi2(training: Training, _count: int) -> Floats:
    # A class's (observed - expected)^2 / expected is its size times (its mean - mean)^2 / mean.
    return score_ratio(training.moments.between, training.moments.overall)
