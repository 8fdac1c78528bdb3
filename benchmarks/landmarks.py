"""What the landmarks would cost with fsrank's real selectors and classifiers in their grid.

    python benchmarks/landmarks.py

The real methods get easy terms: the same subsample and size of grid, no forest and no SVM, and one
repeat where the stand-ins run two to five. Figures are CPU seconds on one thread, the best of three
runs, and the median over every tenth dataset of the paper's corpus.
"""

import resource
import statistics
import subprocess
import sys
import time
from dataclasses import replace
from functools import partial
from unittest.mock import patch

REAL_SELECTORS = ("chi2", "fisher", "relieff", "kruskal", "moderated")
REAL_CLASSIFIERS = ("logistic", "naive_bayes", "centroids", "knn")
LANDMARKS = "fsrank.metamodels.metafeatures.describe.landmarks"
COMMANDS = ("stand-ins", "real")


def real_landmarks(subsample, grid):
    from fsrank.api.inputs import as_problem
    from fsrank.model_selection.pairs import score_pairs
    from fsrank.model_selection.protocols import STANDARD

    protocol = replace(
        STANDARD, selectors=REAL_SELECTORS, classifiers=REAL_CLASSIFIERS, sizes=grid.sizes
    )
    problem = as_problem(subsample.X, subsample.y, kind="log")
    scores = score_pairs(problem, protocol, range(1), threads=1).mean_curves.max(axis=1)
    return dict(zip(grid.names, scores.tolist(), strict=True))


def cpu_seconds(call):
    def spent():
        children = resource.getrusage(resource.RUSAGE_CHILDREN)
        return time.process_time() + children.ru_utime + children.ru_stime

    times = []
    for _ in range(3):
        start = spent()
        call()
        times.append(spent() - start)
    return min(times)


def measure(path):
    from fsrank import AutoClassifier, read

    def command(methods):
        arguments = [__file__, methods, "recommend", path, "--probe-repeats", "0"]
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)

    data = read(path)
    fit = partial(AutoClassifier(random_state=0, n_jobs=1).fit, data.X, data.y)
    figures = {f"recommend, {each}": cpu_seconds(partial(command, each)) for each in COMMANDS}
    figures["AutoClassifier.fit, stand-ins"] = cpu_seconds(fit)
    with patch(LANDMARKS, real_landmarks):
        return figures | {"AutoClassifier.fit, real": cpu_seconds(fit)}


def run_command(methods):
    """The `fsrank` command, with the remaining arguments."""
    from fsrank.cli.app import main

    if methods == "real":
        from fsrank.metamodels.metafeatures import describe

        describe.landmarks = real_landmarks
    main()


def main():
    from corpus import argument_parser

    corpus = argument_parser(__doc__).parse_args().shared / "corpus" / "paper"
    rows = [measure(path) for path in sorted(corpus.glob("*.txt.gz"))[::10]]
    for name in rows[0]:
        figures = [row[name] for row in rows]
        print(f"{name}: {statistics.median(figures):.3f} s (at most {max(figures):.3f})")


if __name__ == "__main__":
    if sys.argv[1:] and sys.argv[1] in COMMANDS:
        run_command(sys.argv.pop(1))
    else:
        main()
