"""From what a Python caller passes to a `Problem`."""

import warnings
from dataclasses import replace
from typing import Any

from fsrank.dataset import Dataset
from fsrank.errors import DataWarning, InputError
from fsrank.problem import Problem, prepare
from fsrank.readers.arrays import as_texts, from_arrays


def as_problem(
    X: Any, y: Any = None, subjects: Any = None, kind: str | None = None, study: str | None = None
) -> Problem:
    """Take a `Dataset`, or a matrix and its labels, and warn of whatever is left out."""
    if not isinstance(X, Dataset):
        data = from_arrays(X, y, subjects)
    elif y is not None:
        raise InputError("Pass either a dataset, or X and y, not both.")
    elif subjects is not None:
        data = replace(X, subjects=as_texts(subjects, "subjects", len(X.X)))
    else:
        data = X
    stated = replace(
        data.options, kind=kind or data.options.kind, study=study or data.options.study
    )
    problem = prepare(replace(data, options=stated))
    for note in problem.notes:
        warnings.warn(note, DataWarning, stacklevel=3)
    return problem
