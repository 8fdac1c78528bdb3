"""Which rows and columns of a spreadsheet-like table hold no measurements."""

import re

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import is_whole
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, listing
from fsrank.io.tables import vocabulary as names
from fsrank.io.tables.cells import NO_CYCLE, UNDETECTED, is_spelled
from fsrank.io.tables.naming import (
    check_header,
    counts_rows,
    holds_ids,
    name_rows,
    prefer_distinct_header,
    prefer_distinct_names,
)
from fsrank.io.tables.table import Table
from fsrank.io.tables.vocabulary import names_an_id
from fsrank.io.text.numbers import are_almost_numbers

_MOST_TEXT_LINES = 1000
_FEWEST_IN_A_SEQUENCE = 6
_CYCLE = re.compile(r"(mean)?c[tq](mean|values?)?")
_ROLES = (names.LABEL, names.SUBJECT, names.BATCH, names.CLINICAL)
_PROSE = re.compile(r"\s.*\s|: |^\W+$")


def separate_text(
    table: Table, options: InputOptions, *, header_is_certain: bool = False, n_ids: int = 0
) -> None:
    """Set aside the ids, the row numbers and the lines of text. `n_ids` columns are surely ids."""
    drop_empty(table)
    if not table.rows.kept.any() or not table.columns.kept.any():
        raise InputError("The file has a header, but no rows below it.")
    if not header_is_certain:
        check_header(table, [*options.field_names, *options.drop])
    first = int(table.columns.kept.argmax())
    if n_ids:
        levels = [table.set_aside(column, "ids") for column in range(n_ids)]
        name_rows(table, levels[0])
    elif holds_ids(table, first):
        name_rows(table, table.set_aside(first, "ids"))
        is_numeric = table.numbers(first).size == table.rows.kept.sum()
        if is_numeric and not names_an_id((table.columns.names or [])[first]):
            table.notes.append(f"Took the whole numbers in {table.rows.title!r} as ids.")
    _set_aside_text(table)
    for side in (table, table.T):
        _set_aside_bounds(side)
    for column in table.columns.named(names.SAMPLE_ID):
        if table.columns.kept[column]:
            table.set_aside(column, "ids")
    kept = np.flatnonzero(table.columns.kept)
    for column in {*kept[:2].tolist(), *kept[-1:].tolist()}:
        if counts_rows(table.numbers(column), _FEWEST_IN_A_SEQUENCE):
            table.set_aside(column, "row numbers")
    prefer_distinct_names(table)
    prefer_distinct_header(table)


def _set_aside_text(table: Table) -> None:
    """The plainest go first, so that their words do not count against the lines they cross."""
    if table.words().is_empty():
        return
    for row in _text_columns(table.T, fewest_words=2, mixed=False):
        table.T.set_aside(row, "text")
    with_words = set(table.words()["column"].unique())
    for column in with_words.intersection(table.columns.named(names.FEATURE_ANNOTATION)):
        table.set_aside(column, "annotation")
    for side, fewest_words in ((table, 1), (table.T, 2)):
        for column in _text_columns(side, fewest_words, mixed=True):
            side.set_aside(column, "text")
    for axis in (table.rows, table.columns):
        kept = np.flatnonzero(axis.kept)
        inside = (at for at in sorted(axis.left_out) if kept.size and kept[0] < at < kept[-1])
        if found := [name for name in map(axis.name, inside) if not names.is_named(name, *_ROLES)]:
            table.notes.append(f"Left out {axis.word}s of text among the values: {listing(found)}.")


def _set_aside_bounds(table: Table) -> None:
    """A column of nothing but bounds on both sides, such as <50 and >50, holds groups."""
    bounds = table.cells.filter(~pl.col("is_word"), pl.col("text").str.contains("^[>≥]"))
    for column in bounds["column"].unique().sort():
        values = table.values[table.rows.kept, column]
        if table.columns.kept[column] and -np.inf in values and not np.isfinite(values).any():
            table.set_aside(column, "text")


