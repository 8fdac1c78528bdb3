"""What characterising computes, apart from the store, which a cluster's workers never import."""

from fsrank.arrays import Integers
from fsrank.characterisation.describe import describe
from fsrank.characterisation.marks import sample_marks
from fsrank.problem import Problem
from fsrank.threads import Progress, parallel_map


def metafeatures_and_marks(
    problem: Problem, threads: int | None, progress: Progress | None
) -> tuple[dict[str, float], Integers]:
    # On the pool BLAS has one thread, so the last digits are the same on every machine size.
    [metafeatures] = parallel_map(describe, [problem], threads, progress)
    return metafeatures, sample_marks(problem.X)
