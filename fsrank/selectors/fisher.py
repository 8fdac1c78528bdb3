"""Fisher's score: the variance between classes over the variance within them."""

from fsrank.arrays import Floats
from fsrank.selectors.ranking import ratio
from fsrank.training import Training


def fisher(training: Training, _count: int) -> Floats:
    return ratio(*training.scatter())
