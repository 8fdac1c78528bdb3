"""A Python caller's matrix, as the table that a file would give."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.limits import check_shape
from fsrank.io.tables import vocabulary
from fsrank.io.tables.cells import as_text, distinct_names
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Axis, Table


def as_table(X: Any, named: list[str], all_features: bool) -> Table:
    """Samples are rows. A frame's text becomes fields; with `all_features`, only if `named`."""
    if isinstance(X, Dataset):
        rows = _axis("row", X.samples, X.obs[:, 1:])
        return Table(X.source.format, X.X, rows, Axis("column", len(X.features), X.features))
    if is_anndata(X):
        from fsrank.io.formats.h5ad import anndata_table

        check_shape(*X.shape)
        return anndata_table(X, InputOptions())
    index, texts = index_of(X), _text_columns(X, named, all_features)
    if texts:
        X = X.drop(list(texts)) if index is None else X.drop(columns=list(texts))
    values = _as_matrix(X)
    samples = [str(name) for name in (range(len(values)) if index is None else index)]
    is_numbered = index is None or index.dtype.kind in "iu"
    # Frames that were stacked repeat their row numbers, and those are no subjects.
    rows = _axis("row", distinct_names(samples) if is_numbered else samples, texts)
    features = getattr(X, "columns", (f"x{column}" for column in range(values.shape[1])))
    table = Table("arrays", values, rows, Axis("column", values.shape[1], list(map(str, features))))
    if is_numbered and (field := best_names(rows)) and vocabulary.names_an_id(field):
        name_rows(table, field)
    if others := [name for name in rows.fields if name not in (*named, rows.title)]:
        table.notes.append(f"Kept out of the matrix, as text: {listing(others)}.")
    return table


def _axis(word: str, names: Any, frame: Any) -> Axis:
    """The rows or columns of a matrix, with a field for each column of a frame."""
    axis = Axis(word, len(names), [as_text(name) or "" for name in names])
    for name, column in columns_of(frame).items():
        axis.add_field(name, [as_text(value) for value in column.to_list()])
    return axis


def columns_of(frame: Any) -> dict[str, Any]:
    if isinstance(frame, Mapping):
        return {str(name): values for name, values in frame.items()}
    if hasattr(frame, "columns"):
        columns = (
            frame.get_columns() if hasattr(frame, "get_columns") else [c for _, c in frame.items()]
        )
        return dict(zip(distinct_names(list(map(str, frame.columns))), columns, strict=True))
    return {str(frame.name or "covariate"): frame} if hasattr(frame, "to_numpy") else {}


def index_of(values: Any) -> Any:
    """A pandas object's index. A list's `index` is a method."""
    index = getattr(values, "index", None)
    return index if hasattr(index, "equals") else None


def is_anndata(X: Any) -> bool:
    return hasattr(X, "obs_names")


def _text_columns(X: Any, named: list[str], all_features: bool) -> dict[Any, Any]:
    """A frame's columns of words or ids. Numbers with a few words among them are a mistake."""
    if not hasattr(X, "dtypes"):
        return {}
    roles = (vocabulary.LABEL, vocabulary.BATCH_FIELD)
    found = {}
    for name, kind in zip(X.columns, X.dtypes, strict=True):
        if kind.kind in "biuf" if hasattr(kind, "kind") else _is_numeric(kind):
            continue
        if X[name].shape != (len(X),):
            raise InputError(f"X has two columns called {name}. Rename one.")
        cells = [text for text in map(as_text, X[name].to_list()) if text]
        has_words = 2 * sum(map(bool, map(vocabulary.NUMBER.fullmatch, cells))) < len(cells)
        has_role = vocabulary.names_an_id(str(name)) or vocabulary.is_named(str(name), *roles)
        is_named = any(find_field([str(name)], each) for each in named)
        if is_named or ((has_words or has_role) and not all_features):
            found[name] = X[name]
    return found


def _is_numeric(kind: Any) -> bool:
    return kind.is_numeric() or str(kind) in ("Boolean", "Null")


def _as_matrix(X: Any) -> Floats:
    if len(getattr(X, "shape", ())) == 2:
        check_shape(*X.shape)
    if hasattr(X, "toarray"):
        X = X.toarray()
    elif np.ma.isMaskedArray(X):
        X = np.ma.filled(X.astype(np.float64), np.nan)
    elif hasattr(X, "collect_schema"):
        _check_polars_types(X.collect_schema())
    try:
        array = np.asarray(X.to_numpy() if hasattr(X, "to_numpy") else X)
    except ValueError:
        raise InputError("The rows of X differ in length. Use NaN for a missing value.") from None
    if array.ndim != 2:
        found = f"has shape {array.shape}" if array.ndim else f"is one {type(X).__name__}"
        raise InputError(
            f"X must be a matrix of samples by features, but it {found}. "
            "To read a file, use fsrank.read(path)."
        )
    check_shape(*array.shape)
    if array.dtype.kind in "biuf":
        return array.astype(np.float64, copy=False)
    if array.dtype.kind not in "OUS":
        raise InputError(f"X must hold real numbers, not {array.dtype}.")
    names = list(getattr(X, "columns", range(array.shape[1])))
    return np.column_stack([_numbers(*each) for each in zip(array.T, names, strict=True)])


def _check_polars_types(schema: Any) -> None:
    if other := [name for name, kind in schema.items() if not _is_numeric(kind)]:
        raise InputError(f"X has text among its values. Drop these columns: {listing(other)}.")


def _numbers(cells: Any, column: object) -> Floats:
    try:
        return cells.astype(np.float64)
    except TypeError, ValueError:
        values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            values[row] = np.nan if as_text(cell) is None else cell
        except TypeError, ValueError:
            raise InputError(
                f"X has text among its values: {str(cell)!r} in row {row}, column {column}. "
                "Drop columns of ids and labels, and use NaN for a missing value."
            ) from None
    return values
