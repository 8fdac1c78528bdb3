"""The repository under kills, at scale and on a cluster. Each check prints its figures.

python benchmarks/repository.py kills | restart | scale | cluster | overhead | paper | costs | demo
"""

import argparse
import json
import os
import random
import shutil
import signal
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import polars as pl
import repositories as lab
from timing import run_python

from fsrank.jobs import backlog, inbox, steps
from fsrank.jobs.arrivals import find_arrivals
from fsrank.jobs.request import Request
from fsrank.store.queries import query, saved_queries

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
)


def fsrank(*arguments: object, **environment: str) -> float:
    """Run a command, and return its seconds."""
    return run_python("-m", "fsrank", *arguments, **environment)[0]


def timed(function: Callable[..., object], *arguments: object) -> float:
    """One call only, since these change the repository."""
    start = time.perf_counter()
    function(*arguments)
    return time.perf_counter() - start


def differing(one: Path, other: Path) -> list[str]:
    ours, theirs = lab.results(one), lab.results(other)
    return [view for view in ours if ours[view] != theirs[view]]


def kills(folder: Path, _: Path) -> None:
    """30 kills, each at a random moment of the start or of the work that follows it."""
    for seed in range(12):
        lab.write_dataset(folder / "data" / f"set_{seed}.csv", seed, n_samples=30, n_features=40)
    lab.write(folder / "data" / "bad.csv", "")
    chance, killed, rounds, lost, last_steps = random.Random(0), 0, 0, 0, []
    sync = ("sync", folder / "data", *lab.QUICK, "--home")
    fsrank(*sync, folder / "clean")
    while killed < 30:
        rounds += 1
        home, reported, finished = folder / f"round_{rounds}", set[str](), False
        while not finished:
            with lab.started(*sync, home, start_new_session=True) as process:
                lines = []
                if killed < 30:
                    # After a random number of steps, and up to a step's length into the next.
                    lines = [process.stdout.readline() for _ in range(chance.randrange(12))]
                    time.sleep(chance.uniform(0, 0.3 if len(lines) > 1 else 3))
                    if process.poll() is None:
                        (os.killpg if killed % 2 else os.kill)(process.pid, signal.SIGKILL)
                lines += process.stdout.readlines()  # ends only when every child has gone too
                finished = process.wait() == 0
            done = [line.partition(":")[0] for line in lines if ": " in line]
            done = [
                step for step in done if step.startswith(("ingest", "char", "sco", "ret", "key"))
            ]
            lost += len(reported.intersection(done))
            reported.update(done)
            if not finished:
                assert process.returncode == -signal.SIGKILL, lines
                killed += 1
                last_steps.append(done[-1].split()[0] if done else "start")
        print(
            f"after {killed} kills, views unlike a clean run's: {differing(home, folder / 'clean')}"
        )
    print(f"finished steps that were repeated: {lost}")
    print("killed after:", {step: last_steps.count(step) for step in sorted(set(last_steps))})


def restart(folder: Path, _: Path) -> None:
    """How soon work resumes after `serve` is killed, and how soon Ctrl-C ends it."""
    for seed in range(12):
        lab.write_dataset(folder / "inbox" / f"set_{seed}.csv", seed)
    serve = ("serve", "--home", folder, "--port", 0)
    with lab.started(*serve) as process:
        lab.read_until(process, "ingest set_0")
        process.kill()
    start = time.perf_counter()
    with lab.started(*serve, start_new_session=True) as process:
        lab.read_until(process, " set_")
        print(f"restart to the first commit: {time.perf_counter() - start:.1f} s")
        lab.read_until(process, "score ")
        os.killpg(process.pid, signal.SIGINT)
        print(f"Ctrl-C to the end of serve: {timed(process.stdout.read):.2f} s")
    with lab.started("sync", "--home", folder, start_new_session=True) as process:
        lab.read_until(process, "score ")
        os.killpg(process.pid, signal.SIGINT)
        print(f"Ctrl-C to the end of sync: {timed(process.stdout.read):.2f} s")


def scale(folder: Path, _: Path) -> None:
    """1,000 stored datasets. One dataset's results stand in for those of all, but the model's."""
    request = lab.quick_request(folder, protocol="standard", repeats=8)
    computed: dict[object, object] = {}

    def once(function: Callable[..., object], *arguments: object, **options: object) -> object:
        if function not in computed:
            computed[function] = lab.here(function, *arguments, **options)
        return computed[function]

    def commit(seeds: range) -> list[float]:
        """The seconds that each dataset's four commits take."""
        for seed in seeds:
            lab.write_dataset(request.source / f"set_{seed}.csv", seed, shift=3)
        seconds = [[timed(step, request, w, once) for w in due(request)] for step, due in STAGES]
        return [sum(each) for each in zip(*seconds, strict=True)]

    first = statistics.median(commit(range(20)))
    commit(range(20, 1000))
    print(f"retraining: {timed(steps.retrain, request, *backlog.to_retrain(request), once):.0f} s")
    last = statistics.median(commit(range(1000, 1010)))
    print(f"a dataset's four commits: {first:.3f} s when empty, {last:.3f} s with 1,000 stored")
    for seed in range(1000, 1010):  # back to the datasets of the model
        inbox.remove(request.repository, f"set_{seed}")
    print(f"database: {request.repository.snapshot.stat().st_size / 1e6:.0f} MB")
    print(f"sync with nothing new, whole command: {fsrank('sync', '--home', folder):.2f} s")
    print(f"idle tick: {timed(backlog.has_work, request):.2f} s")
    for name in saved_queries():
        inside, whole = (
            timed(query, request.repository, name),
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
            if (stage := line.split(" ")[0]) in (
                "ingest",
                "characterise",
                "score",
                "retrain",
                "key",
            ):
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
        clock("readers.files", "read_file")
        clock("jobs.steps", "prepare")
        clock("jobs.description", "metafeatures_and_marks")
        clock("evaluation.engine", "cross_validate")
        clock("metamodels.retraining", "train")
        clock("keyfeatures.search", "find_key_features")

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
    command = ("sync", corpus, "--home", folder, "--protocol", "paper", "--no-key-features")
    seconds, megabytes = run_python("-m", "fsrank", *command)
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


def demo(folder: Path, _: Path) -> None:
    """With nothing compiled, as after an install."""
    seconds = fsrank("demo", "--home", folder / "demo", NUMBA_CACHE_DIR=str(folder / "numba"))
    print(f"first demo: {seconds:.0f} s")


def main() -> None:
    checks = {
        check.__name__: check
        for check in (kills, restart, scale, cluster, overhead, paper, costs, demo)
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("check", choices=checks)
    parser.add_argument("shared", type=Path, nargs="?", default=Path("../shared"))
    parser.add_argument("--every", type=int, default=1, help="use every Nth dataset of the corpus")
    arguments = parser.parse_args()
    with TemporaryDirectory() as folder:
        work, corpus = Path(folder, "work"), Path(folder, "corpus")
        work.mkdir()
        corpus.mkdir()
        (corpus / "reference").symlink_to(arguments.shared.resolve() / "reference")
        for file in sorted(arguments.shared.glob("corpus/paper/*"))[:: arguments.every]:
            shutil.copy2(file, corpus)
        checks[arguments.check](work, corpus)


if __name__ == "__main__":
    main()
