"""Fisher's score: the variance between classes over the variance within them."""

from fsrank._runtime.arrays import Floats
from fsrank.methods.selectors.ranking import score_ratio
from fsrank.methods.training import Training


def fisher(training: Training, _count: int) -> Floats:
    return score_ratio(*training.scatter())
