"""`fsrank.read`."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path

from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions, split_names
from fsrank.errors import DataWarning
from fsrank.io.files import read_file
from fsrank.io.tables.cells import as_text


def read(
    path: str | os.PathLike[str],
    label: str | None = None,
    sheet: str | os.PathLike[str] | None = None,
    *,
    subject: str | None = None,
    batch: str | None = None,
    classes: str | Iterable[object] | None = None,
    drop: str | Iterable[str] | None = None,
    kind: str | None = None,
    study: str | None = None,
) -> Dataset:
    """Read a matrix and its labels from a file in any supported format.

    Nothing is dropped or imputed: `.X` is samples by features, with NaN where a value is
    missing. `.y` is None if the file has no evident labels, and `.notes` says what was decided.

    Args:
        label: The column, row or GEO key that holds the classes.
        sheet: A sample sheet, joined by sample id, or a CLS file.
        subject: The column that says whose sample it is.
        batch: The column that holds the batch or site.
        classes: The classes that analyses of this dataset compare.
        drop: Columns that are not features.
        kind: counts, compositions, intensities or log; else it is detected.
        study: The study, which no recommendation for this dataset may learn from.
    """
    options = InputOptions(
        label=as_text(label),
        sheet=None if sheet is None else Path(sheet).expanduser(),
        subject=as_text(subject),
        batch=as_text(batch),
        classes=_names(classes),
        drop=_names(drop),
        kind=kind,
        study=study,
    )
    data = read_file(Path(path).expanduser(), options, need_labels=False)
    if data.source.candidates:
        warnings.warn(data.source.label_help, DataWarning, stacklevel=2)
    return data


def _names(given: str | Iterable[object] | None) -> tuple[str, ...]:
    items = [] if given is None else split_names(given) if isinstance(given, str) else given
    return tuple(name for item in items if (name := as_text(item)))
