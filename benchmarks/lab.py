"""What the checks of a repository share."""

import argparse
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

import repositories
from timing import run_python

lab = repositories
"""The tests' helpers, which write datasets, start commands and read results."""
ONCE = 1e-9
"""A budget for `timing.seconds` that allows one run, for calls that change the repository."""


def fsrank(*arguments: object, **environment: str) -> float:
    """Run a command, and return its seconds."""
    return run_python("-m", "fsrank", *arguments, **environment)[0]


def differing(one: Path, other: Path) -> list[str]:
    ours, theirs = lab.results(one), lab.results(other)
    return [view for view in ours if ours[view] != theirs[view]]


def run_check(description: str | None, *functions: Callable[[Path, Path], None]) -> None:
    """Call the one that the command line names, with an empty folder and a copy of the corpus."""
    checks = {function.__name__: function for function in functions}
    parser = argparse.ArgumentParser(description=description)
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
