"""From a table to a `Dataset`: the one path that files, frames, arrays and AnnData all take."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import polars as pl

from fsrank.data.dataset import Dataset, Source, free_name, names_frame, text_column
from fsrank.data.options import InputOptions
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.annotation import check_no_words, kept_features
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.design import study_design
from fsrank.io.tables.labels import Fields
from fsrank.io.tables.table import Axis, Table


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
    notes = tuple(table.notes)
    design = study_design(table, options, samples, verbatim)
    source = Source(
        format=table.format,
        samples_in=f"{table.rows.word}s",
        candidates=design.candidates,
        label_help=design.label_help,
        left_out=left_out(table),
        notes=notes,
    )
    fields = {**_fields(table.rows, samples), **design.columns}
    return Dataset(
        X=table.values if table.rows.kept.all() and table.columns.kept.all() else table.matrix(),
        obs=_frame("sample", samples, fields, {*design.columns, *verbatim}),
        var=_frame("feature", features, _fields(table.columns, features), ()),
        roles=design.roles,
        name=name,
        options=replace(options, classes=design.classes),
        notes=tuple(table.notes),
        source=source,
    )


def left_out(table: Table) -> dict[str, str]:
    return {
        axis.name(entry): reason
        for axis in (table.columns, table.rows)
        for entry, reason in sorted(axis.left_out.items())
    }


def _fields(axis: Axis, entries: list[str]) -> Fields:
    """What is said of the entries that are kept, less their names over again."""
    fields = {field: texts[axis.kept] for field, texts in axis.fields.items()}
    is_repeated = axis.title in fields and fields[axis.title].tolist() == entries
    if is_repeated and not names.is_named(axis.title, names.SUBJECT):
        del fields[axis.title]
    return fields


def _frame(
    title: str, entries: list[str], fields: Fields, as_text: Collection[str]
) -> pl.DataFrame:
    columns = (text_column(field, texts) for field, texts in fields.items())
    return names_frame(free_name(title, list(fields)), entries).with_columns(
        column if column.name in as_text else typed(column) for column in columns
    )


def typed(texts: pl.Series) -> pl.Series:
    """Numbers, if every cell is a number or missing. Ids, and codes such as 007, stay text."""
    cells = texts.set(texts.str.to_lowercase().is_in(list(names.NO_VALUE)).fill_null(True), None)
    if names.names_an_id(texts.name) or cells.str.contains(r"^0\d|^\d{16,}$").any():
        return texts
    # 1,234 alone could be a thousand.
    if cells.str.contains(r",(\d{1,2}|\d{4,})$|^-?0,").any():
        cells = cells.str.replace(",", ".", literal=True)
    for kind in (pl.Int64, pl.Float64):
        numbers = cells.cast(kind, strict=False)
        if numbers.null_count() == cells.null_count() < len(cells):
            return numbers
    return texts
