"""Excel and OpenDocument workbooks."""

import re
import zipfile
from pathlib import Path

import fastexcel
import numpy as np
import polars as pl

from fsrank.errors import InputError, listing
from fsrank.options import InputOptions
from fsrank.readers.formats import library_errors
from fsrank.readers.header import find_header
from fsrank.readers.layout import separate_text
from fsrank.readers.limits import MOST_WORKBOOK_BYTES, MOST_WORKBOOK_CELLS, check_sheet_size
from fsrank.readers.numbers import number_style
from fsrank.readers.table import Table, text_cells
from fsrank.readers.vocabulary import NUMBER

_HEAD_ROWS = 50
_LAST_CELL = re.compile(rb'<(?:\w+:)?dimension ref="(?:[A-Z]+\d+:)?([A-Z]{1,3})(\d+)"')


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("an Excel workbook"):
        book = _open(path)
        sheets = {name: _texts(book, name) for name in book.sheet_names}
        name = max(sheets, key=lambda name: _n_numbers(sheets[name]))
        texts = sheets.pop(name)
        # As text, a number is cut to nine decimals, so the sheet is read in both ways.
        numbers = book.load_sheet(name, header_row=None, dtypes="float").to_polars()
    at = find_header([list(row) for row in texts.head(_HEAD_ROWS).iter_rows()])
    table = _as_table(list(texts.row(at)), numbers[at + 1 :], texts[at + 1 :])
    if others := [other for other, frame in sheets.items() if len(frame)]:
        table.notes.append(
            f"Read the worksheet {name!r}, which has the most numbers, and not {listing(others)}. "
            "If one of those describes the samples, give this workbook as --sheet too."
        )
    separate_text(table, options)
    return table


def worksheet_rows(path: Path) -> list[list[list[str]]]:
    """The text of each worksheet that is small enough for a sample sheet."""
    with library_errors("an Excel workbook"):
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
            _check_archive(archive)
    return fastexcel.read_excel(path.read_bytes())


def _check_archive(archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise InputError("The file is a zip archive. Unpack it, and give the matrix inside.")
    n_cells = 0
    for member in members:
        if member.filename.startswith("xl/worksheets/"):
            with archive.open(member) as file:
                if last := _LAST_CELL.search(file.read(4096)):
                    width = sum((letter - 64) * 26**at for at, letter in enumerate(last[1][::-1]))
                    n_cells += width * int(last[2])
    n_bytes = sum(member.file_size for member in members)
    if n_cells > MOST_WORKBOOK_CELLS or n_bytes > MOST_WORKBOOK_BYTES:
        raise InputError(
            f"The workbook is past the limit of {MOST_WORKBOOK_CELLS:,} cells, or "
            f"{MOST_WORKBOOK_BYTES // 10**6} MB unpacked. Save the matrix as CSV."
        )
    if damaged := archive.testzip():
        raise InputError(f"The workbook is damaged (in {damaged}). Get it again.")


def _n_numbers(texts: pl.DataFrame) -> int:
    if texts.is_empty():
        return -1
    return int(pl.concat(texts.get_columns()).str.contains(f"^{NUMBER.pattern}$").sum())


def _texts(book: fastexcel.ExcelReader, name: str) -> pl.DataFrame:
    frame = book.load_sheet(name, header_row=None, dtypes="string").to_polars()
    return frame.select(pl.all().fill_null("").str.strip_chars())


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
