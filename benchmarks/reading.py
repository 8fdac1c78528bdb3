"""Time and memory of `fsrank.read` against `pandas.read_csv`, and how soon an endless file fails.

Each file is read twice in a process of its own. The first read is timed after the library is
imported, and so includes what it loads on first use. Memory is the first read's peak
above what the process held before.
"""

import argparse
import gzip
import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats

_MEASURE = """
import json, sys, threading, time, psutil
{setup}
process, peak = psutil.Process(), 0
def watch():
    global peak
    while True:
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.02)
before = process.memory_info().rss
threading.Thread(target=watch, daemon=True).start()
def timed():
    wall, cpu = time.perf_counter(), time.process_time()
    result = read(sys.argv[1])
    return time.perf_counter() - wall, time.process_time() - cpu, process.memory_info().rss
first, _, held = timed()
memory = max(peak, held) - before
print(json.dumps([*timed()[:2], first, memory]))
"""
READERS = {
    "fsrank": "from fsrank import read",
    "pandas": "from pandas import read_csv as read",
}
Values = Callable[[np.random.Generator, int], Floats]
VALUES: dict[str, Values] = {
    "4 decimals": lambda random, n: random.normal(8, 2, n).round(4),
    "17 digits": lambda random, n: random.normal(8, 2, n),
    "counts": lambda random, n: random.negative_binomial(1, 0.005, n),
    "30% NA": lambda random, n: np.where(random.random(n) < 0.3, np.nan, random.random(n).round(5)),
}
# Samples, features, whether samples are rows, and the values. All but the last two are 200 MB.
CASES = [
    (500, 58_000, True, "4 decimals"),
    (500, 58_000, False, "4 decimals"),
    (200, 55_000, True, "17 digits"),
    (200, 55_000, False, "17 digits"),
    (1000, 55_000, False, "counts"),
    (500, 62_000, False, "30% NA"),
    (58, 500_000, True, "4 decimals"),
    (58, 500_000, False, "4 decimals"),
    (500, 5_800, True, "4 decimals"),
    (500, 5_800, False, "4 decimals"),
]
ENDLESS = {
    "rows": (
        b"gene," + b",".join(b"s%d" % n for n in range(200)) + b"\n",
        b"g" + b",0" * 200 + b"\n",
    ),
    "one line": (b"", b"0,"),
    "empty lines": (b"gene,a,b\ng,1,2\n", b"\n"),
    "long cells": (b"gene,a,b\n", b"g" * 10_000 + b",1,2\n"),
}


def write_csv(path: Path, n_samples: int, n_features: int, in_rows: bool, values: Values) -> None:
    random = np.random.default_rng(0)
    samples = [f"s{at},{'ab'[at % 2]}" for at in range(n_samples)]
    genes = [f"G{at}" for at in range(n_features)]
    width = n_features if in_rows else n_samples
    # A few different lines, taken in turn, parse as slowly as all different ones.
    lines = [
        pl.Series(values(random, width))
        .fill_nan(None)
        .cast(pl.String)
        .fill_null("NA")
        .str.join(",")[0]
        for _ in range(16)
    ]
    with path.open("w") as file:
        if in_rows:
            file.write(f"sample,class,{','.join(genes)}\n")
        else:
            file.write(f"gene,{','.join(f's{at}' for at in range(n_samples))}\n")
        for at, name in enumerate(samples if in_rows else genes):
            file.write(f"{name},{lines[at % len(lines)]}\n")


def measure(reader: str, path: Path, repeats: int) -> list[float]:
    """The least of each: the second read's wall and processor time, the first's, and memory."""
    command = [sys.executable, "-c", _MEASURE.format(setup=READERS[reader]), str(path)]
    runs = [json.loads(subprocess.check_output(command)) for _ in range(repeats)]
    return np.min(runs, axis=0).tolist()


def time_refusal(path: Path, start: bytes, unit: bytes) -> str:
    """Inspect an archive that expands to 20 GB, with 2 GB of address space."""
    import resource

    member = gzip.compress(unit * (20_000_000 // len(unit)))
    path.write_bytes(gzip.compress(start) + member * 1000)
    began = time.perf_counter()
    result = subprocess.run(
        [sys.executable, "-m", "fsrank", "inspect", str(path)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30)),
        capture_output=True,
        text=True,
    )
    return f"{time.perf_counter() - began:.1f} s  {result.stderr.strip()[:110]}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--cases", type=int, nargs="*", default=range(len(CASES)))
    parser.add_argument("--no-pandas", action="store_true")
    parser.add_argument("--no-refusals", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "matrix.csv"
        for case in arguments.cases:
            n_samples, n_features, in_rows, values = CASES[case]
            write_csv(path, n_samples, n_features, in_rows, VALUES[values])
            wall, cpu, first, memory = measure("fsrank", path, arguments.repeats)
            n_cells = n_samples * n_features
            line = (
                f"{n_samples} x {n_features} in {'rows' if in_rows else 'columns'}, {values}, "
                f"{path.stat().st_size / 1e6:.0f} MB\n"
                f"  fsrank {wall:.2f} s ({cpu:.2f} CPU), first read {first:.2f} s, "
                f"{wall / n_cells * 1e9:.0f} ns a cell, {memory / (8 * n_cells):.1f} x the matrix"
            )
            if not arguments.no_pandas:
                peer = measure("pandas", path, 1 if in_rows else arguments.repeats)
                line += (
                    f"\n  pandas {peer[0]:.2f} s ({peer[1]:.2f} CPU), first read {peer[2]:.2f} s: "
                    f"{peer[0] / wall:.1f} and {peer[2] / first:.1f} times as long"
                )
            print(line, flush=True)
        for name, (start, unit) in {} if arguments.no_refusals else ENDLESS.items():
            print(f"endless {name:<12}{time_refusal(path.with_suffix('.gz'), start, unit)}")


if __name__ == "__main__":
    main()
