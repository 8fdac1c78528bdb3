"""Which column of a table names its rows, and whether its header names its columns."""

from string import digits

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Texts
from fsrank._runtime.numerics import is_whole
from fsrank.errors import InputError
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import NO_VALUE
from fsrank.io.tables.table import Axis, Table
from fsrank.io.tables.vocabulary import NUMBER, is_named, names_an_id
from fsrank.io.text.header import sampled
from fsrank.io.text.numbers import are_almost_numbers


def name_rows(table: Table, field: str) -> None:
    table.rows.title = field
    table.rows.rename([text or "" for text in table.rows.fields[field].tolist()])


def is_row_numbers(texts: Texts | list[str]) -> bool:
    """Whether the texts count 1, 2, 3 or 0, 1, 2."""
    return (
        len(texts) > 0
        and texts[0] in ("0", "1")
        and all(text == str(number) for number, text in enumerate(texts, int(texts[0])))
    )


def counts_rows(numbers: Floats, fewest: int) -> bool:
    return len(numbers) >= fewest and numbers[0] in (0, 1) and bool(np.all(np.diff(numbers) == 1))


def check_header(table: Table, mentioned: list[str]) -> None:
    """Refuse a first row that is data, and a header that stops one column short."""
    all_names = table.columns.names or []
    kept = np.flatnonzero(table.columns.kept)
    ends = [int(column) for column in sampled(kept[:200].tolist() + kept[200:][-200:].tolist())]
    header = [all_names[column] for column in ends]
    lacks_last_name = len(header) > 2 and all(header[:-1]) and not header[-1]
    if lacks_last_name and table.numbers(ends[-1]).size:
        raise InputError(
            "The last column has values but no name. If the names stand one column too far left, "
            "as when a file from R is opened in Excel, move them; else name the column."
        )
    numeric = [
        name
        for name, column in zip(header, ends, strict=True)
        if np.isfinite(table.values[:50, column]).any() and name.lower() not in NO_VALUE
    ]
    if not numeric or not all(map(NUMBER.fullmatch, numeric)):
        return
    vocabulary = (names.LABEL, names.BATCH, names.FEATURE_ANNOTATION)
    given = set(map(names.name_key, mentioned))
    for name in header:
        is_heading = names_an_id(name) or is_named(name, *vocabulary)
        if (is_heading and (name or not header[0])) or names.name_key(name) in given:
            return
    if all(map(str.isdecimal, numeric)) and len(set(numeric)) == len(numeric):
        body = table.values[:50, ends[-1]]
        ascending = len(numeric) > 4 and sorted(numeric, key=int) == numeric
        if ascending or not is_whole(body[~np.isnan(body)]):
            return
    raise InputError(
        f"The first row ({', '.join(header[:4])}, ...) holds values, not names. Add a header row. "
        "If it is the header, name the column of ids 'sample' or 'feature'."
    )


def holds_ids(table: Table, column: int) -> bool:
    name = (table.columns.names or [])[column]
    numbers = table.numbers(column)
    words = table.cells.filter("is_word", pl.col("column") == column)["text"]
    if is_named(name, names.LABEL, names.BATCH, names.CLINICAL) and words.n_unique() <= 2:
        return False
    if names_an_id(name):
        return True
    if len(words) > len(numbers) or words.n_unique() > 2:
        return not are_almost_numbers(words.head(200).to_list())
    if len(words) or not is_whole(numbers) or len(np.unique(numbers)) < table.rows.kept.sum():
        return False
    if name.lower() in ("x", "v1", "...1", "column1") and counts_rows(numbers, 2):
        return True
    following = np.flatnonzero(table.columns.kept)[1:12]
    stem = name.rstrip(digits)
    if stem != name and any(table.columns.name(at).rstrip(digits) == stem for at in following):
        return False
    others = [table.numbers(other) for other in following]
    others = [values for values in others if values.size]
    rises = [bool(np.all(np.diff(values) > 0)) for values in (numbers, *others[:1])]
    stands_out = len(others) > 4 and not any(map(is_whole, others))
    return len(numbers) >= 8 and (rises == [True, False] or stands_out)


def prefer_distinct_names(table: Table) -> None:
    """Name the rows by a better field, if the first column is row numbers, classes or values."""
    rows = table.rows
    if rows.title:
        texts = rows.fields[rows.title][rows.kept]
        if not is_row_numbers(texts) and (names_an_id(rows.title) or _mostly_distinct(texts)):
            return
        if not is_row_numbers(texts):
            rows.title = ""
            table.columns.left_out[min(table.columns.left_out)] = "text"
            rows.rename(None)
    if field := best_names(rows):
        name_rows(table, field)


def prefer_distinct_header(table: Table) -> None:
    """A header of classes above a row of ids is a field, and the ids are the names."""
    columns = table.columns
    header = np.array((columns.names or [])[:1000], dtype=object)
    if not _mostly_distinct(header[columns.kept[:1000]]):
        field = best_names(columns)
        title = table.rows.title if is_named(table.rows.title, names.LABEL) else "header"
        columns.add_field(title, [name or None for name in columns.names or ()])
        if field:
            texts = columns.fields[field].tolist()
            pairs = zip(columns.names or (), texts, columns.kept, strict=True)
            columns.rename([(text or "") if kept else name for name, text, kept in pairs])
            columns.title = field


def best_names(axis: Axis, among: list[str] | None = None) -> str | None:
    """The field that names the entries: one that says so, or else the first of distinct texts."""
    meaningful = (names.LABEL, names.BATCH, names.CLINICAL, names.FEATURE_ANNOTATION)
    fields = [
        field
        for field, texts in axis.fields.items()
        if (among is None or field in among)
        and not is_named(field, *meaningful)
        and _mostly_distinct(texts[axis.kept])
        and not is_row_numbers(texts[axis.kept])
    ]
    unmarked = [field for field in fields if not field.startswith("_")]
    return next(iter([*filter(names_an_id, fields), *unmarked]), None)


def _mostly_distinct(texts: Texts) -> bool:
    spread = texts[:: max(1, len(texts) // 5000)]
    return 2 * len(set(spread.tolist()) - {None}) > len(spread)
