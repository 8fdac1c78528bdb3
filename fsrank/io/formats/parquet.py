"""Parquet, with the index that pandas describes in its metadata."""

import json
from functools import partial
from pathlib import Path
from typing import IO

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank.data.options import InputOptions
from fsrank.io.exports.catalogue import read_export
from fsrank.io.exports.pages import ParquetPage
from fsrank.io.formats.registry import library_errors
from fsrank.io.limits import check_sheet_size, check_size, check_text_cells
from fsrank.io.tables.table import Table, no_text_cells, text_cells
from fsrank.io.tables.unknown_layout import interpret
from fsrank.io.tables.vocabulary import names_an_id
from fsrank.io.text.numbers import number_style


def read_table(path: Path, options: InputOptions) -> Table:
    with library_errors("Parquet"), path.open("rb") as file:
        names = list(pl.read_parquet_schema(file))
    page = ParquetPage(
        names, lambda: _read(path, with_index=False)[0], partial(_text_columns, path, names)
    )
    if table := read_export(page, options):
        return table
    table, n_ids = _read(path)
    return interpret(table, options, header_is_certain=True, n_ids=n_ids)


def _text_columns(path: Path, names: list[str], wanted: list[int]) -> list[pl.Series]:
    with library_errors("Parquet"), path.open("rb") as file:
        check_size(_n_rows(file), len(wanted), may_be_long=True)
        return list(map(_as_texts, pl.read_parquet(file, columns=[names[at] for at in wanted])))


def _read(path: Path, with_index: bool = True) -> tuple[Table, int]:
    """The table, and how many of its first columns are the index."""
    with library_errors("Parquet"), path.open("rb") as file:
        schema = pl.read_parquet_schema(file)
        n_rows = _n_rows(file)
        n_others = sum(not kind.is_numeric() for kind in schema.values())
        check_size(n_rows, len(schema), may_be_long=n_others > 1)
        # A few true-or-false columns describe the samples; a whole table of them is the matrix.
        n_flags = sum(kind == pl.Boolean for kind in schema.values())
        has_flags = 2 * n_flags > len(schema)
        check_text_cells(n_rows * (n_others - has_flags * n_flags))
        columns, n_ids = _columns(file) if with_index else (pl.read_parquet(file).get_columns(), 0)
        values = np.empty((n_rows, len(columns)), order="F")
        cells = [no_text_cells()]
        for at, column in enumerate(columns):
            if column.dtype.is_numeric() or (has_flags and column.dtype == pl.Boolean):
                values[:, at] = (
                    column.cast(pl.Float64) if column.has_nulls() else column
                ).to_numpy()
            else:
                texts = _as_texts(column)
                values[:, at] = _numbers(texts)
                cells.append(
                    text_cells(np.arange(n_rows), np.full(n_rows, at), texts, values[:, at])
                )
    header = [column.name.strip() for column in columns]
    return Table.with_header("Parquet", header, values, pl.concat(cells)), n_ids


def sheet_rows(path: Path) -> list[list[str]]:
    with library_errors("Parquet"), path.open("rb") as file:
        check_sheet_size(len(pl.read_parquet_schema(file)) * _n_rows(file))
        columns = _columns(file)[0]
        rows = zip(*map(_as_texts, columns), strict=True)
        return [[column.name for column in columns], *map(list, rows)]


def _n_rows(file: IO[bytes]) -> int:
    return pl.scan_parquet(file).select(pl.len()).collect().item()


def _columns(file: IO[bytes]) -> tuple[list[pl.Series], int]:
    """The columns with the levels of the index first, and the number of those."""
    columns = {column.name: column for column in pl.read_parquet(file).get_columns()}
    n_rows = len(next(iter(columns.values())))
    index = []
    for level in json.loads(pl.read_parquet_metadata(file).get("pandas", "{}")).get(
        "index_columns", ()
    ):
        if isinstance(level, dict):
            # A RangeIndex is stored as its bounds, which go stale if another tool drops rows.
            numbers = range(level["start"], level["stop"], level["step"])
            if len(numbers) == n_rows:
                index.append(pl.Series(str(level["name"] or ""), numbers))
        elif level in columns:
            index.append(columns.pop(level).alias("" if "__index_level" in level else level))
    others = list(columns.values())
    index = [level.alias(level.name or "id") for level in index if _names_rows(level, others)]
    return [*index, *others], len(index)


def _names_rows(level: pl.Series, others: list[pl.Series]) -> bool:
    """Unnamed whole numbers are mere row numbers if they count from 0, or if there are ids."""
    if level.name or not level.dtype.is_integer():
        return True
    has_ids = any(
        names_an_id(column.name)
        if column.dtype.is_numeric()
        else column.dtype == pl.String and column.n_unique() == len(column)
        for column in others[:1]
    )
    return not has_ids and not (level == pl.int_range(len(level), eager=True)).all()


def _as_texts(column: pl.Series) -> pl.Series:
    if column.dtype.is_nested():
        return pl.Series(["(a list)"] * len(column))
    return column.cast(pl.String).fill_null("").str.strip_chars()


def _numbers(texts: pl.Series) -> Floats:
    return number_style(texts.head(200)).parse(texts)
