"""What exports mark on a table: dropped features, technical samples and the kind of data."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from fsrank._runtime.arrays import Floats, Mask, Texts
from fsrank.data.kinds import Kind
from fsrank.io.exports.declarations import Flag
from fsrank.io.exports.pages import Page, Row
from fsrank.io.tables.labels import class_sizes, find_field, tidied
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Axis, Table
from fsrank.io.text.header import n_filled

_LARGEST_LOG = 40
_CELLS_SAMPLED = 200_000
# Tools write estimated counts with two or three decimals, yet most of them are whole.
_WHOLE_SHARE = 0.25


def recognise(table: Table, format: str, samples: Axis) -> None:
    """A table that was read as any other turns out to be an export."""
    table.format, table.samples, table.is_guessed = format, samples, False


def leave_out(axis: Axis, entries: Mask | Iterable[int], reason: str) -> None:
    """Leave out those of the entries that are still kept."""
    chosen = np.flatnonzero(entries).tolist() if isinstance(entries, np.ndarray) else entries
    for entry in chosen:
        if axis.kept[entry]:
            axis.kept[entry] = False
            axis.left_out[entry] = reason


def drop_flagged(table: Table, page: Page, flags: Sequence[Flag]) -> None:
    for flag in flags:
        if (column := page.find(*flag.columns)) is not None:
            is_flagged = table.series(column).fill_null("").str.contains(flag.pattern)
            leave_out(table.rows, is_flagged.to_numpy(), flag.reason)


def note_dropped(table: Table, features: Axis, reasons: Iterable[str]) -> None:
    counts = Counter(features.left_out.values())
    if found := [f"{reason} ({counts[reason]:,})" for reason in reasons if counts[reason]]:
        table.notes.append(f"Left out of the features: {', '.join(found)}.")


def id_columns(page: Page, choices: Sequence[str]) -> list[int]:
    """The columns of the first choice that is there whole. "A & B" is an id in two columns."""
    for choice in choices:
        columns = [page.find(heading) for heading in choice.split(" & ")]
        if None not in columns:
            return [column for column in columns if column is not None]
    return []


def name_by(table: Table, fields: list[str]) -> None:
    """Name the rows by one field, or by several joined with underscores."""
    if len(fields) > 1:
        parts = zip(*(table.rows.fields[field] for field in fields), strict=True)
        joined = ["_".join(filter(None, part)) for part in parts]
        fields = [table.rows.add_field(" and ".join(fields), joined)]
    name_rows(table, fields[0])


def set_aside_text(table: Table, reason: str) -> None:
    """Take out the columns that are mostly words, as when a user has added a column of classes."""
    for column, n_words in sorted(table.words()["column"].value_counts().iter_rows()):
        if n_words > table.numbers(column).size:
            table.set_aside(column, reason)


def describe_columns(table: Table, rows: Iterable[Row], heading_at: int) -> None:
    """Lines above a table, each with its heading in one column, become fields of the columns."""
    width = len(table.columns.kept)
    for row in rows:
        # A title has one cell after its first at most.
        if n_filled(row[heading_at + 1 :]) > (width - heading_at > 2) and row[heading_at]:
            cells = [None] * (heading_at + 1) + [cell or None for cell in row[heading_at + 1 :]]
            table.columns.add_field(row[heading_at], (cells + [None] * width)[:width])


def mark_technical(table: Table, texts: Texts | Sequence[str | None] | None, pattern: str) -> None:
    """Mark the samples whose text, such as their type, matches."""
    assert table.samples is not None
    for entry, text in enumerate(() if texts is None else texts):
        if text and table.samples.kept[entry] and re.fullmatch(pattern, text, re.IGNORECASE):
            table.technical[entry] = text


def sample_field(table: Table, *names: str) -> Texts | None:
    assert table.samples is not None
    found = filter(None, (find_field(table.samples.fields, name) for name in names))
    return next((table.samples.fields[field] for field in found), None)


def grouping(table: Table, name: str) -> str | None:
    """The field of this name, if it puts the study's samples in two groups or more."""
    assert table.samples is not None
    if (field := find_field(table.samples.fields, name)) is None:
        return None
    in_study = table.samples.kept.copy()
    in_study[list(table.technical)] = False
    return field if len(class_sizes(tidied(table.samples.fields[field][in_study])[0])) > 1 else None


def some_values(table: Table) -> Floats:
    """Enough of the matrix's numbers to show their scale."""
    rows, columns = np.flatnonzero(table.rows.kept), np.flatnonzero(table.columns.kept)
    columns = columns[:: 1 + len(columns) // 1000]
    rows = rows[:: 1 + len(rows) * len(columns) // _CELLS_SAMPLED]
    values = table.values[np.ix_(rows, columns)]
    return values[np.isfinite(values)]


def declare_kind(table: Table, kind: Kind | None) -> None:
    """Declare the format's kind, unless the values have been transformed under its headings."""
    values = some_values(table)
    positive = values[values > 0]
    if kind is None or (kind is not Kind.LOG and (not positive.size or values.min() < 0)):
        return
    if kind is Kind.INTENSITIES and positive.max() <= _LARGEST_LOG:
        return
    if kind is Kind.COUNTS and np.mean(positive == positive.round()) < _WHOLE_SHARE:
        return
    table.kind = kind.value


def zeros_to_missing(table: Table) -> None:
    """In some exports, zero means that nothing was quantified."""
    is_gap = table.values == 0
    is_gap &= table.rows.kept[:, None]
    is_gap &= table.columns.kept
    table.values[is_gap] = np.nan
