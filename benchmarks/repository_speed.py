"""The repository at scale, on the corpus and on a cluster. Each check prints its figures."""

import json
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
import timing
from lab import ONCE, differing, fsrank, lab, run_check

from fsrank.analysis.record import Results, results_of
from fsrank.data.problem import prepare
from fsrank.repository.jobs import backlog, inbox, steps
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store.queries import query, saved_queries
from fsrank.synthetic import planted

_PUBLISHED_NAMES = {
    "chi2": "chi_square",
    "forest": "random_forest",
    "relieff": "reliefF",
    "svm": "linearSVC",
    "naive_bayes": "naiveBayes",
}
STAGES = (
    (steps.ingest, lambda request: find_arrivals(request).ready),
    (steps.characterise, backlog.to_characterise),
    (steps.score, backlog.to_score),
    (steps.find_key_features, backlog.to_search),
    (steps.analyse, backlog.to_analyse),
)


def scale(folder: Path, _: Path) -> None:
    """1,000 stored datasets. One dataset's results stand in for those of all, but the model's."""
    request = lab.quick_request(folder, protocol="standard", repeats=8)
    computed: dict[object, object] = {}

    def once(function: Callable[..., object], *arguments: object, **options: object) -> object:
        if function not in computed:
            computed[function] = lab.here(function, *arguments, **options)
        return computed[function]

    def commit(seeds: range) -> list[float]:
        """The seconds that each dataset's five commits take."""
        for seed in seeds:
            lab.write_dataset(request.source / f"set_{seed}.csv", seed, shift=3)
        seconds = [
            [timing.seconds(partial(step, request, w, once), ONCE) for w in due(request)]
            for step, due in STAGES
        ]
        return [sum(each) for each in zip(*seconds, strict=True)]

    first = statistics.median(commit(range(20)))
    commit(range(20, 1000))
    retrain = partial(steps.retrain, request, *backlog.to_retrain(request), once)
    print(f"retraining: {timing.seconds(retrain, ONCE):.0f} s")
    last = statistics.median(commit(range(1000, 1010)))
    print(f"a dataset's four commits: {first:.3f} s when empty, {last:.3f} s with 1,000 stored")
    for seed in range(1000, 1010):  # back to the datasets of the model
        inbox.remove(request.repository, f"set_{seed}")
    print(f"database: {request.repository.snapshot.stat().st_size / 1e6:.0f} MB")
    print(f"sync with nothing new, whole command: {fsrank('sync', '--home', folder):.2f} s")
    print(f"idle tick: {timing.seconds(partial(backlog.has_work, request)):.2f} s")
    for name in saved_queries():
        inside, whole = (
            timing.seconds(partial(query, request.repository, name)),
            fsrank("sql", name, "--home", folder),
        )
        print(f"{name}: {inside:.2f} s, as a command {whole:.2f} s")


@contextmanager
def dask_cluster(folder: Path, workers: int) -> Iterator[str]:
    contact = folder / f"scheduler_{workers}.json"
    local = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
    options = (*local, "--scheduler-file", contact)
    with ExitStack() as stack:
        for role in [("scheduler", "--port", 0), *[("worker", "--nthreads", 1)] * workers]:
            command = lab.started(*role, *options, module="dask", stdout=subprocess.DEVNULL)
            stack.enter_context(command)
        yield json.loads(lab.eventually(lambda: contact.exists() and contact.read_text()))[
            "address"
        ]


def cluster(folder: Path, data: Path) -> None:
    """The corpus on one and on two one-thread workers."""
    seconds = {}
    for workers in (1, 2):
        with dask_cluster(folder, workers) as address:
            home = folder / f"home_{workers}"
            seconds[workers] = stage_seconds("sync", data, "--home", home, "--dask", address)
            print(f"{workers} worker(s): {seconds[workers]}")
    print(f"speed-up: { {key: round(seconds[1][key] / seconds[2][key], 2) for key in seconds[1]} }")
    print(f"local: {stage_seconds('sync', data, '--home', folder / 'local')}")
    print(f"views that differ: {differing(folder / 'home_2', folder / 'local')}")


def stage_seconds(*arguments: object, **options: Any) -> dict[str, float]:
    """Each stage's seconds, by when its lines appear. Ingest includes Prefect's start."""
    seconds: dict[str, float] = {}
    start = previous = time.perf_counter()
    with lab.started(*arguments, **options) as process:
        for line in process.stdout:
            stage = line.split(" ")[0]
            if stage in ("ingest", "characterise", "score", "retrain", "key"):
                seconds[stage] = seconds.get(stage, 0) + time.perf_counter() - previous
                previous = time.perf_counter()
        assert process.wait() == 0
    seconds["whole"] = time.perf_counter() - start
    return {stage: round(value, 1) for stage, value in seconds.items()}


# Clocks the functions that read and compute, in the process that runs the flows.
STOPWATCH = """
import importlib, os, sys, time

def clock(module_name, name):
    module = importlib.import_module(f"fsrank.{module_name}")
    real = getattr(module, name)

    def clocked(*arguments, **options):
        start = time.perf_counter()
        result = real(*arguments, **options)
        with open(os.environ["STOPWATCH"], "a") as log:
            print(time.perf_counter() - start, file=log)
        return result

    setattr(module, name, clocked)

def on_event(event, arguments):
    if event == "import" and arguments[0] == "fsrank.flows.sync":
        clock("io.files", "read_file")
        clock("repository.jobs.steps", "prepare")
        clock("repository.jobs.description", "metafeatures_and_hashes")
        clock("model_selection.pairs", "score_pairs")
        clock("metamodels.retraining", "train")
        clock("analysis.key_features", "find_key_features")
        clock("analysis.record", "results_of")

sys.addaudithook(on_event)
"""


