"""Numbers that are not measurements: annotation, clinical columns, and what the user drops.

Every function here takes a table whose rows are the samples.
"""

import re
from collections.abc import Collection, Sequence
from difflib import get_close_matches

import numpy as np

from fsrank._runtime.numerics import is_whole
from fsrank.data.matching import match_features
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, counted, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import distinct_names
from fsrank.io.tables.descriptors import EDGE, descriptors
from fsrank.io.tables.labels import find_field
from fsrank.io.tables.table import Axis, Table

_ID_THEN_NAME = re.compile(r"[^_]+_[^_].*[A-Za-z]{3}")
_DESCRIBES = "describes the samples"
_OF_SAMPLES = {
    names.LABEL: "classes or groups",
    names.SUBJECT: "subjects",
    names.BATCH: "batches",
    names.SAMPLE_ID: "ids",
    names.ANY_ID: "ids",
    names.ROW_NUMBER: "row numbers",
}
_OF_FEATURES = {
    names.FEATURE_ANNOTATION: "annotation",
    names.FEATURE_ID: "ids",
    names.ANY_ID: "ids",
    names.ROW_NUMBER: "row numbers",
    names.SUMMARY: "a summary",
}


def set_aside_annotation(table: Table, options: InputOptions, known: Sequence[str]) -> None:
    """Take out of the matrix whatever its name, or the user, says is no measurement."""
    set_aside_named(table, options)
    for name in options.drop:
        _drop(table, name)
    before = {axis: set(axis.left_out) for axis in (table.rows, table.columns)}
    asked = {table.columns.name(at) for name in options.keep for at in table.columns.called(name)}
    samples = {row for name in options.keep for row in table.rows.called(name)}
    protected = {*known, *asked}
    _set_aside_by_name(table, protected, samples)
    found = [axis.name(at) for axis in before for at in axis.left_out if at not in before[axis]]
    roles = (names.LABEL, names.SUBJECT, names.BATCH)
    if found := [name for name in found if not names.is_named(name, *roles)]:
        table.notes.append(f"Kept out of the matrix, as not measurements: {listing(found)}.")
    for column in descriptors(table):
        if table.columns.name(column) not in protected:
            table.set_aside(column, _DESCRIBES)
    if lacking := [table.rows.name(row) for row in _kept(table.rows, table.not_in_sheet)]:
        table.notes.append(
            f"The sheet lacks {counted(len(lacking), 'sample')}: {listing(lacking, 20)}."
        )


def descriptors_note(table: Table, with_a_role: Collection[str]) -> str | None:
    left_out = table.columns.left_out
    found = [table.columns.name(at) for at in left_out if left_out[at] == _DESCRIBES]
    if not (found := [name for name in found if name not in with_a_role]):
        return None
    return (
        f"These describe the samples, so they are not features: {listing(found, 20)}. "
        "--covariates allows for them, and --keep makes them features."
    )


def set_aside_named(table: Table, options: InputOptions) -> None:
    for name in options.field_names:
        if find_field(table.rows.fields, name) is None:
            for column in _kept(table.columns, table.columns.called(name)):
                table.set_aside(column, "named in the options")


def _set_aside_by_name(table: Table, known: set[str], samples: set[int]) -> None:
    columns = table.columns
    for pattern, reason in _OF_FEATURES.items():
        for row in _kept(table.rows, table.rows.named(pattern)):
            if row not in samples:
                table.T.set_aside(row, reason)
    for column in _kept(columns, columns.named(names.SUMMARY)):
        if columns.name(column) not in known:
            table.leave_out(column, "a summary")
    for pattern, reason in _OF_SAMPLES.items():
        for column in _kept(columns, columns.named(pattern)):
            if columns.name(column) not in known and _describes_samples(table, column):
                table.set_aside(column, reason)
    for column in _marked_by_underscore(table):
        if columns.name(column).startswith("__"):
            table.leave_out(column, "reads that belong to no feature")
        elif columns.name(column) not in known:
            table.set_aside(column, "marked as clinical by its underscore")


