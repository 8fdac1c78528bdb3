"""Everything that a repository records about a dataset before scoring it."""

from collections.abc import Collection
from functools import cache, partial

from fsrank.data.problem import Problem
from fsrank.metamodels.metafeatures.landmarks import BALANCED, PLAIN, landmarks
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES, paper_metafeatures
from fsrank.metamodels.metafeatures.signal import SIGNAL_NAMES, signal_metafeatures
from fsrank.metamodels.metafeatures.subsample import draw_subsample


def describe(
    problem: Problem, wanted: Collection[str] | None = None, effort: float = 1
) -> dict[str, float]:
    """The paper's 39 metafeatures, then the label-aware ones. All are finite.

    Given `wanted`, only the families that hold one of those names are computed. With less
    `effort`, the landmarks run fewer repeats.
    """
    subsample = cache(partial(draw_subsample, problem))
    families = {
        PAPER_NAMES: lambda: paper_metafeatures(problem.X, problem.y),
        SIGNAL_NAMES: lambda: signal_metafeatures(problem, subsample(True)),
        PLAIN.names: lambda: landmarks(subsample(False), PLAIN, effort),
        BALANCED.names: lambda: landmarks(subsample(True), BALANCED, effort),
    }
    values: dict[str, float] = {}
    for names, compute in families.items():
        if wanted is None or any(name in wanted for name in names):
            values |= compute()
    return values
