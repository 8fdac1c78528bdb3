"""From a file in any format, with its sidecar and its sheet, to a `Dataset`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.assembly import assemble, left_out
from fsrank.io.folder import dataset_name
from fsrank.io.formats.registry import read_table, reading
from fsrank.io.limits import check_shape
from fsrank.io.sheets.cls import attach_cls, is_cls
from fsrank.io.sheets.joining import attach_sheet
from fsrank.io.sidecar import read_sidecar
from fsrank.io.symbols import with_annotation
from fsrank.io.tables.annotation import set_aside_annotation, spelled_as_in
from fsrank.io.tables.orientation import settle_by_features, with_samples_in_rows
from fsrank.io.tables.table import Table
from fsrank.io.tables.unknown_layout import check_samples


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
    known = spelled_as_in(table, known)
    settle_by_features(table, known)
    if options.sheet:
        with reading(options.sheet):
            (attach_cls if is_cls(options.sheet) else attach_sheet)(table, options.sheet, options)
    with reading(path):
        table = with_samples_in_rows(table, options)
        set_aside_annotation(table, options, known)
        _check_matrix(table)
        check_samples(table, options, known)
        data = assemble(table, options, dataset_name(path), known)
        if need_labels and data.y is None:
            raise InputError(data.source.label_help)
    if options.annotation:
        with reading(options.annotation):
            return with_annotation(data, options.annotation)
    return data


def _with_sidecar(path: Path, options: InputOptions) -> tuple[InputOptions, list[str]]:
    stated = options.stated()
    beside = read_sidecar(path)
    if options.names_an_outcome:  # it replaces the sidecar's outcome, if that is of another type
        others = ("time", "event") if options.label else ("label", "outcome")
        beside = replace(beside, **dict.fromkeys(others))  # type: ignore[arg-type]
        beside = beside if options.label else replace(beside, classes=())
    taken = [key for key in beside.stated() if key not in stated]
    note = f"Took {listing(taken)} from what stands beside {path.name}."
    return replace(beside, **stated), [note] if taken else []


def _check_matrix(table: Table) -> None:
    shape = int(table.rows.kept.sum()), int(table.columns.kept.sum())
    check_shape(*shape)
    if not all(shape):
        raise InputError(
            "There are no features: no rows or columns of numbers were found. Left out: "
            f"{listing(f'{line} ({why})' for line, why in left_out(table).items()) or 'nothing'}. "
            "Give the matrix of measurements; a sample sheet goes with --sheet, and --keep makes "
            "a clinical column a feature."
        )
