"""GCT 1.2 and 1.3: a version, the sizes, and a table of features by samples."""

import re
from pathlib import Path

import numpy as np

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.limits import check_shape
from fsrank.io.tables.layout import drop_empty
from fsrank.io.tables.naming import name_rows
from fsrank.io.tables.table import Table
from fsrank.io.text import lines as text
from fsrank.io.text.body import find_body
from fsrank.io.text.delimited import read_body


def read_table(path: Path, options: InputOptions) -> Table:
    version, sizes, start = _preamble(path)
    n_features, n_samples = sizes[:2]
    n_annotation_columns, n_annotation_rows = sizes[2:4] if len(sizes) >= 4 else (1, 0)
    check_shape(n_samples, n_features)
    table = read_body(path, find_body(path, start), f"GCT {version}")
    drop_empty(table)
    rows, columns = np.flatnonzero(table.rows.kept), np.flatnonzero(table.columns.kept)
    found = (len(rows) - n_annotation_rows, len(columns) - 1 - n_annotation_columns)
    if found != (n_features, n_samples):
        raise InputError(
            f"The GCT header says {n_features:,} features and {n_samples:,} samples, but the table "
            f"has {found[0]:,} and {found[1]:,}. Correct the header, or get the file again."
        )
    name_rows(table, table.set_aside(columns[0], "ids"))
    for column in columns[1 : 1 + n_annotation_columns]:
        table.set_aside(column, "annotation")
    for row in rows[:n_annotation_rows]:
        texts = table.columns.fields[table.T.set_aside(row, "annotation")]
        texts[texts == "-666"] = None  # the Connectivity Map's missing value
    table.samples = table.columns
    return table


def _preamble(path: Path) -> tuple[str, list[int], int]:
    version = None
    for number, line in enumerate(text.lines(path), 1):
        if version is None:
            found = re.match(r'\s*"?#1[.,]([23])', line)
            version = f"1.{found[1]}" if found else None
        elif line.strip(" \t\n,;"):
            sizes = re.findall(r'[^\s,;"]+', line[:1000])
            if len(sizes) >= 2 and all(size.isdecimal() for size in sizes):
                return version, [int(size) for size in sizes], number
            break
    raise InputError("The line below a GCT file's version must count its features and samples.")
