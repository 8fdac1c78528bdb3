"""Tables with a row for every feature, as Parquet files that the views read.

Every commit copies the database, so these rows stay out of it. The database lists the files in a
macro, which is written again whenever they change or the repository has moved.
"""

import glob
import hashlib
import io
import json
import re
from pathlib import Path

import duckdb
import polars as pl

from fsrank.repository.store import arrays
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.session import SQL, Session

# Sorted rows in small groups let a query for one gene skip nearly all of each file, and
# LZ4 unpacks the rest in two thirds of the time that the default takes.
_ROWS_A_GROUP = 4096
_MACRO = (SQL / "statements" / "bulk_rows.sql").read_text(encoding="utf-8")


def save_rows(layout: Layout, rows: pl.DataFrame, sorted_by: str) -> str:
    content = io.BytesIO()
    rows = rows.sort(sorted_by, maintain_order=True)
    rows.write_parquet(content, compression="lz4", row_group_size=_ROWS_A_GROUP)
    return arrays.save_bytes(layout, content.getvalue(), ".parquet")


def is_linked(session: Session, layout: Layout) -> bool:
    _, wanted, linked = _files(session, layout)
    return wanted == linked


def link(session: Session, layout: Layout) -> None:
    by_macro, wanted, linked = _files(session, layout)
    if wanted == linked:
        return
    session.run("no_bulk_rows")
    home = duckdb.ConstantExpression(layout.home.as_posix())
    for macro, files in by_macro.items():
        names = duckdb.ConstantExpression(files)
        session.connection.execute(_MACRO.format(macro=macro, files=names, home=home))
    session.run("record_link", files=wanted)


def readable_folders(layout: Layout) -> list[str]:
    """What a connection that may open no other file must be allowed."""
    return [str(layout.arrays), glob.escape(str(layout.arrays))]


def damaged_file(layout: Layout, fault: Exception) -> Path | None:
    """The file of rows that an error of DuckDB's names, if it really is at fault."""
    for file in re.findall(r"[0-9a-f]{32}\.parquet", str(fault)):
        if not arrays.is_whole(layout, file):
            return layout.arrays / file
    return None


def _files(session: Session, layout: Layout) -> tuple[dict[str, list[str]], str, str]:
    """The files that each macro should name, a hash of them, and the hash of those it does name."""
    [row] = session.run("bulk_files")
    linked, files = row.pop("linked"), {macro: names for macro, names in row.items() if names}
    wanted = hashlib.sha256(json.dumps([str(layout.home), files]).encode()).hexdigest()
    return files, wanted if files else "", linked
