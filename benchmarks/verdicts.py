"""How often the verdict is "signal" where there is none, and where there is some."""

import argparse
import zlib
from collections import Counter
from collections.abc import Callable

import numpy as np
import studies

from fsrank._runtime.threads import parallel_map
from fsrank.analysis.performance import nested, outer_splitters
from fsrank.analysis.signal import signal_test
from fsrank.analysis.study import COMBINED, COVARIATES, AnalysisSettings, learners_for
from fsrank.api.analysis import ensemble_settings
from fsrank.data.problem import Problem, prepare


def verdict(problem: Problem) -> str:
    return signal_test(problem).verdict


def claim_of_added_value(problem: Problem) -> str:
    """By the interval alone, though a report also wants the verdict to be signal."""
    settings = AnalysisSettings(ensemble_settings(0, None, None))
    learners, (test,) = (
        learners_for(problem, settings.ensemble),
        outer_splitters(problem, 0).items(),
    )
    both = [
        nested(problem, (name, learners[name]), test, settings.target(problem))[0]
        for name in (COMBINED, COVARIATES)
    ]
    return "added value" if (both[0].gain_over(both[1]).low or 0) > 0 else "none"


def report(make: Callable, judge: Callable[[Problem], str], count: int, first_seed: int) -> None:
    def trial(seed: int) -> str:
        rng = np.random.default_rng((seed, zlib.crc32(make.__name__.encode())))
        return judge(prepare(make(rng)))

    results = Counter(parallel_map(trial, range(first_seed, first_seed + count)))
    shares = ", ".join(f"{name} {n / count:.1%}" for name, n in sorted(results.items()))
    print(f"{make.__name__}, {count} studies: {shares}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--studies", type=int, default=1000, help="of each kind")
    parser.add_argument("--added-value", type=int, default=200, help="studies")
    parser.add_argument("--first-seed", type=int, default=100_000)
    arguments = parser.parse_args()
    for make in (*studies.NULLS, studies.lone_marker, studies.dense_signal) * bool(
        arguments.studies
    ):
        report(make, verdict, arguments.studies, arguments.first_seed)
    if arguments.added_value:
        report(
            studies.covariate_null,
            claim_of_added_value,
            arguments.added_value,
            arguments.first_seed,
        )


if __name__ == "__main__":
    main()
