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


def files(shared: Path, part: str) -> list[Path]:
    """The datasets of `paper` or `extra`."""
    return sorted(dataset_files(shared / "corpus" / part))


def problem_in(path: Path) -> Problem:
    return prepare(read_file(path, read_sidecar(path)))


def problems(shared: Path, part: str, every: int = 1) -> Iterator[Problem]:
    return map(problem_in, files(shared, part)[::every])


def problem_named(shared: Path, name: str) -> Problem:
    paths = [*files(shared, "paper"), *files(shared, "extra")]
    return problem_in(next(path for path in paths if dataset_name(path) == name))
