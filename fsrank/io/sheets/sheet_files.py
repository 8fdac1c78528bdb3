"""The text of a sample sheet, in any of the formats that it may have."""

from pathlib import Path

from fsrank.errors import InputError
from fsrank.io.formats import geo, parquet
from fsrank.io.formats.registry import format_of
from fsrank.io.limits import check_sheet_size
from fsrank.io.text import lines as text
from fsrank.io.text.header import aligned_header, find_header, find_separator, n_filled
from fsrank.io.text.tokens import Dialect, split_rows

Rows = list[list[str]]


def sheet_tables(path: Path) -> list[Rows]:
    """The rectangles of text in a file, from the header on: one for each worksheet."""
    format = format_of(path)
    if format == "excel":
        from fsrank.io.formats.excel import worksheet_rows

        tables = worksheet_rows(path)
    elif format == "parquet":
        tables = [parquet.sheet_rows(path)]
    elif format == "geo":
        tables = [geo.sheet_rows(path)]
    elif format == "spreadsheet":
        tables = [_text_rows(path)]
    else:
        raise InputError("A sample sheet must be CSV, TSV, Excel, Parquet or a GEO series matrix.")
    return [_rectangle(rows) for rows in tables if any(map(n_filled, rows))]


def _text_rows(path: Path) -> Rows:
    dialect = Dialect(find_separator(text.head(path)))
    lines, n_cells = [], 0
    for line in text.lines(path):
        lines.append(line)
        n_cells += line.count(dialect.separator) + 1 + len(line) // 20
        check_sheet_size(n_cells)
    return split_rows(lines, dialect)


def _rectangle(rows: Rows) -> Rows:
    at = find_header(rows[:200])
    body = [row for row in rows[at + 1 :] if n_filled(row) and not _is_comment(row, rows[at])]
    header = rows[at]
    if any(len(row) > len(header) for row in body):
        header = aligned_header(header, body)
    for row in body:
        if any(row[len(header) :]):
            raise InputError(
                f"The row of {row[0]!r} has more cells than the header has names. "
                "Put quotes around any cell that holds the separator."
            )
    check_sheet_size(len(header) * len(body))
    return [header, *((row + [""] * len(header))[: len(header)] for row in body)]


def _is_comment(row: list[str], header: list[str]) -> bool:
    return row[0].startswith("#") and (row[0].startswith("# ") or len(row) != len(header))
