"""From a table to a `Dataset`: the one path that files, frames, arrays and AnnData all take."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from fsrank.data.dataset import Dataset, Roles, Source, free_name, names_frame, text_column
from fsrank.data.matching import match_features
from fsrank.data.options import CLASSES, InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.symbols import dates_note, with_own_symbols
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.annotation import check_no_words, descriptors_note, kept_features
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.columns import as_numbers, covariate, typed
from fsrank.io.tables.design import TECHNICAL, study_design
from fsrank.io.tables.labels import Fields, find_field
from fsrank.io.tables.measured import measurements
from fsrank.io.tables.table import Axis, Table

Types = dict[str, Callable[[pl.Series], pl.Series]]


def assemble(
    table: Table,
    options: InputOptions,
    name: str,
    known: Sequence[str] = (),
    verbatim: Collection[str] = (),
) -> Dataset:
    """Take a table whose rows are the samples. `verbatim` fields stay exactly as they are."""
    features = kept_features(table, known)
    check_no_words(table)
    samples = distinct_names(table.rows.kept_names("sample_"))
    table.notes += filter(None, [dates_note(features)])
    notes = tuple(table.notes)
    if table.technical:
        words = [table.technical.get(row) for row in range(len(table.values))]
        table.rows.fields[TECHNICAL] = np.array(words, dtype=object)
    design = study_design(table, options, samples, verbatim)
    about = tuple(filter(None, [descriptors_note(table, _with_a_role(design.roles))]))
    table.notes[len(notes) : len(notes)] = about
    source = Source(
        format=table.format,
        samples_in=f"{table.rows.word}s",
        candidates=design.candidates,
        label_help=design.label_help,
        left_out=left_out(table),
        notes=notes + about,
        groupings=design.groupings,
    )
    fields = {**_fields(table.rows, samples), **design.columns}
    types: Types = dict.fromkeys(design.roles.covariates, covariate)
    types |= dict.fromkeys({*design.columns, *verbatim}, pl.Series.clone)
    if design.roles.outcome != CLASSES:
        types[design.roles.outcome_columns[0]] = measurements
    data = Dataset(
        X=table.matrix(),
        obs=_frame("sample", samples, fields, types),
        var=with_own_symbols(_frame("feature", features, _fields(table.columns, features), {})),
        roles=design.roles,
        name=name,
        notes=tuple(table.notes),
        censored=table.censored(),
        options=replace(options, classes=design.classes, kind=options.kind or table.kind),
        source=source,
    )
    asked = [find_field(fields, name) or name for name in options.keep]
    data = with_features_from_obs(data, known or asked)
    _check_kept(data, () if known else options.keep)
    return data


def left_out(table: Table) -> dict[str, str]:
    lines = [
        (axis.name(entry), reason)
        for axis in (table.columns, table.rows)
        for entry, reason in sorted(axis.left_out.items())
    ]
    numbered = distinct_names([name for name, _ in lines])
    return {name: reason for name, (_, reason) in zip(numbered, lines, strict=True)}


def _fields(axis: Axis, entries: list[str]) -> Fields:
    """What is said of the entries that are kept, less their names over again."""
    fields = {field: texts[axis.kept] for field, texts in axis.fields.items()}
    is_repeated = axis.title in fields and fields[axis.title].tolist() == entries
    if is_repeated and not names.is_named(axis.title, names.SUBJECT):
        del fields[axis.title]
    return fields


def _frame(title: str, entries: list[str], fields: Fields, types: Types) -> pl.DataFrame:
    return names_frame(free_name(title, list(fields)), entries).with_columns(
        types.get(field, typed)(text_column(field, texts)) for field, texts in fields.items()
    )


def with_features_from_obs(data: Dataset, wanted: Sequence[str]) -> Dataset:
    """Add to the matrix the wanted features that it lacks, where `obs` has them as numbers."""
    features, columns = data.features, data.obs.columns[1:]
    if not wanted or not columns:
        return data
    lacking = [wanted[at] for at in np.flatnonzero(match_features(wanted, features) < 0).tolist()]
    found = [data.obs[columns[at]] for at in match_features(lacking, columns) if at >= 0]
    outcome = data.roles.outcome_columns
    found = [as_numbers(each) if each.dtype == pl.String else each for each in found]
    found = [each for each in found if each.count() and each.name not in outcome]
    if not found:
        return data
    added = names_frame(data.var.columns[0], [each.name for each in found])
    return replace(
        data,
        X=np.column_stack([data.X, *(each.cast(pl.Float64).to_numpy() for each in found)]),
        var=pl.concat([data.var, added], how="diagonal"),
        censored=None
        if data.censored is None
        else np.pad(data.censored, [(0, 0), (0, len(found))]),
    )


def _with_a_role(roles: Roles) -> list[str]:
    found = [*roles.outcome_columns, roles.subject, roles.batch, *roles.covariates]
    return [name for name in found if name]


def _check_kept(data: Dataset, keep: Sequence[str]) -> None:
    for name in keep:
        if find_field(_with_a_role(data.roles), name) and name not in data.samples:
            raise InputError(f"{name!r} cannot be a feature and have another role too. Choose one.")
        if not any(
            Axis("", len(each), each).called(name) for each in (data.features, data.samples)
        ):
            numeric = [each.name for each in data.obs if each.dtype.is_numeric()]
            raise InputError(
                f"There is no column of numbers {name!r} to keep. "
                f"Those that are not features: {listing(numeric, 30) or 'none'}."
            )
