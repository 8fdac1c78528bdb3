"""How often the 95% intervals hold the truth, and what shuffled labels give.

The truth is what the model fitted on all of a study's samples gets on 2,000 fresh ones.
"""

from dataclasses import replace
from functools import partial

import numpy as np
from corpus import argument_parser, problem_named

from fsrank._runtime.threads import parallel_map
from fsrank.analysis.performance import nested, outer_splitters
from fsrank.analysis.study import AnalysisSettings, learners_for
from fsrank.analysis.transfer import in_a_new_batch
from fsrank.api.analysis import ensemble_settings
from fsrank.data.problem import Problem, prepare
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS, Assessment
from fsrank.model_selection.scoring import Scorer
from fsrank.synthetic import planted

SETTINGS = AnalysisSettings(ensemble_settings(0, None, None))
FRESH = 2000
METRICS = ("balanced_accuracy", "auc", "brier")


def assessed(problem: Problem, model: str, tested_on: str) -> Assessment:
    learner = model, learners_for(problem, SETTINGS.ensemble)[model]
    test = tested_on, outer_splitters(problem, 0)[tested_on]
    return nested(problem, learner, test, SETTINGS.target(problem))[0]


def beside_the_truth(problem, model, intervals, X, y) -> list[list[float]]:
    """By metric: the truth, the estimate, and its bounds."""
    fitted = learners_for(problem, SETTINGS.ensemble)[model](problem)
    chances = fitted.predict(X[:, fitted.columns], None)[None]
    scorer = Scorer(y, np.arange(len(y)), np.zeros_like(y))
    truth = Assessment(
        model, "", SETTINGS.target(problem), scorer, [], chances, chances[..., 0] > 0
    )
    return [[truth.figures[metric].estimate, *intervals[metric]] for metric in METRICS]


def with_subjects(model: str, seed: int) -> list[list[float]]:
    """24 to 60 subjects with one to three samples each, in two or three uneven classes."""
    rng = np.random.default_rng(seed)
    n_subjects, shift = int(rng.integers(24, 61)), float(rng.choice([0, 0.6, 0.9, 1.2, 1.8]))
    shape = n_subjects + FRESH, 150, int(rng.choice([2, 2, 3])), 12
    data = planted(*shape, shift, seed=seed, imbalance=rng.uniform(1.5, 3), correlation=0.3)
    _, y, counts = np.unique(data.y, return_inverse=True, return_counts=True)
    sizes = np.maximum(5, n_subjects * counts // counts.sum())
    known = np.concatenate([np.flatnonzero(y == label)[:size] for label, size in enumerate(sizes)])
    rows, noise = np.repeat(known, rng.integers(1, 4, len(known))), rng.uniform(0.2, 0.8)
    fresh = np.setdiff1d(np.arange(len(y)), known)
    X, X_fresh = (data.X[each] + rng.normal(0, noise, (len(each), 150)) for each in (rows, fresh))
    problem = prepare(as_dataset(X, y[rows], subjects=rows))
    intervals = assessed(problem, model, NEW_SUBJECTS).figures
    return beside_the_truth(problem, model, intervals, X_fresh, y[fresh])


def with_batches(model: str, seed: int) -> list[list[float]]:
    """3 to 8 batches, each with its own offsets, noise and strength of effect; then one more."""
    rng = np.random.default_rng(seed)
    n_batches, size = int(rng.integers(3, 9)), int(rng.integers(16, 41))
    batches = np.repeat(np.arange(n_batches + 1), [*[size] * n_batches, FRESH])
    y, spread = np.arange(len(batches)) % 2, rng.uniform(0.2, 1.5)
    X = rng.normal(size=(len(y), 100)) * rng.lognormal(0, 0.15, n_batches + 1)[batches, None]
    X += rng.normal(0, spread, (n_batches + 1, 100))[batches] + rng.normal(0, 1, 100)
    X[:, :10] += (rng.uniform(0.4, 1.4) * rng.lognormal(0, 0.2, n_batches + 1)[batches] * y)[
        :, None
    ]
    known = batches < n_batches
    problem = prepare(as_dataset(X[known], y[known], batches=batches[known]))
    intervals = in_a_new_batch(assessed(problem, model, NEW_BATCH), problem.cohorts)
    return beside_the_truth(problem, model, intervals, X[~known], y[~known])


def shuffled(problem: Problem, model: str, seed: int) -> float:
    order = np.random.default_rng(seed).permutation(len(problem.y))
    problem = replace(problem, outcome=problem.outcome.subset(order))
    return assessed(problem, model, NEW_SUBJECTS).estimate.balanced_accuracy


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--models", nargs="+", default=["ensemble", "signature"])
    parser.add_argument("--subjects", type=int, default=300, help="studies with subjects")
    parser.add_argument("--batches", type=int, default=200, help="studies with batches")
    parser.add_argument("--shuffles", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=0)
    arguments = parser.parse_args()
    for model in arguments.models:
        for make, count in ((with_subjects, arguments.subjects), (with_batches, arguments.batches)):
            seeds = range(arguments.first_seed, arguments.first_seed + count)
            results = np.reshape(parallel_map(partial(make, model), seeds), (-1, len(METRICS), 4))
            for metric, (truth, estimate, low, high) in zip(
                METRICS * bool(count), results.transpose(1, 2, 0), strict=False
            ):
                print(
                    f"{model}, {count} studies {make.__name__}, {metric}: held "
                    f"{np.mean((low <= truth) & (truth <= high)):.1%}, truth below "
                    f"{np.mean(truth < low):.1%}, width {np.mean(high - low):.2f}, "
                    f"bias {np.mean(estimate - truth):+.3f}",
                    flush=True,
                )
        if arguments.shuffles:
            problem = problem_named(arguments.shared, "dataset_colon_alon")
            figures = parallel_map(partial(shuffled, problem, model), range(arguments.shuffles))
            error = np.std(figures, ddof=1) / np.sqrt(len(figures))
            print(f"{model}, shuffled labels: {np.mean(figures):.3f} ± {error:.3f}")


if __name__ == "__main__":
    main()
