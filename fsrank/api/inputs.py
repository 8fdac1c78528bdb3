"""From what a Python caller passes to a `Problem`."""

import warnings
from collections.abc import Iterable
from typing import Any

from fsrank.data.problem import Problem, prepare
from fsrank.errors import DataWarning
from fsrank.io.arrays import as_dataset


def as_problem(X: Any, y: Any = None, **design: Any) -> Problem:
    """Take whatever `as_dataset` does, and warn of what was decided or left out."""
    problem = prepare(as_dataset(X, y, **design))
    warn_of(problem.notes, stacklevel=4)
    return problem


def warn_of(notes: Iterable[str], stacklevel: int = 3) -> None:
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=stacklevel)
