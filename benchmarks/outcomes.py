"""Survival and continuous outcomes: accuracy and speed beside glmnet and ranger, and error rates.

accuracy   the real studies, on the folds of ../shared/reference/outcome_peers.csv
verdicts   how often generated studies without signal are called "signal"
intervals  how often a 95% interval holds what the finished model gets on many new samples
analyze    the time of the whole command on breast_metabric, with covariates
"""

import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from corpus import argument_parser
from timing import print_row, run_python

import fsrank
from fsrank._runtime.threads import parallel_map
from fsrank.analysis.performance import nested, outer_splitters
from fsrank.analysis.signal import signal_test
from fsrank.analysis.study import learners_for
from fsrank.data.numeric_outcomes import numeric_outcome
from fsrank.data.problem import Problem, prepare
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.numeric_assessment import numeric_target
from fsrank.model_selection.numeric_scoring import numeric_scorer
from fsrank.models.ensemble import EnsembleSettings

NEW_SAMPLES = 4000
_RIDGE_IN_R = """suppressMessages(library(glmnet)); given <- commandArgs(TRUE)
data <- as.matrix(read.csv(given[1], header=FALSE)); is_cox <- given[2] == "cox"
y <- if (is_cox) survival::Surv(pmax(data[, 1], 1e-6), data[, 2]) else data[, 1]
X <- data[, -(1:(1 + is_cox))]; set.seed(0)
cat(system.time(cv.glmnet(X, y, family=given[2], alpha=0, nfolds=5, cox.ties="breslow"))[[1]])"""


def studies(shared: Path) -> pl.DataFrame:
    return pl.read_csv(shared / "studies/outcomes.tsv", separator="\t", quote_char=None)


def accuracy(shared: Path, rscript: str) -> None:
    peers, rows = pl.read_csv(shared / "reference/outcome_peers.csv"), []
    print_row(
        ["Study", "fsrank", "glmnet ridge", "glmnet lasso", "ranger", "Fit, s", "Speed-up"], True
    )
    for study in studies(shared).filter(pl.col("name").is_in(set(peers["dataset"]))).to_dicts():
        folder, columns = shared / "studies" / study["name"], study["outcome_columns"].split(",")
        roles = dict(zip(("time", "event") if len(columns) == 2 else ("label",), columns))  # noqa: B905
        roles |= {"outcome": "continuous"} if len(columns) == 1 else {}
        data = fsrank.read(folder / "matrix.parquet", sheet=folder / "samples.csv", **roles)
        score, seconds = _cross_validated(data.X, data.y)
        theirs = peers.filter(dataset=study["name"])
        scores = [
            theirs.filter(pl.col("method").str.starts_with(name))["score"].max() or np.nan
            for name in ("glmnet_ridge", "glmnet_lasso", "ranger")
        ]
        speed_up = _glmnet_seconds(data.X, data.y, rscript) / seconds
        rows.append((len(columns), score, *scores, speed_up))
        cells = [f"{each:.3f}" for each in (score, *scores, seconds)]
        print_row([study["name"], *cells, f"{speed_up:.1f}"])
    table = np.array(rows)
    for name, width in (("Mean concordance", 2), ("Mean R²", 1)):
        print_row([name, *(f"{m:.3f}" for m in table[table[:, 0] == width, 1:5].mean(0)), "", ""])
    print_row(["Geometric mean", *[""] * 5, f"{np.exp(np.log(table[:, -1]).mean()):.1f}"])


def _cross_validated(X: Any, y: Any) -> tuple[float, float]:
    """The folds' mean concordance or the pooled R², and the CPU seconds of a fit on one thread."""
    folds = np.random.default_rng(0).permutation(len(X)) % 5
    model = (fsrank.AutoSurvival if y.dtype.names else fsrank.AutoRegressor)(
        random_state=0, n_jobs=1
    )
    predicted, scores, seconds = np.zeros(len(X)), [], []
    for test in (folds == fold for fold in range(5)):
        start = time.process_time()
        model.fit(X[~test], y[~test])
        seconds.append(time.process_time() - start)
        predicted[test] = model.predict(X[test])
        scores.append(model.score(X[test], y[test]))
    score = np.mean(scores) if y.dtype.names else 1 - np.mean((y - predicted) ** 2) / y.var()
    return float(score), float(np.median(seconds))


def _glmnet_seconds(X: Any, y: Any, rscript: str) -> float:
    """The CPU seconds of `cv.glmnet`'s ridge on the first fold's training samples."""
    train = np.random.default_rng(0).permutation(len(X)) % 5 > 0
    outcome = [y["time"], y["event"]] if y.dtype.names else [y]
    table = np.column_stack([*outcome, np.where(np.isnan(X), np.nanmedian(X, axis=0), X)])
    with tempfile.TemporaryDirectory() as folder:
        np.savetxt(path := Path(folder, "data.csv"), table[train], delimiter=",")
        family, program = "cox" if y.dtype.names else "gaussian", _RIDGE_IN_R.replace("\n", "; ")
        return float(subprocess.check_output([rscript, "-e", program, path, family]))


