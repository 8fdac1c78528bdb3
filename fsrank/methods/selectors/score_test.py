"""The score test of each feature alone, within batches.

For a number it is the sample count times the squared correlation. For survival it is Cox's score
test, which for two groups is the log-rank test.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.methods.regressors.losses import score_statistics, slopes_at
from fsrank.methods.training import Training


def score_test(training: Training, _count: int) -> Floats:
    loss = training.loss
    scores, information = score_statistics(loss, slopes_at(loss)[1], training.X)
    return scores**2 / np.where(information > 1e-12, information, np.inf)


def rank_score_test(training: Training, count: int) -> Floats:
    """On each feature's ranks, where one extreme sample cannot carry a feature."""
    return score_test(training.average_ranks, count)
