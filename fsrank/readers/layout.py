"""Which rows and columns of a spreadsheet-like table hold text, and which name the others."""

import re
from string import digits

import numpy as np
import polars as pl

from fsrank.arrays import Floats, Integers, Texts
from fsrank.errors import InputError, listing
from fsrank.options import InputOptions
from fsrank.readers import vocabulary as names
from fsrank.readers.header import sampled
from fsrank.readers.table import Axis, Table
from fsrank.readers.vocabulary import NUMBER, is_named, names_an_id

# A measurement that is not a plain number: <0.5, 12%, $3, or one with the other decimal mark.
_ALMOST_A_NUMBER = re.compile(
    r"[<>≤≥~$€£(]\s*-?[\d.,]+\)?|-?[\d.,]+\s*[%€*]|[-+]?\d*([.,]\d{3})*[.,]\d+"
)
_MOST_TEXT_LINES = 1000
_FEWEST_IN_A_SEQUENCE = 6
_PROSE = re.compile(r"\s.*\s|: |^\W+$")


def separate_text(table: Table, options: InputOptions, *, header_is_certain: bool = False) -> None:
    """Set aside the ids, the row numbers and the lines of text."""
    drop_empty(table)
    if not table.rows.kept.any() or not table.columns.kept.any():
        raise InputError("The file has a header, but no rows below it.")
    if not header_is_certain:
        _check_header(table, [*options.field_names, *options.drop])
    first = int(table.columns.kept.argmax())
    if _holds_ids(table, first):
        name_rows(table, table.set_aside(first, "ids"))
        is_numeric = table.numbers(first).size == table.rows.kept.sum()
        if is_numeric and not names_an_id((table.columns.names or [])[first]):
            table.notes.append(f"Took the whole numbers in {table.rows.title!r} as ids.")
    _set_aside_text(table)
    for column in table.columns.named(names.SAMPLE_ID):
        if table.columns.kept[column]:
            table.set_aside(column, "ids")
    kept = np.flatnonzero(table.columns.kept)
    for column in {*kept[:2].tolist(), *kept[-1:].tolist()}:
        if _counts_rows(table.numbers(column), _FEWEST_IN_A_SEQUENCE):
            table.set_aside(column, "row numbers")
    _prefer_distinct_names(table)
    _prefer_distinct_header(table)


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
        inside = [at for at in axis.left_out if kept.size and kept[0] < at < kept[-1]]
        if inside:
            found = listing(axis.name(at) for at in sorted(inside))
            table.notes.append(f"Left out {axis.word}s of text among the values: {found}.")


def drop_empty(table: Table) -> None:
    """Drop the rows and unnamed columns with nothing in them, and the remarks among the rows."""
    values, cells = table.values, table.cells
    for column in np.setdiff1d(table.columns.unnamed, cells["column"].unique().to_numpy()):
        table.columns.kept[column] = not np.isnan(values[:, column]).all()
    first = int(table.columns.kept.argmax())
    # Few rows lack a number in the middle and at the end, so few need a full look.
    bare = np.flatnonzero(np.isnan(values[:, -1]) & np.isnan(values[:, values.shape[1] // 2]))
    bare = bare[np.isnan(values[bare]).all(axis=1)]
    bare = np.setdiff1d(bare, cells.filter("is_word", pl.col("column") != first)["row"].to_numpy())
    if table.columns.kept.sum() < 2 or not bare.size:
        return
    texts = table.texts(first)
    is_bare = np.zeros(len(values), dtype=bool)
    is_bare[bare] = True
    last_full = np.flatnonzero(~is_bare).max(initial=-1)
    below_gap = False
    for row in bare:
        text = texts[row]
        below_gap |= row > last_full and text is None
        is_footnote = row > last_full and (below_gap or bool(_PROSE.search(text)))
        if text is None or text.startswith(("#", "!", "%")) or is_footnote:
            table.rows.kept[row] = False
            if text and is_footnote:
                table.notes.append(f"Ignored the line {text[:60]!r} below the table.")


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


def is_whole(numbers: Floats) -> bool:
    return bool(np.all(numbers == np.round(numbers)))


def _counts_rows(numbers: Floats, fewest: int) -> bool:
    return len(numbers) >= fewest and numbers[0] in (0, 1) and bool(np.all(np.diff(numbers) == 1))


def _check_header(table: Table, mentioned: list[str]) -> None:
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
        if not np.isnan(table.values[:50, column]).all() and name.lower() not in names.NO_VALUE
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


def _holds_ids(table: Table, column: int) -> bool:
    name = (table.columns.names or [])[column]
    numbers = table.numbers(column)
    words = table.cells.filter("is_word", pl.col("column") == column)["text"]
    if is_named(name, names.LABEL, names.BATCH, names.CLINICAL) and words.n_unique() <= 2:
        return False
    if names_an_id(name):
        return True
    if len(words) > len(numbers) or words.n_unique() > 2:
        return not _are_almost_numbers(words.head(200).to_list())
    if len(words) or not is_whole(numbers) or len(np.unique(numbers)) < table.rows.kept.sum():
        return False
    if name.lower() in ("x", "v1", "...1", "column1") and _counts_rows(numbers, 2):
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
        numbers = numbers[np.isfinite(numbers)]
        if (mixed or not numbers.size) and _is_text(texts, numbers):
            found.append(column)
        if len(found) > _MOST_TEXT_LINES:
            raise InputError(
                f"There is text among the values, such as {texts[0][:40]!r}, in over "
                f"{_MOST_TEXT_LINES:,} {table.columns.word}s. Code them as numbers."
            )
    return found


def _is_text(words: list[str], numbers: Floats) -> bool:
    """Classes such as 1, 2 and "unknown" are text. Values beside "<LOD" or "12%" are not."""
    if len(words) <= len(numbers) or _are_almost_numbers(words):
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


def _are_almost_numbers(words: list[str]) -> bool:
    first = words[:200]
    # Two or three bounds, such as <50 and >50, are groups.
    pattern = _ALMOST_A_NUMBER if len(set(first)) > 3 else NUMBER
    return 2 * sum(bool(pattern.fullmatch(word[:50])) for word in first) > len(first)


def _prefer_distinct_names(table: Table) -> None:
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


def _prefer_distinct_header(table: Table) -> None:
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
