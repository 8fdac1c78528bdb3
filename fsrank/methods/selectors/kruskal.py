"""The Kruskal-Wallis statistic, corrected for ties."""

from fsrank._runtime.arrays import Floats
from fsrank.methods.selectors.ranking import score_ratio
from fsrank.methods.training import Training


def kruskal(training: Training, _count: int) -> Floats:
    between, within = training.average_ranks.scatter()
    return (len(training.y) - 1) * score_ratio(between, between + within)
