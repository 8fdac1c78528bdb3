"""Parquet."""

from pathlib import Path

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank.data.options import InputOptions
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_sheet_size, check_size, check_text_cells
from fsrank.io.tables.layout import separate_text
from fsrank.io.tables.table import Table, no_text_cells, text_cells
from fsrank.io.text.numbers import number_style


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("Parquet"), path.open("rb") as file:
        schema = pl.read_parquet_schema(file)
        n_rows = _n_rows(path)
        check_size(n_rows, len(schema))
        # A few true-or-false columns describe the samples; a whole table of them is the matrix.
        has_flags = 2 * sum(kind == pl.Boolean for kind in schema.values()) > len(schema)
        is_numeric = np.array(
            [kind.is_numeric() or (has_flags and kind == pl.Boolean) for kind in schema.values()]
        )
        check_text_cells(n_rows * int((~is_numeric).sum()))
        columns = pl.read_parquet(file).get_columns()
        values = np.empty((n_rows, len(columns)), order="F")
        cells = [no_text_cells()]
        for at, column in enumerate(columns):
            if is_numeric[at]:
                values[:, at] = (
                    column.cast(pl.Float64) if column.has_nulls() else column
                ).to_numpy()
            else:
                texts = _as_texts(column)
                values[:, at] = _numbers(texts)
                cells.append(
                    text_cells(np.arange(n_rows), np.full(n_rows, at), texts, values[:, at])
                )
    header = [name.strip() for name in schema]
    table = Table.with_header("Parquet", header, values, pl.concat(cells))
    separate_text(table, options, header_is_certain=True)
    return table


def sheet_rows(path: Path) -> list[list[str]]:
    with library_errors("Parquet"), path.open("rb") as file:
        check_sheet_size(_n_rows(path) * len(pl.read_parquet_schema(file)))
        frame = pl.read_parquet(file)
        return [frame.columns, *map(list, zip(*map(_as_texts, frame), strict=True))]


def _n_rows(path: Path) -> int:
    return pl.scan_parquet(path.absolute(), glob=False).select(pl.len()).collect().item()


def _as_texts(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        return pl.Series(["(a list)"] * len(column))
    return column.cast(pl.String).fill_null("").str.strip_chars()


def _numbers(texts: pl.Series) -> Floats:
    return number_style(texts.head(200)).parse(texts)