def mark_undetected_cycles(table: Table) -> None:
    """Among threshold cycles, what was not detected is high."""
    cells = table.cells.filter(~pl.col("is_word"))
    # In a wide table, a column called CT is one sample or feature among many.
    is_named_so = table.columns.named(_CYCLE) and table.columns.named(names.SAMPLE_ID)
    if (is_named_so and len(table.columns.kept) <= 6) or is_spelled(cells["text"], NO_CYCLE).any():
        undetected = cells.filter(is_spelled(cells["text"], UNDETECTED))
        at = undetected["row"].to_numpy(), undetected["column"].to_numpy()
        table.values[at] = np.inf


def drop_empty(table: Table) -> None:
    """Drop the rows and unnamed columns with nothing in them, and the remarks among the rows."""
    values, cells = table.values, table.cells
    for column in np.setdiff1d(table.columns.unnamed, cells["column"].unique().to_numpy()):
        table.columns.kept[column] = not np.isnan(values[:, column]).all()
    first = int(table.columns.kept.argmax())
    # Few rows lack a number in the middle and at the end, so few need a full look.
    bare = np.flatnonzero(np.isnan(values[:, -1]) & np.isnan(values[:, values.shape[1] // 2]))
    bare = bare[np.isnan(values[bare]).all(axis=1)]
    has_words = np.zeros(len(values), dtype=bool)
    has_words[cells["row"].filter(cells["is_word"] & (cells["column"] != first)).to_numpy()] = True
    bare = bare[~has_words[bare]]
    if table.columns.kept.sum() < 2 or not bare.size:
        return
    texts = table.texts(first)
    is_bare = np.zeros(len(values), dtype=bool)
    is_bare[bare] = True
    last_full = np.flatnonzero(~is_bare).max(initial=-1)
    below_gap = False
    for row in bare[table.rows.kept[bare]]:
        text = texts[row]
        below_gap |= row > last_full and text is None
        is_footnote = row > last_full and (below_gap or bool(_PROSE.search(text)))
        if text is None or text.startswith(("#", "!", "%")) or is_footnote:
            table.rows.kept[row] = False
            if text and is_footnote:
                table.notes.append(f"Ignored the line {text[:60]!r} below the table.")


def _text_columns(table: Table, fewest_words: int, mixed: bool) -> list[int]:
    """The columns that have words where the others have numbers. `mixed` ones have some too."""
    words = table.words()
    if words.is_empty():
        return []
    has_numbers = np.zeros(len(table.values), dtype=bool)
    has_numbers[_rows_with_numbers(table, words["row"].unique().to_numpy())] = True
    words = words.filter(has_numbers[words["row"].to_numpy()])
    by_column = words.group_by("column").agg("text").sort("column")
    enough = pl.col("text").list.len() >= min(fewest_words, int(table.rows.kept.sum()))
    found = []
    for column, texts in by_column.filter(enough).iter_rows():
        numbers = table.numbers(column)
        if (mixed or not numbers.size) and _is_text(texts, numbers):
            found.append(column)
        if len(found) > _MOST_TEXT_LINES:
            raise InputError(
                f"There is text among the values, such as {texts[0][:40]!r}, in over "
                f"{_MOST_TEXT_LINES:,} {table.columns.word}s. Code them as numbers."
            )
    return found


def _is_text(words: list[str], numbers: Floats) -> bool:
    """Classes such as 1, 2 and "unknown" are text. Values beside "12%" are not."""
    if len(words) <= len(numbers) or are_almost_numbers(words):
        return False
    n_distinct = len(set(words))
    are_codes = is_whole(numbers) and len(np.unique(numbers)) <= n_distinct + 1
    return are_codes or n_distinct > max(len(numbers), 5)


def _rows_with_numbers(table: Table, rows: Integers) -> Integers:
    last = np.flatnonzero(table.columns.kept)[-1]
    has_numbers = np.isfinite(table.values[rows, last])
    unsure = np.flatnonzero(~has_numbers)
    has_numbers[unsure] = (np.isfinite(table.values[rows[unsure]]) & table.columns.kept).any(axis=1)
    return rows[has_numbers]
