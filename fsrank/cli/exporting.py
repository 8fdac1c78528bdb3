"""Tables as CSV, JSON or Parquet."""

import io

import polars as pl

from fsrank.report.spreadsheet import spreadsheet_safe


def exported(table: pl.DataFrame, form: str) -> bytes:
    if form == "csv":
        return spreadsheet_safe(table).write_csv().encode()
    if form == "json":
        return f"{table.write_json()}\n".encode()
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()