def _features(rng: Any, n_samples: int, n_features: int = 200) -> Any:
    """In modules of 20, as genes are."""
    modules = rng.normal(size=(n_samples, n_features // 20)).repeat(20, axis=1)
    return 0.8 * rng.normal(size=(n_samples, n_features)) + 0.6 * modules


def _censored(rng: Any, risks: Any, ends: Any) -> Any:
    times = rng.exponential(np.exp(-risks))
    return np.rec.fromarrays([times <= ends, np.minimum(times, ends)], names="event,time")


def _nulls(rng: Any) -> dict[str, Callable[[], dict[str, Any]]]:
    X, group, zeros = _features(rng, 60), np.arange(60) < 15, np.zeros(60)
    shifted, age = X + 2 * np.outer(group, np.arange(200) < 60), rng.normal(size=60)
    aged, subjects = X + np.outer(age, np.arange(200) < 60), np.arange(60) // 3
    repeated = 0.5 * X + _features(rng, 20)[subjects]
    ends, batches = rng.uniform(0, 0.6, 60), group * 1
    return {
        "survival, 75% censored": lambda: {"X": X, "y": _censored(rng, zeros, ends)},
        "survival, follow-up goes with 60 features": lambda: {
            "X": shifted,
            "y": _censored(rng, zeros, ends * np.where(group, 8, 0.4)),
        },
        "survival, hazard and follow-up go with the batch": lambda: {
            "X": shifted,
            "y": _censored(rng, 1.5 * group, ends * np.where(group, 3, 1)),
            "batches": batches,
        },
        "survival, hazard and features go with a covariate": lambda: {
            "X": aged,
            "y": _censored(rng, age, 3 * ends),
            "covariates": {"age": age},
        },
        "number, skewed": lambda: {"X": X, "y": rng.lognormal(size=60)},
        "number, goes with the batch": lambda: {
            "X": shifted,
            "y": 2 * group + age,
            "batches": batches,
        },
        "number and features go with a covariate": lambda: {
            "X": aged,
            "y": age + rng.normal(size=60),
            "covariates": {"age": age},
        },
        "number, three samples a subject": lambda: {
            "X": repeated,
            "y": rng.normal(size=20)[subjects] + 0.5 * age,
            "subjects": subjects,
        },
    }


def _problem(**study: Any) -> Problem:
    return prepare(as_dataset(kind="log", all_features=True, **study), [])


def verdicts(seeds: range) -> None:
    def is_signal(design: str, seed: int) -> bool:
        return signal_test(_problem(**_nulls(np.random.default_rng(seed))[design]())).signal

    print_row(["Study without signal", "Called signal"], True)
    for design in _nulls(np.random.default_rng(0)):
        print_row([design, f"{np.mean(parallel_map(partial(is_signal, design), seeds)):.1%}"])


def _holds(outcome: str, models: list[str], seed: int) -> list[float]:
    """By model, and for the added value: -1 if the truth is below the interval, and 1 if above."""
    rng = np.random.default_rng(seed)
    n, effect = int(rng.choice([50, 80, 130])), rng.choice([0, 0.5, 1, 2])
    X, age = _features(rng, n + NEW_SAMPLES, 100), rng.normal(size=n + NEW_SAMPLES)
    total = X[:, rng.choice(100, rng.choice([3, 30]), replace=False)].sum(axis=1)
    signal = effect * total / total.std() + 0.5 * age
    y = signal + rng.normal(size=len(X))
    if outcome == "survival":
        y = _censored(rng, signal, rng.uniform(0, rng.choice([1, 4]), len(X)))
    everything = _problem(X=X[:n], y=y[:n], covariates={"age": age[:n]})
    new = numeric_outcome(np.asarray(y[n:]))
    alone = np.arange(NEW_SAMPLES)
    scorer, target = numeric_scorer(new, alone, 0 * alone), numeric_target(everything)
    (way,) = outer_splitters(everything, 0).items()
    learners, tested, truths = learners_for(everything, EnsembleSettings(None)), {}, {}
    for name in models:
        tested[name] = nested(everything, (name, learners[name]), way, target)[0]
        fitted = learners[name](everything)
        predicted = fitted.predict(X[n:, fitted.columns], pl.DataFrame({"age": age[n:]}))
        truths[name] = float(scorer.metrics(predicted[:, 0])[target.metric])
    intervals = [tested[name].figures[target.metric] for name in models]
    intervals.append(tested["combined"].gain_over(tested["covariates"]))
    values = [*truths.values(), truths["combined"] - truths["covariates"]]
    return [(t > high) * 1 - (t < low) for t, (_, low, high) in zip(values, intervals, strict=True)]


def intervals(seeds: range, models: list[str]) -> None:
    print_row(["Outcome", *models, "added value"], True)
    for outcome in ("survival", "continuous"):
        sides = np.array(parallel_map(partial(_holds, outcome, models), seeds))
        print_row([outcome, *(f"{np.mean(each == 0):.1%}" for each in sides.T)])


def analyze(shared: Path) -> None:
    study = studies(shared).row(by_predicate=pl.col("name") == "breast_metabric", named=True)
    folder = shared / "studies/breast_metabric"
    with tempfile.TemporaryDirectory() as out:
        seconds, megabytes = run_python(
            *("-m", "fsrank", "analyze", folder / "matrix.parquet", "--out", out),
            *("--sheet", folder / "samples.csv", "--covariates", study["covariate_columns"]),
        )
    print(f"analyze on breast_metabric, with 15 covariates: {seconds:.0f} s, {megabytes:.0f} MB")


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("part", choices=["accuracy", "verdicts", "intervals", "analyze"])
    parser.add_argument("--studies", type=int, help="How many to generate of each kind.")
    parser.add_argument("--first-seed", type=int, default=0)
    parser.add_argument("--rscript", default="Rscript", help="of an R with glmnet")
    arguments = parser.parse_args()
    seeds = range(arguments.first_seed, arguments.first_seed + 1000)[: arguments.studies]
    warnings.simplefilter("ignore", fsrank.DataWarning)
    if arguments.part == "verdicts":
        verdicts(seeds)
    elif arguments.part == "intervals":
        intervals(seeds[: arguments.studies or 100], ["signature", "covariates", "combined"])
    elif arguments.part == "accuracy":
        accuracy(arguments.shared, arguments.rscript)
    else:
        analyze(arguments.shared)


if __name__ == "__main__":
    main()
