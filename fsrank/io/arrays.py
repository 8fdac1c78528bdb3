"""From the arrays and frames of a Python caller to a `Dataset`."""

from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Texts
from fsrank.data.dataset import Dataset, names_frame
from fsrank.errors import InputError, listing
from fsrank.io.limits import check_classes, check_shape
from fsrank.io.tables.cells import as_text, distinct_names


def from_arrays(X: Any, y: Any, subjects: Any = None) -> Dataset:
    """Take a NumPy array, nested lists, a SciPy sparse matrix, or a Polars or pandas frame."""
    check_indexes({"X": X, "y": y, "subjects": subjects})
    values = _as_matrix(X)
    n_samples, n_features = values.shape
    labels = None if y is None else as_texts(y, "y", n_samples)
    if labels is not None:
        check_classes(len(set(labels) - {None}))
    index = _index_of(X)
    if hasattr(X, "columns"):
        features = distinct_names([str(name) for name in X.columns])
    else:
        features = [f"x{column}" for column in range(n_features)]
    samples = [str(name) for name in (range(n_samples) if index is None else index)]
    data = Dataset(values, names_frame("sample", samples), names_frame("feature", features))
    if subjects is not None:
        data = data.with_role("subject", as_texts(subjects, "subjects", n_samples))
    return data if labels is None else data.with_role("label", labels)


def as_texts(values: Any, what: str, n_samples: int) -> Texts:
    """One string for each sample, or None where it has none. 1.0 and 1 both give "1"."""
    plain = values.to_numpy() if hasattr(values, "to_numpy") else values
    array = np.asarray(plain, dtype=None if isinstance(plain, np.ndarray) else object)
    if array.ndim == 2 and array.shape[1] == 1:
        array = array[:, 0]
    if array.ndim != 1:
        found = f"has shape {array.shape}" if array.ndim else f"is one {type(values).__name__}"
        raise InputError(f"{what} must hold one value for each sample, but it {found}.")
    if len(array) != n_samples:
        raise InputError(
            f"X has {n_samples} rows, but {what} has {len(array)} values. "
            "X must have one row for each sample."
        )
    return np.array([as_text(value) for value in array], dtype=object)


def _index_of(values: Any) -> Any:
    """A pandas object's index. A list's `index` is a method."""
    index = getattr(values, "index", None)
    return index if hasattr(index, "equals") else None


def check_indexes(arguments: dict[str, Any]) -> None:
    """Refuse pandas objects whose rows may be different samples."""
    indexes = [(name, _index_of(values)) for name, values in arguments.items()]
    indexed = [(name, index) for name, index in indexes if index is not None]
    for name, index in indexed[1:]:
        first, expected = indexed[0]
        if not index.equals(expected):
            raise InputError(
                f"{first} and {name} have different indexes, so their rows may be different "
                f"samples. Align them with {name}.loc[{first}.index], or pass {name}.to_numpy() "
                "to pair them by position."
            )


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
    if other := [
        name
        for name, kind in schema.items()
        if not (kind.is_numeric() or str(kind) in ("Boolean", "Null"))
    ]:
        raise InputError(f"X has text among its values. Drop these columns: {listing(other)}.")


def _numbers(cells: Any, column: object) -> Floats:
    try:
        return cells.astype(np.float64)
    except (TypeError, ValueError):
        values = np.empty(len(cells))
    for row, cell in enumerate(cells):
        try:
            values[row] = np.nan if as_text(cell) is None else cell
        except (TypeError, ValueError):
            raise InputError(
                f"X has text among its values: {str(cell)!r} in row {row}, column {column}. "
                "Drop columns of ids and labels, and use NaN for a missing value."
            ) from None
    return values
