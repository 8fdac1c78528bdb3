"""From what a Python caller passes to a `Problem`."""

import warnings
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from fsrank.data.dataset import Dataset
from fsrank.data.problem import Problem, prepare
from fsrank.errors import DataWarning, InputError
from fsrank.io.arrays import as_texts, from_arrays


def as_problem(
    X: Any, y: Any = None, subjects: Any = None, kind: str | None = None, study: str | None = None
) -> Problem:
    """Take a `Dataset`, or a matrix and its labels, and warn of whatever is left out."""
    data = as_dataset(X, y, subjects)
    stated = replace(
        data.options, kind=kind or data.options.kind, study=study or data.options.study
    )
    problem = prepare(replace(data, options=stated))
    warn_of(problem.notes, stacklevel=4)
    return problem


def as_dataset(X: Any, y: Any, subjects: Any) -> Dataset:
    if not isinstance(X, Dataset):
        return from_arrays(X, y, subjects)
    if y is not None:
        raise InputError("Pass either a dataset, or X and y, not both.")
    return (
        X if subjects is None else X.with_role("subject", as_texts(subjects, "subjects", len(X.X)))
    )


def warn_of(notes: Iterable[str], stacklevel: int = 3) -> None:
    for note in notes:
        warnings.warn(note, DataWarning, stacklevel=stacklevel)
