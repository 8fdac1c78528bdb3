"""From a command's file and options to what the public functions take."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from fsrank.cli.printing import print_notes, remark
from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions
from fsrank.errors import DataWarning, InputError
from fsrank.io.files import read_file
from fsrank.io.sidecar import read_sidecar


def load(file: Path, options: InputOptions, known: Sequence[str] | None = None) -> Dataset:
    """Labels are needed, unless the features of a model are `known`."""
    data = read_file(file, options, need_labels=known is None, known_features=known)
    # Computing needs a sample's values together, and this spares holding the matrix both ways.
    return replace(data, X=np.ascontiguousarray(data.X))


def load_cohort(file: Path, options: InputOptions, is_one_of_several: bool) -> Dataset:
    """Among several files, one may have a sheet of its own, or its labels within it."""
    if not (is_one_of_several and options.sheet):
        return load(file, options)
    if read_sidecar(file).sheet:
        return load(file, replace(options, sheet=None))
    try:
        return load(file, options)
    except InputError:
        with suppress(InputError):
            return load(file, replace(options, sheet=None))
        raise


@contextmanager
def noting() -> Iterator[list[str]]:
    """Print what a Python caller would be warned of as notes, and collect those."""
    notes: list[str] = []

    def show(message: Any, category: type[Warning], *_: Any) -> None:
        if category is DataWarning:
            notes.append(str(message))
            print_notes(notes[-1:])
        else:
            remark(f"Warning: {message}")

    with warnings.catch_warnings():
        warnings.simplefilter("always", DataWarning)
        warnings.showwarning = show  # type: ignore[assignment]
        yield notes
