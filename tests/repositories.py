"""Tiny datasets, and ways to put them through a repository."""

import os
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from functools import cache
from tempfile import TemporaryDirectory

import polars as pl
import psutil

from fsrank.repository.jobs import attempts, backlog, steps
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.queries import query
from fsrank.repository.store.repository import Repository
from fsrank.repository.store.snapshot import published
from fsrank.synthetic import planted

QUICK = ("--protocol", "paper", "--repeats", "1")
RESULTS = (
    "files",
    "metafeatures",
    "pair_scores",
    "pair_curves",
    "recommendations",
    "metamodel_evaluations",
    "metamodel_summary",
    "metamodel_tests",
    "key_features",
    "key_feature_accuracy",
    "performance",
    "signatures",
    "feature_effects",
    "pooled_effects",
    "transfers",
)


def write_dataset(file, seed=0, *, labelled=True, **design):
    """A CSV file that looks as if its copy ended long ago."""
    data = planted(**{"n_samples": 20, "n_features": 12, "n_planted": 2} | design, seed=seed)
    return write_data(file, data, labelled)


def write_data(file, data, labelled=True):
    table = pl.DataFrame(data.X, schema=data.features, orient="row")
    table = table.insert_column(0, pl.Series("sample", data.samples))
    if labelled:
        table = table.with_columns(label=pl.Series(list(data.y)))
    write(file, table.write_csv())
    return data


def write_studies(folder, studies, question="q"):
    for data in studies:
        write_data(folder / f"{data.name}.csv", data)
        write(folder / f"{data.name}.csv.toml", f'question = "{question}"')


def write(file, text):
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)
    os.utime(file, (1e9, 1e9))


def quick_request(home, **options):
    request = Request(home, **{"protocol": "paper", "repeats": 1} | options).checked()
    repository = request.repository
    if not (repository.live.exists() or repository.snapshot.exists()):
        repository.private.mkdir(parents=True, exist_ok=True)
        for file in (repository.live, repository.snapshot):
            file.write_bytes(empty_database())
    repository.prepare()
    return request


@cache
def empty_database():
    """Made once, since the migrations take longer than most tests."""
    with TemporaryDirectory() as folder:
        (repository := Repository.at(folder)).prepare()
        return repository.live.read_bytes()


def here(function, *arguments, **options):
    return function(*arguments, **options, threads=1, progress=None)


def run(step, request, works):
    """What the flows do with a step, without Prefect. Returns the names worked on."""
    for work in works:
        try:
            step(request, work, here)
        except Exception as error:
            attempts.record_error(request.repository, work, error)
    return [work.topic for work in works]


def ingest(request):
    read = run(steps.ingest, request, find_arrivals(request).ready)
    return read + run(steps.ingest, request, find_arrivals(request, with_retries=False).ready)


def score(request):
    ingest(request)
    run(steps.renew, request, backlog.to_renew(request))
    run(steps.characterise, request, backlog.to_characterise(request))
    return run(steps.score, request, backlog.to_score(request))


def analyse(request):
    ingest(request)
    return run(steps.analyse, request, backlog.to_analyse(request))


def pool(request):
    ingest(request)
    return run(steps.pool, request, backlog.to_pool(request))


def transfer(request):
    pool(request)
    return run(steps.transfer, request, backlog.to_transfer(request))


def every_step(request):
    score(request)
    run(steps.retrain, request, backlog.to_retrain(request))
    run(steps.find_key_features, request, backlog.to_search(request))
    analyse(request)
    transfer(request)


def rows(home, sql):
    return query(Layout.at(home), sql).rows()


def column(home, sql):
    return [value for (value,) in rows(home, sql)]


def results(home):
    with published(Layout.at(home)) as session:
        tables = {
            view: session.connection.sql(f"FROM {view} ORDER BY ALL").fetchall() for view in RESULTS
        }
    return tables | {"failures": rows(home, "what_failed")}  # less their times


@contextmanager
def started(*arguments, module="fsrank", **options):
    """A running command, whose output is in `.stdout`. Nothing of it outlives the block."""
    command = [sys.executable, "-m", module, *map(str, arguments)]
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(command, **output | options) as process:
        try:
            yield process
        finally:
            for each in family(process):
                with suppress(psutil.NoSuchProcess):
                    each.kill()


def family(process):
    if process.poll() is not None:
        return []
    parent = psutil.Process(process.pid)
    return [parent, *parent.children(recursive=True)]


def alive(processes):
    def is_alive(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if is_alive(process)]


def read_until(process, text):
    seen = []
    for line in process.stdout:
        if text in line:
            return line
        seen.append(line)
    raise AssertionError(f"No {text!r} in:\n{''.join(seen)}")


def eventually(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.2)
    return value


def environment_with(folder, code):
    """An environment in which every Python process first runs `code`."""
    write(folder / "sitecustomize.py", code)
    paths = filter(None, [str(folder), os.getenv("PYTHONPATH")])
    return os.environ | {"PYTHONPATH": os.pathsep.join(paths)}
