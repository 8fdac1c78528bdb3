"""From the arrays, frames and AnnData of a Python caller to a `Dataset`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Texts
from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions, split_names
from fsrank.errors import InputError, listing
from fsrank.io.assembly import assemble, with_features_from_obs
from fsrank.io.limits import check_shape
from fsrank.io.tables import vocabulary
from fsrank.io.tables.annotation import set_aside_annotation, set_aside_named, spelled_as_in
from fsrank.io.tables.cells import as_text, distinct_names
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.naming import best_names, name_rows
from fsrank.io.tables.table import Axis, Table


def as_dataset(
    X: Any,
    y: Any = None,
    *,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    kind: str | None = None,
    study: str | None = None,
    known_features: list[str] | None = None,
    all_features: bool = False,
) -> Dataset:
    """Take a `Dataset`, an AnnData, a Polars or pandas frame, an array or a sparse matrix.

    `y`, `subjects` and `batches` are values, or the name of a column, or "none". `covariates` is a
    frame, a dict, or names of columns. A frame's columns that describe the samples go to `obs`,
    unless they are `known_features`; with `all_features`, only those named here do.
    """
    check_indexes(
        {"X": X, "y": y, "subjects": subjects, "batches": batches, "covariates": covariates}
    )
    given = {"label": y, "subject": subjects, "batch": batches}
    options = X.options if isinstance(X, Dataset) else InputOptions()
    options = replace(options, kind=kind or options.kind, study=study or options.study)
    if isinstance(X, Dataset) and all(each is None for each in (*given.values(), covariates)):
        return with_features_from_obs(replace(X, options=options), known_features or [])
    roles = vars(X.roles) if isinstance(X, Dataset) else _saved_roles(X)
    stated = {role: column for role, column in roles.items() if column and role != "cohort"}
    stated |= {role: name for role, name in given.items() if isinstance(name, str)}
    if covariates is not None:
        stated["covariates"] = _names(covariates)
    table = _table(X, replace(options, **stated).field_names, all_features)
    verbatim = _text_roles(X) if isinstance(X, Dataset) else set()
    n_samples = len(table.values)
    for (role, values), what in zip(given.items(), ("y", "subjects", "batches"), strict=True):
        if values is not None and not isinstance(values, str):
            stated[role] = table.rows.add_field(role, as_texts(values, what, n_samples))
            verbatim.add(stated[role])
    for name, values in _columns(covariates).items():
        table.rows.fields[name] = as_texts(values, f"the covariate {name}", n_samples)
        if not _holds_numbers(values):
            verbatim.add(name)
        for column in table.columns.called(name):
            table.leave_out(column, "a covariate")
    options = replace(options, **stated)
    if all_features and not isinstance(X, Dataset):
        options = replace(options, label=options.label or "none")
    if isinstance(X, Dataset):
        data = _redesigned(X, table, options, verbatim)
        return with_features_from_obs(data, known_features or [])
    known = spelled_as_in(table, known_features or [])
    if all_features:
        set_aside_named(table, options)
    else:
        set_aside_annotation(table, options, known)
    data = assemble(table, options, "dataset", known, verbatim)
    if data.censored is not None and (data.censored > 0).any():
        # In memory, infinity comes of a division by zero, and is refused where it is used.
        data = replace(data, X=data.marked(), censored=None)
    if data.y is not None:
        return data
    choices = (
        f" These could be: {listing(data.source.candidates)}." if data.source.candidates else ""
    )
    advice = f"There are no labels. Pass y: a value for each sample, or a column's name.{choices}"
    return replace(data, source=replace(data.source, label_help=advice))


def from_arrays(X: Any, y: Any, subjects: Any = None) -> Dataset:
    return as_dataset(X, y, subjects=subjects, all_features=True)


def _text_roles(data: Dataset) -> set[str]:
    """The columns that were tidied when they got their roles."""
    roles = data.roles
    texts = [name for name in roles.covariates if not data.obs[name].dtype.is_numeric()]
    return set(filter(None, [roles.label, roles.subject, roles.batch, roles.cohort, *texts]))


def _redesigned(data: Dataset, table: Table, options: InputOptions, verbatim: set[str]) -> Dataset:
    """The dataset with other roles. What was said of the old label no longer holds."""
    is_same = options.label == data.roles.label
    options = options if is_same or data.y is None else replace(options, classes=())
    table.notes += data.notes if is_same else data.source.notes
    set_aside_named(table, options)
    new, kept = (
        assemble(table, replace(options, keep=()), data.name, verbatim=verbatim),
        table.columns.kept,
    )
    return replace(
        new,
        options=replace(new.options, keep=options.keep),
        roles=replace(new.roles, cohort=data.roles.cohort),
        var=data.var.filter(kept),
        censored=None if data.censored is None else data.censored[:, kept],
        notes=tuple(dict.fromkeys(new.notes)),
        source=replace(
            data.source,
            candidates=new.source.candidates,
            label_help=new.source.label_help,
            groupings=new.source.groupings,
        ),
    )


def _saved_roles(X: Any) -> dict[str, Any]:
    """The roles that `Dataset.to_anndata` wrote, as far as their columns are still there."""
    saved = X.uns.get("fsrank", {}) if _is_anndata(X) else {}
    roles = {role: saved[role] for role in ("label", "subject", "batch") if role in saved}
    roles = {role: column for role, column in roles.items() if column in X.obs}
    return roles | {
        "covariates": tuple(filter(lambda name: name in X.obs, saved.get("covariates", ())))
    }


def _names(covariates: Any) -> tuple[str, ...]:
    if isinstance(covariates, str):
        return tuple(split_names(covariates))
    names = list(_columns(covariates) or covariates)
    if not all(isinstance(name, str) for name in names):
        raise InputError("covariates must be a frame, a dict of columns, or names of columns.")
    return tuple(names)


def _columns(frame: Any) -> dict[str, Any]:
    if isinstance(frame, Mapping):
        return {str(name): values for name, values in frame.items()}
    if hasattr(frame, "columns"):
        columns = (
            frame.get_columns() if hasattr(frame, "get_columns") else [c for _, c in frame.items()]
        )
        return dict(zip(distinct_names(list(map(str, frame.columns))), columns, strict=True))
    return {str(frame.name or "covariate"): frame} if hasattr(frame, "to_numpy") else {}


def _holds_numbers(values: Any) -> bool:
    is_category = str(getattr(values, "dtype", "")) == "category"
    return not is_category and not any(isinstance(value, str) for value in values)


def _is_anndata(X: Any) -> bool:
    return hasattr(X, "obs_names")


def _table(X: Any, named: list[str], all_features: bool) -> Table:
    if isinstance(X, Dataset):
        rows = described_axis("row", X.samples, X.obs[:, 1:])
        return Table(X.source.format, X.X, rows, Axis("column", len(X.features), X.features))
    if _is_anndata(X):
        if X.X is None:
            raise InputError("This AnnData has no X. Put the matrix there.")
        rows = described_axis("row", X.obs_names, X.obs)
        values = _as_matrix(X.X[:] if X.isbacked else X.X)
        return Table("AnnData", values, rows, described_axis("column", X.var_names, X.var))
    index, texts = _index_of(X), _text_columns(X, named, all_features)
    if texts:
        X = X.drop(list(texts)) if index is None else X.drop(columns=list(texts))
    values = _as_matrix(X)
    samples = [str(name) for name in (range(len(values)) if index is None else index)]
    is_numbered = index is None or index.dtype.kind in "iu"
    # Frames that were stacked repeat their row numbers, and those are no subjects.
    rows = described_axis("row", distinct_names(samples) if is_numbered else samples, texts)
    features = getattr(X, "columns", (f"x{column}" for column in range(values.shape[1])))
    table = Table("arrays", values, rows, Axis("column", values.shape[1], list(map(str, features))))
    if is_numbered and (field := best_names(rows)) and vocabulary.names_an_id(field):
        name_rows(table, field)
    if others := [name for name in rows.fields if name not in (*named, rows.title)]:
        table.notes.append(f"Kept out of the matrix, as text: {listing(others)}.")
    return table


def described_axis(word: str, names: Any, frame: Any) -> Axis:
    """The rows or columns of a matrix, with a field for each column of a frame."""
    axis = Axis(word, len(names), [as_text(name) or "" for name in names])
    for name, column in _columns(frame).items():
        axis.add_field(name, [as_text(value) for value in column.to_list()])
    return axis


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
    if other := [name for name, kind in schema.items() if not _is_numeric(kind)]:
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
