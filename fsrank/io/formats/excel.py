"""Excel and OpenDocument workbooks."""

import zipfile
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from fsrank.data.options import InputOptions
from fsrank.errors import listing
from fsrank.io.exports.catalogue import read_export
from fsrank.io.exports.pages import WorksheetPage
from fsrank.io.formats.registry import library_errors
from fsrank.io.formats.workbook_size import check_archive
from fsrank.io.limits import check_sheet_size, check_workbook_size
from fsrank.io.tables.table import Table, text_cells
from fsrank.io.tables.unknown_layout import interpret
from fsrank.io.tables.vocabulary import NUMBER
from fsrank.io.text.header import find_header
from fsrank.io.text.numbers import number_style

_HEAD_ROWS = 50


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("a workbook"):
        book = _open(path)
        sheets = {name: _texts(book, name) for name in book.sheet_names}
        name = max(sheets, key=lambda name: _n_numbers(sheets[name]))
        texts = sheets.pop(name)
        # As text, a number is cut to nine decimals, so the sheet is read in both ways.
        numbers = book.load_sheet(name, header_row=None, dtypes="float").to_polars()
    page = WorksheetPage(texts, lambda header, at: _as_table(header, numbers[at:], texts[at:]))
    if (table := read_export(page, options)) is None:
        at = find_header([list(row) for row in texts.head(_HEAD_ROWS).iter_rows()])
        table = interpret(page.as_table(list(texts.row(at)), at + 1), options)
    if others := [other for other, frame in sheets.items() if len(frame)]:
        table.notes.append(
            f"Read the worksheet {name!r}, which has the most numbers, and not {listing(others)}. "
            "If one of those describes the samples, give this workbook as --sheet too."
        )
    return table


def worksheet_rows(path: Path) -> list[list[list[str]]]:
    """The text of each worksheet that is small enough for a sample sheet."""
    with library_errors("a workbook"):
        book = _open(path)
        frames = sorted((_texts(book, name) for name in book.sheet_names), key=_n_cells)
    check_sheet_size(_n_cells(frames[0]))
    # Beside a far smaller worksheet, a large one is the matrix.
    most = max(100 * _n_cells(frames[0]), 200_000)
    return [[list(row) for row in frame.iter_rows()] for frame in frames if _n_cells(frame) <= most]


def _n_cells(frame: pl.DataFrame) -> int:
    return frame.width * frame.height


def _open(path: Path) -> fastexcel.ExcelReader:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            check_archive(archive)
    return fastexcel.read_excel(path.read_bytes())


def _n_numbers(texts: pl.DataFrame) -> int:
    if texts.is_empty():
        return -1
    return int(pl.concat(texts.get_columns()).str.contains(f"^{NUMBER.pattern}$").sum())


def _texts(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    sheet = book.load_sheet(name, header_row=None, dtypes="string")
    check_workbook_size(n_cells=sheet.height * sheet.width)
    return sheet.to_polars().select(pl.all().fill_null("").str.strip_chars())


def _as_table(header: list[str], numbers: pl.DataFrame, texts: pl.DataFrame) -> Table:
    values = numbers.to_numpy(writable=True, order="fortran")
    written = pl.concat(texts.get_columns(), rechunk=True)
    # Dates and truth values have a number too. An id such as 007 must stay as it is written.
    is_plain = written.cast(pl.Float64, strict=False).is_finite().fill_null(False)
    is_plain &= ~written.str.contains(r"^0[0-9]|^[0-9]+E[0-9]+$")
    at = np.flatnonzero(~is_plain.to_numpy() | np.isnan(values.ravel(order="F")))
    columns, rows = np.divmod(at, max(len(values), 1))
    others = written.gather(at)
    spread = others.gather_every(1 + len(others) // 5000)
    values[rows, columns] = found = number_style(spread).parse(others)
    return Table.with_header("Excel", header, values, text_cells(rows, columns, others, found))