def _marked_by_underscore(table: Table) -> list[int]:
    """OmicLearn starts clinical columns with `_`, and HTSeq its totals with `__`.

    Among metabolites named `id_name`, one with no id starts so too. There the underscore is a mark
    only if a column of text has it as well.
    """
    columns = table.columns
    marked = _kept(columns, columns.underscored)
    if (
        not marked
        or 2 * len(marked) > max(int(columns.kept.sum()), 200)
        or columns.kept.sum() == len(marked)
    ):
        return []
    has_marked_text = any(re.match("_[^_]", field) for field in table.rows.fields)
    if has_marked_text or not columns.mostly_match(_ID_THEN_NAME):
        return marked
    return [
        column
        for column in marked
        if columns.name(column).startswith("__")
        or names.is_named(columns.name(column), names.CLINICAL)
    ]


def _describes_samples(table: Table, column: int) -> bool:
    """Y is yttrium too, NO nitric oxide, and gnd a gene: a short name needs more to go on."""
    name, kept = table.columns.name(column), table.columns.kept
    is_at_edge = min(kept[:column].sum(), kept[column:].sum()) <= EDGE
    numbers = table.numbers(column)
    are_codes = is_whole(numbers) and len(np.unique(numbers)) <= max(2, len(numbers) // 2)
    if len(name) <= 3 and name.lower() not in ("id", "idx"):
        return bool(is_at_edge and are_codes)
    return bool(is_at_edge or are_codes)


def _drop(table: Table, name: str) -> None:
    for side in (table, table.T):
        entries = side.columns.called(name)
        for column in _kept(side.columns, entries):
            side.set_aside(column, "dropped")
        if entries:
            return
    if not any(find_field(axis.fields, name) for axis in (table.rows, table.columns)):
        choices = [*table.rows.fields, *(table.columns.names or ())]
        close = get_close_matches(name, choices[:50_000]) or choices
        raise InputError(f"There is no {name!r} to drop. Some that there are: {listing(close)}.")


def spelled_as_in(table: Table, known: Sequence[str]) -> list[str]:
    """The known features, each as the side of the table that has more of them spells it."""
    best = list(known)
    if not best or any(
        set(axis.names or ()).issuperset(best) for axis in (table.rows, table.columns)
    ):
        return best
    most = 0
    for axis in (table.columns, table.rows):
        available = distinct_names(axis.names or [])
        places = match_features(known, available)
        if (n_found := int((places >= 0).sum())) > most:
            pairs = zip(known, places.tolist(), strict=True)
            best, most = [name if at < 0 else available[at] for name, at in pairs], n_found
    return best


def kept_features(table: Table, known: Sequence[str]) -> list[str]:
    """Name the features apart. If any are `known`, keep those alone."""
    features = distinct_names(table.columns.kept_names("feature_"))
    wanted = set(known)
    if wanted.isdisjoint(features) or wanted.issuperset(features):
        return features
    is_known = np.array([name in wanted for name in features])
    table.columns.kept[np.flatnonzero(table.columns.kept)[~is_known]] = False
    table.notes.append(
        f"Ignored {counted((~is_known).sum(), 'feature')} that the model does not use."
    )
    return [name for name in features if name in wanted]


def _kept(axis: Axis, entries: list[int]) -> list[int]:
    return [entry for entry in entries if axis.kept[entry]]


def check_no_words(table: Table) -> None:
    words = table.words()
    if words.is_empty():
        return
    row, column, text = words.sort("row", "column").select("row", "column", "text").row(0)
    sample, feature = table.rows.name(row), table.columns.name(column)
    more = f" (and in {len(words) - 1:,} more cells)" if len(words) > 1 else ""
    n_rows, n_columns = words["row"].n_unique(), words["column"].n_unique()
    line = sample if n_rows < n_columns else feature
    drop = f" If {line} holds no measurements, leave it out with --drop."
    raise InputError(
        f"There is text among the values: {text[:60]!r} for sample {sample}, feature {feature}"
        f"{more}. Write a plain number, or leave the cell empty if it is missing."
        + (drop if min(n_rows, n_columns) <= 3 else "")
    )
