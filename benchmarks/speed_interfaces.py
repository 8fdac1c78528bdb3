"""Seconds and peak memory of each feature as users call it, each in a new process."""

import os
import signal
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import polars as pl
from shapes import SHAPES, generated
from timing import print_row, run_python, seconds

import fsrank
from fsrank.data.dataset import Dataset
from fsrank.synthetic import planted

CALLS = (
    "metafeatures(data)",
    "recommend(data)",
    "evaluate(data)",
    "key_features(data)",
    "analyze(data)",
    "predict(model, data)",
    "Boruta().fit(data)",
    "AutoClassifier().fit(data)",
    "Signature().fit(data)",
)
COMMANDS = {
    "inspect": ("inspect", "{file}"),
    "recommend, instant": ("recommend", "{file}", "--probe-repeats", "0"),
    "recommend": ("recommend", "{file}"),
    "evaluate": ("evaluate", "{file}"),
    "evaluate, paper": ("evaluate", "{file}", "--protocol", "paper"),
    "keygenes": ("keygenes", "{file}"),
    "analyze": ("analyze", "{file}", "--out", "{folder}/out", "--force"),
    "predict": ("predict", "{folder}/out/model.fsrank", "{file}"),
    "predict --signature --adapt": (
        *("predict", "{folder}/out/model.fsrank", "{file}"),
        *("--signature", "--adapt"),
    ),
    "add": ("add", "{file}", "--home", "{folder}/repository"),
    "sync (the flows)": ("sync", "--home", "{folder}/repository"),
    "export": ("export", "data", "--out", "{folder}/stored", "--home", "{folder}/repository"),
    "sql": ("sql", "best_pairs", "--home", "{folder}/repository"),
    "status": ("status", "--home", "{folder}/repository"),
    "report": ("report", "--out", "{folder}/page.html", "--home", "{folder}/repository"),
    "remove": ("remove", "data", "--home", "{folder}/repository"),
}


def write(data: Dataset, folder: Path) -> Path:
    """Genes in rows, with the classes in the second line."""
    assert data.y is not None
    (folder / "data").mkdir(parents=True)
    frame = pl.DataFrame(data.X.T, schema=data.samples, orient="row", nan_to_null=True)
    frame = frame.insert_column(0, pl.Series("gene", data.features))
    head = ",".join(frame.columns) + "\n" + ",".join(["label", *data.y]) + "\n"
    path = folder / "data" / "data.csv"
    path.write_text(head + frame.write_csv(include_header=False, float_precision=4))
    return path


def cell(*arguments: object, **environment: str) -> str:
    elapsed, megabytes = run_python(*arguments, **environment)
    return f"{elapsed:.1f} s, {megabytes:.0f} MB"


def command(name: str, file: Path) -> list[str]:
    """Python's arguments for one of `COMMANDS` or `CALLS`."""
    folder = file.parents[1]
    if name in CALLS:
        start = "import fsrank, sys; data, model = fsrank.read(sys.argv[1]), sys.argv[2]"
        return ["-c", f"{start}; fsrank.{name}", str(file), f"{folder}/out/model.fsrank"]
    return ["-m", "fsrank", *(part.format(file=file, folder=folder) for part in COMMANDS[name])]


def warm(files: dict[str, Path]) -> None:
    print_row(("Warm", *files), True)
    for name in (*COMMANDS, *CALLS):
        print_row((f"`{name}`", *(cell(*command(name, file)) for file in files.values())))


def cold(file: Path) -> None:
    """With nothing compiled yet. The features that are left out have no kernel."""
    print()
    print_row(("Cold", "Time and memory"), True)
    run_python(*command("add", file))
    for name in (
        "recommend",
        "evaluate",
        "keygenes",
        "analyze",
        "predict",
        "sync (the flows)",
        *CALLS[1:],
    ):
        with tempfile.TemporaryDirectory() as folder:
            print_row((f"`{name}`", cell(*command(name, file), NUMBA_CACHE_DIR=folder)))
    for arguments in (("-c", "import fsrank"), ("-m", "fsrank", "--help")):
        print(f"{arguments[-1]}: {min(run_python(*arguments)[0] for _ in range(3)):.2f} s")


def interrupts(file: Path) -> None:
    for name in ("evaluate", "keygenes", "analyze"):
        quiet = subprocess.DEVNULL
        process = subprocess.Popen(
            [sys.executable, *command(name, file)], stdout=quiet, stderr=quiet
        )
        time.sleep(4)
        start = time.perf_counter()
        process.send_signal(signal.SIGINT)
        process.wait()
        print(f"Ctrl-C stops `{name}` in {time.perf_counter() - start:.2f} s")


def threads() -> None:
    """The median of five pairs of runs, since a shared machine's speed drifts between runs."""
    for shape in ((100, 2000), (100, 20_000), (400, 2000)):
        data, gains = generated(*shape), {}
        calls = {
            "paper": partial(fsrank.evaluate, data, protocol="paper", repeats=10),
            "standard": partial(fsrank.evaluate, data, repeats=4),
            "key_features": partial(fsrank.key_features, data),
        }
        for name, call in calls.items():
            one, two = (partial(seconds, partial(call, threads=count), 1e-9) for count in (1, 2))
            ratios = sorted(one() / two() for _ in range(5))
            gains[name] = f"{ratios[2]:.2f} ({ratios[0]:.2f} to {ratios[-1]:.2f})"
        print(f"Two threads over one, {shape}: {gains}")


def paper_budget() -> None:
    data = planted(30, 6332, 3, 15)
    elapsed = seconds(partial(fsrank.key_features, data, paper_budget=True))
    print(f"Key features with the paper's budget: {elapsed:.0f} s")


def main(parts: list[str]) -> None:
    """`parts` are shapes, `cold`, `interrupts`, `threads` and `budget`; none for all."""
    parts = parts or [*SHAPES, "cold", "interrupts", "threads", "budget"]
    with tempfile.TemporaryDirectory() as folder:
        os.environ["FSRANK_HOME"] = folder
        file = cache(lambda shape: write(SHAPES[shape](), Path(folder, shape)))
        run_python("-c", "from fsrank.repository.jobs.warming import *; run_every_kernel()")
        run_python(*command("analyze", file("40 x 500")))  # matplotlib lists the fonts once
        if files := {shape: file(shape) for shape in parts if shape in SHAPES}:
            warm(files)
        if "cold" in parts:
            cold(file("100 x 2,000"))
        if "interrupts" in parts:
            interrupts(file("2,000 samples"))
    if "threads" in parts:
        threads()
    if "budget" in parts:
        paper_budget()


if __name__ == "__main__":
    main(sys.argv[1:])
