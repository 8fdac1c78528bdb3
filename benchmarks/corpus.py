"""The public datasets that the benchmarks run on."""

import argparse
from collections.abc import Iterator
from pathlib import Path

from fsrank.data.problem import Problem, prepare
from fsrank.io.files import read_file
from fsrank.io.folder import dataset_files, dataset_name
from fsrank.io.sidecar import read_sidecar


def argument_parser(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="the public data")
    return parser


def problems(shared: Path, part: str, every: int = 1) -> Iterator[Problem]:
    """The datasets of `paper` or `extra`."""
    for path in sorted(dataset_files(shared / "corpus" / part))[::every]:
        yield prepare(read_file(path, read_sidecar(path)))


def problem_named(shared: Path, name: str) -> Problem:
    paths = (
        path for part in ("paper", "extra") for path in dataset_files(shared / "corpus" / part)
    )
    path = next(path for path in paths if dataset_name(path) == name)
    return prepare(read_file(path, read_sidecar(path)))
