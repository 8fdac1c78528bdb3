"""From the arrays, frames and AnnData of a Python caller to a `Dataset`."""

from dataclasses import replace
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Texts
from fsrank.data.dataset import Dataset
from fsrank.data.options import CLASSES, InputOptions, split_names
from fsrank.errors import InputError, listing
from fsrank.io.assembly import assemble, with_features_from_obs
from fsrank.io.frames import as_table, columns_of, index_of, is_anndata
from fsrank.io.tables.annotation import set_aside_annotation, set_aside_named, spelled_as_in
from fsrank.io.tables.cells import as_text
from fsrank.io.tables.endpoints import names_a_time
from fsrank.io.tables.table import Table


def as_dataset(
    X: Any,
    y: Any = None,
    *,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    kind: str | None = None,
    study: str | None = None,
    outcome: str | None = None,
    known_features: list[str] | None = None,
    all_features: bool = False,
) -> Dataset:
    """Take a `Dataset`, an AnnData, a Polars or pandas frame, an array or a sparse matrix.

    `y`, `subjects` and `batches` are values, or the name of a column, or "none". A survival `y`
    has two columns, or is two names. `covariates` is a frame, a dict, or names of columns. A
    frame's columns that describe the samples go to `obs`, unless they are `known_features`; with
    `all_features`, only those named here do.
    """
    check_indexes(
        {"X": X, "y": y, "subjects": subjects, "batches": batches, "covariates": covariates}
    )
    given = {**_outcome_columns(y), "subject": subjects, "batch": batches}
    options = X.options if isinstance(X, Dataset) else InputOptions()
    options = replace(options, kind=kind or options.kind, study=study or options.study)
    if isinstance(X, Dataset) and y is None and outcome == X.roles.outcome:
        outcome = None
    changes = (*given.values(), covariates, outcome)
    if isinstance(X, Dataset) and all(each is None for each in changes):
        return with_features_from_obs(replace(X, options=options), known_features or [])
    stated = X.roles.as_options() if isinstance(X, Dataset) else _saved_roles(X)
    if y is not None:
        stated |= dict.fromkeys(("label", "time", "event", "outcome"))
        stated |= {} if "label" in given and outcome in (None, CLASSES) else {"classes": ()}
    stated |= {"outcome": outcome} if outcome else {}
    stated |= {role: name for role, name in given.items() if isinstance(name, str)}
    if covariates is not None:
        stated["covariates"] = _names(covariates)
    table = as_table(X, replace(options, **stated).field_names, all_features)
    verbatim = _text_roles(X) if isinstance(X, Dataset) else set()
    n_samples = len(table.values)
    for role, values in given.items():
        if values is not None and not isinstance(values, str):
            what = {"subject": "subjects", "batch": "batches"}.get(role, "y")
            stated[role] = table.rows.add_field(role, as_texts(values, what, n_samples))
            verbatim.add(stated[role])
    for name, values in columns_of(covariates).items():
        table.rows.fields[name] = as_texts(values, f"the covariate {name}", n_samples)
        if not _holds_numbers(values):
            verbatim.add(name)
        for column in table.columns.called(name):
            if table.columns.name(column) == name:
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
    return _for_python(assemble(table, options, "dataset", known, verbatim))


def _outcome_columns(y: Any) -> dict[str, Any]:
    """By role. Survival is the event and then the time, unless their types or names say not."""
    if fields := getattr(getattr(y, "dtype", None), "names", None):
        columns = {name: y[name] for name in fields}
    elif isinstance(y, tuple) and len(y) == 2 and all(isinstance(name, str) for name in y):
        columns = {name: name for name in y}
    else:
        columns = columns_of(y)
    if len(columns) != 2:
        return {"label": y}
    event, time = sorted(
        columns,
        key=lambda name: (str(np.asarray(columns[name]).dtype) != "bool", names_a_time(name)),
    )
    return {"time": columns[time], "event": columns[event]}


def _for_python(data: Dataset) -> Dataset:
    if data.censored is not None and (data.censored > 0).any():
        # In memory, infinity comes of a division by zero, and is refused where it is used.
        data = replace(data, X=data.marked(), censored=None)
    if data.y is not None:
        return data
    advice = "There are no labels. Pass y: a value for each sample, or a column's name."
    advice += " For survival, pass a tuple of the event's and the time's names."
    if data.source.candidates:
        advice += f" These could hold them: {listing(data.source.candidates)}."
    return replace(data, source=replace(data.source, label_help=advice))


def _text_roles(data: Dataset) -> set[str]:
    """The columns that were tidied when they got their roles."""
    roles = data.roles
    texts = [name for name in roles.covariates if not data.obs[name].dtype.is_numeric()]
    return set(filter(None, [roles.label, roles.subject, roles.batch, roles.cohort, *texts]))


def _redesigned(data: Dataset, table: Table, options: InputOptions, verbatim: set[str]) -> Dataset:
    """The dataset with other roles. What was said of the old ones no longer holds."""
    old = data.roles
    if old.label not in (None, options.label):
        options = replace(options, classes=())
    changes = (
        (old.label, options.label),
        (old.time, options.time),
        (old.outcome, options.outcome or old.outcome),
        (old.subject, options.subject),
        (old.batch, options.batch),
    )
    is_outdated = any(before not in (None, after) for before, after in changes)
    table.notes += data.source.notes if is_outdated else data.notes
    set_aside_named(table, options)
    new = assemble(table, replace(options, keep=()), data.name, verbatim=verbatim)
    kept = table.columns.kept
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
    saved = X.uns.get("fsrank", {}) if is_anndata(X) else {}
    named = ("label", "subject", "batch", "time", "event")
    roles = {r: saved[r] for r in named if r in saved and saved[r].partition("=")[0] in X.obs}
    roles |= {"outcome": saved.get("outcome")} if "label" in roles else {}
    return roles | {
        "covariates": tuple(filter(lambda name: name in X.obs, saved.get("covariates", ())))
    }


def _names(covariates: Any) -> tuple[str, ...]:
    if isinstance(covariates, str):
        return tuple(split_names(covariates))
    names = list(columns_of(covariates) or covariates)
    if not all(isinstance(name, str) for name in names):
        raise InputError("covariates must be a frame, a dict of columns, or names of columns.")
    return tuple(names)


def _holds_numbers(values: Any) -> bool:
    is_category = str(getattr(values, "dtype", "")) == "category"
    return not is_category and not any(isinstance(value, str) for value in values)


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


def check_indexes(arguments: dict[str, Any]) -> None:
    """Refuse pandas objects whose rows may be different samples."""
    indexes = [(name, index_of(values)) for name, values in arguments.items()]
    indexed = [(name, index) for name, index in indexes if index is not None]
    for name, index in indexed[1:]:
        first, expected = indexed[0]
        if not index.equals(expected):
            raise InputError(
                f"{first} and {name} have different indexes, so their rows may be different "
                f"samples. Align them with {name}.loc[{first}.index], or pass {name}.to_numpy() "
                "to pair them by position."
            )
