"""Fisher's score: the variance between classes over the variance within them."""

from fsrank.arrays import Floats
from fsrank.selectors.ranking import score_ratio
from fsrank.training import Training


def fisher(training: Training, _count: int) -> Floats:
    return score_ratio(*training.scatter())
