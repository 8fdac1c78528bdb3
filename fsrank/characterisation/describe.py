"""Everything that a repository records about a dataset before scoring it."""

from fsrank.characterisation.paper import paper_metafeatures
from fsrank.characterisation.signal import signal_metafeatures
from fsrank.problem import Problem


def describe(problem: Problem) -> dict[str, float]:
    """The paper's 39 metafeatures, then the label-aware ones. All are finite."""
    return paper_metafeatures(problem.X, problem.y) | signal_metafeatures(problem)
