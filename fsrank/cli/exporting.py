"""Tables as CSV, JSON or Parquet."""

import io
import json

import polars as pl
import polars.selectors as cs

_FORMULA = r"^[=+\-@\t\r]"


def exported(table: pl.DataFrame, form: str) -> bytes:
    if form == "csv":
        return spreadsheet_safe(table).write_csv().encode()
    if form == "json":
        return f"{table.write_json()}\n".encode()
    buffer = io.BytesIO()
    table.write_parquet(buffer)
    return buffer.getvalue()


def spreadsheet_safe(table: pl.DataFrame) -> pl.DataFrame:
    """Write lists as JSON, and put an apostrophe before text that would run as a formula."""
    flat = table.with_columns(
        cs.nested().map_elements(_as_json, return_dtype=pl.String),
    )
    return flat.with_columns(cs.string().str.replace(_FORMULA, "'$0"))


def _as_json(cell: object) -> str:
    plain = cell.to_list() if isinstance(cell, pl.Series) else cell
    return json.dumps(plain, default=str, ensure_ascii=False)