def overhead(folder: Path, corpus: Path) -> None:
    """A sync of the corpus, against the time that it spends reading and computing."""
    log = folder / "stopwatch"
    environment = lab.environment_with(folder, STOPWATCH) | {"STOPWATCH": str(log)}
    home = folder / "home"
    seconds = stage_seconds("sync", corpus, "--home", home, env=environment)
    working = sum(map(float, log.read_text().split()))
    print(seconds, lab.rows(home, "SELECT count(*) FROM datasets"), lab.rows(home, "what_failed"))
    print(f"reading and computing: {working:.0f} s; overhead: {1 - working / seconds['whole']:.1%}")


def paper(folder: Path, corpus: Path) -> None:
    """The corpus under the `paper` protocol: time, memory, and agreement with the references."""
    command = ("sync", corpus, "--home", folder, "--protocol", "paper")
    command += ("--no-key-features", "--no-analysis")
    seconds, megabytes = timing.run_python("-m", "fsrank", *command)
    print(f"{seconds:.0f} s; all processes at most {megabytes:.0f} MB")
    print(f"a second sync: {fsrank(*command):.1f} s")

    reference = corpus / "reference"
    scores = query(Request(folder).repository, "FROM pair_scores")
    both = scores.join(
        pl.read_csv(reference / "pair_scores.csv"), ["dataset", "selector", "classifier"]
    )
    print(
        f"{both.height} scores differ by {(both['gmean'] - both['gmean_right']).abs().mean():.4f}"
    )
    published = pl.read_csv(reference / "published_ranking.csv").unpivot(index="dataset")
    selector = pl.col("selector").replace(_PUBLISHED_NAMES)
    name = pl.format("minmax_{}_{}", selector, pl.col("classifier").replace(_PUBLISHED_NAMES))
    ranks = scores.with_columns(variable=name).join(published, ["dataset", "variable"])
    agreement = pl.corr(-pl.col("gmean"), "value", method="spearman").fill_nan(0)
    spearman = ranks.group_by("dataset").agg(spearman=agreement)["spearman"]
    print(f"Spearman with the authors' rankings, {len(spearman)} datasets: {spearman.mean():.3f}")


def costs(folder: Path, corpus: Path) -> None:
    """The mean processor seconds of each step on one thread, commit included."""
    warm_up = folder / "warm-up"
    lab.write_dataset(warm_up / "inbox" / "small.csv", n_features=300)
    for request in (Request(warm_up), Request(folder / "home", corpus)):
        request.repository.prepare()
        means = {}
        for step, due in STAGES:
            start = time.process_time()
            names = lab.run(step, request, due(request))
            means[step.__name__] = round((time.process_time() - start) / len(names), 2)
    print(f"{len(names)} datasets: {means}")
    print(lab.rows(request.home, "SELECT avg(n_samples), avg(n_features) FROM datasets"))


def bulk(folder: Path, _: Path) -> None:
    """200 datasets with 20,000 effects each. The matrices are small, and the effects are random."""
    request, random = lab.quick_request(folder), np.random.default_rng(0)
    names = pl.Series("feature", [f"{number}_at" for number in range(20_000)])
    symbols = pl.Series("symbol", [f"GENE{number}" for number in random.permutation(20_000)])
    one = results_of(prepare(planted(20, 12, n_planted=2, shift=4)), 1, None)
    figures = one.features.drop("feature").columns

    def with_effects(*_: object) -> Results:
        features = pl.DataFrame(random.random((20_000, len(figures))), figures, orient="row")
        return replace(one, features=features.with_columns(names, symbols))

    for seed in range(200):
        lab.write_dataset(request.source / f"set_{seed}.csv", seed)
    lab.ingest(request)
    times = [
        _both(partial(steps.analyse, request, w, with_effects)) for w in backlog.to_analyse(request)
    ]
    print(f"a commit with its 20,000 rows, median of the last 20: {_medians(times[-20:])}")
    rows = sum(file.stat().st_size for file in request.repository.arrays.glob("*.parquet"))
    database = request.repository.snapshot.stat().st_size
    print(f"database: {database / 1e6:.1f} MB; rows: {rows / 1e6:.0f} MB")
    for where in ("gene = 'GENE7'", "symbol = 'GENE7'", "feature = '7_at'", "dataset = 'set_7'"):
        ask = partial(query, request.repository, f"FROM feature_effects WHERE {where}")
        print(f"{where}, {len(ask())} rows: {_medians([_both(ask) for _ in range(5)])}")
    ask = partial(query, request.repository, "recurring_genes")
    print(f"recurring_genes: {_medians([_both(ask)])}")


def _both(call: Callable[[], object]) -> tuple[float, float]:
    wall, processor = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - wall, time.process_time() - processor


def _medians(times: list[tuple[float, float]]) -> str:
    wall, processor = np.median(times, axis=0)
    return f"{wall:.3f} s ({processor:.3f} s of processor time)"


def demo(folder: Path, _: Path) -> None:
    """With nothing compiled, as after an install."""
    seconds = fsrank("demo", "--home", folder / "demo", NUMBA_CACHE_DIR=str(folder / "numba"))
    print(f"first demo: {seconds:.0f} s")


if __name__ == "__main__":
    run_check(__doc__, scale, cluster, overhead, paper, costs, bulk, demo)
