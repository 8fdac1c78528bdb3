"""What characterising computes, apart from the store, which a cluster's workers never import."""

from fsrank._runtime.arrays import Integers
from fsrank._runtime.threads import Progress, parallel_map
from fsrank.data.problem import Problem
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.sample_hashes import hash_samples


def metafeatures_and_hashes(
    problem: Problem, threads: int | None, progress: Progress | None
) -> tuple[dict[str, float], Integers]:
    # On the pool BLAS has one thread, so the last digits are the same on every machine size.
    [metafeatures] = parallel_map(describe, [problem], threads, progress)
    return metafeatures, hash_samples(problem.X)
