"""Refuse a zipped workbook that is too large, before its reader fills the memory and aborts.

The reader holds the whole rectangle around a worksheet's values. The size that a file states is
no guide to that: it may be absent, and it counts empty cells that are merely formatted.
"""

import re
from functools import partial
from typing import IO
from zipfile import ZipFile

import polars as pl

from fsrank.errors import InputError
from fsrank.io.limits import check_workbook_size

_CHUNK = 1 << 22
_CELL_WITH_VALUE = r"""\br=["'][A-Z]{1,3}[0-9]{1,9}["'][^<>]*>\s*<(?:\w+:)?(?:v|is|f)[ >]"""
_REPEATED = re.compile(rb"""number-(rows|columns)-repeated=["'](\d{1,12})""")


def check_archive(archive: ZipFile) -> None:
    members = archive.infolist()
    if not any(member.filename.startswith(("xl/", "content.xml")) for member in members):
        raise InputError("The file is a zip archive. Unpack it, and give the matrix inside.")
    check_workbook_size(n_bytes=sum(member.file_size for member in members))
    n_cells = 0
    for member in members:
        with archive.open(member) as file:
            if member.filename.startswith("xl/worksheets/"):
                n_cells += _excel_cells(file)
            elif member.filename == "content.xml":
                n_cells += sum(map(_open_document_cells, file.read().split(b"<table:table ")))
            while file.read(_CHUNK):  # its checksum is verified at its end
                pass
        check_workbook_size(n_cells=n_cells)


def _excel_cells(file: IO[bytes]) -> int:
    height = width = 0
    overlap = b""
    for chunk in iter(partial(file.read, _CHUNK), b""):
        text, overlap = (overlap + chunk).decode("latin-1"), chunk[-1000:]
        cells = pl.Series([text]).str.extract_all(_CELL_WITH_VALUE).explode().drop_nulls()
        for column in cells.str.slice(3, 3).unique():
            letters = column.rstrip("0123456789\"'").encode()
            width = max(width, sum((c - 64) * 26**at for at, c in enumerate(letters[::-1])))
        for cell in cells.tail(1):  # rows stand in order
            height = max(height, int(re.findall(r"\d+", cell)[0]))
        check_workbook_size(n_cells=height * width)
    return height * width


def _open_document_cells(worksheet: bytes) -> int:
    """One element stands for a run of equal rows, or of equal cells."""
    n_rows = height = width = 0
    for row in worksheet.split(b"<table:table-row")[1:]:
        last_value = row.rfind(b"value-type")
        used = row[: row.find(b">", max(last_value, 0))]
        more = {b"rows": 0, b"columns": 0}
        for what, count in _REPEATED.findall(used):
            more[what] += int(count) - 1
        n_rows += 1 + more[b"rows"]
        if last_value >= 0:
            n_elements = used.count(b"<table:table-cell") + used.count(b"<table:covered")
            height, width = n_rows, max(width, n_elements + more[b"columns"])
    return height * width
