"""From a file to a `Dataset`: the one path that every format takes."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fsrank.data.dataset import Dataset, Roles, Source, free_name, names_frame, text_column
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.folder import dataset_name
from fsrank.io.formats.registry import read_table, reading
from fsrank.io.limits import check_shape
from fsrank.io.sheets.cls import attach_cls, is_cls
from fsrank.io.sheets.joining import attach_sheet
from fsrank.io.sidecar import read_sidecar
from fsrank.io.tables.annotation import check_no_words, kept_features, set_aside_annotation
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.design import study_design
from fsrank.io.tables.orientation import settle_by_features, with_samples_in_rows
from fsrank.io.tables.table import Table


def read_file(
    path: Path,
    options: InputOptions,
    *,
    need_labels: bool = True,
    known_features: Sequence[str] | None = None,
) -> Dataset:
    """Read a file in any format. Options that are not given come from its sidecar, if it has one.

    Without `need_labels`, a file with no evident labels reads with `y=None`. `known_features`
    settle the orientation, and other features are then left out.
    """
    known = [] if known_features is None else list(known_features)
    options, notes = _with_sidecar(path, options)
    with reading(path):
        table = read_table(path, options)
    table.notes[:0] = notes
    settle_by_features(table, known)
    if options.sheet:
        with reading(options.sheet):
            (attach_cls if is_cls(options.sheet) else attach_sheet)(table, options.sheet)
    with reading(path):
        table = with_samples_in_rows(table, options)
        set_aside_annotation(table, options, known)
        data = _as_dataset(table, options, known, dataset_name(path))
        if need_labels and data.y is None:
            raise InputError(data.source.label_help)
    return data


def _with_sidecar(path: Path, options: InputOptions) -> tuple[InputOptions, list[str]]:
    stated = options.stated()
    beside = read_sidecar(path)
    taken = [key for key in beside.stated() if key not in stated]
    note = f"Took {listing(taken)} from what stands beside {path.name}."
    return replace(beside, **stated), [note] if taken else []


def _as_dataset(table: Table, options: InputOptions, known: list[str], name: str) -> Dataset:
    rows, columns = table.rows, table.columns
    check_shape(int(rows.kept.sum()), int(columns.kept.sum()))
    features = kept_features(table, known)
    check_no_words(table)
    if not features or not rows.kept.any():
        raise InputError(
            "There are no features: no rows or columns of numbers were found. Left out: "
            f"{listing(f'{line} ({why})' for line, why in _left_out(table).items()) or 'nothing'}. "
            "Give the matrix of measurements; a sample sheet goes with --sheet."
        )
    samples = distinct_names(rows.kept_names("sample_"))
    design = study_design(table, options, samples)
    source = Source(
        format=table.format,
        samples_in=f"{rows.word}s",
        candidates=design.candidates,
        label_help=design.label_help,
        left_out=_left_out(table),
    )
    fields = {field: texts[rows.kept] for field, texts in rows.fields.items()}
    subject = design.subject
    if subject is None and design.subjects is not None:
        subject = free_name("subject", list(fields))
    tidy = {design.label: design.y, subject: design.subjects, design.batch: design.batches}
    fields |= {field: texts for field, texts in tidy.items() if field and texts is not None}
    obs = names_frame(free_name("sample", list(fields)), samples)
    return Dataset(
        X=table.matrix(),
        obs=obs.with_columns(text_column(field, texts) for field, texts in fields.items()),
        var=names_frame("feature", features),
        roles=Roles(design.label, subject, design.batch),
        name=name,
        options=replace(options, classes=design.classes),
        notes=tuple(table.notes),
        source=source,
    )


def _left_out(table: Table) -> dict[str, str]:
    return {
        axis.name(entry): reason
        for axis in (table.columns, table.rows)
        for entry, reason in sorted(axis.left_out.items())
    }
