"""Tables in which a spreadsheet finds no formula."""

import json
import re

import polars as pl
import polars.selectors as cs

_FORMULA = r"^[=+\-@\t\r]"


def spreadsheet_safe(table: pl.DataFrame) -> pl.DataFrame:
    """Write lists as JSON, and put an apostrophe before text that would run as a formula."""
    flat = table.with_columns(cs.nested().map_elements(_as_json, return_dtype=pl.String))
    quoted = flat.with_columns(cs.string().str.replace(_FORMULA, "'$0"))
    return quoted.rename(lambda name: re.sub(_FORMULA, r"'\g<0>", name))


def _as_json(cell: object) -> str:
    plain = cell.to_list() if isinstance(cell, pl.Series) else cell
    return json.dumps(plain, default=str, ensure_ascii=False)
