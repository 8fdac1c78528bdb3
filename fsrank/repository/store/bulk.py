"""Tables with a row for every feature, as Parquet files that the views read.

Every commit copies the database, so these rows stay out of it. DuckDB resolves a relative path from
the client's working directory, so the database names each file by its absolute path, in a macro
that is written again whenever the files change or the repository has moved.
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
from fsrank.repository.store.session import Session

# Sorted rows in small groups let a query for one gene skip nearly all of each file, and
# LZ4 unpacks the rest in two thirds of the time that the default takes.
_ROWS_A_GROUP = 4096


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
    for macro, paths in by_macro.items():
        # As a parameter's default, the files are not opened now, so a damaged one stops no commit.
        session.connection.execute(
            f"CREATE OR REPLACE MACRO store.{macro}(files := {duckdb.ConstantExpression(paths)}) "
            "AS TABLE FROM read_parquet(files, hive_partitioning = false)"
        )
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
    """The paths that each macro should name, a hash of them, and the hash of those it does name."""
    [row] = session.run("bulk_files")
    linked, folder = row.pop("linked"), glob.escape(str(layout.arrays))
    paths = {macro: [f"{folder}/{file}" for file in files] for macro, files in row.items() if files}
    return paths, hashlib.sha256(json.dumps(paths).encode()).hexdigest() if paths else "", linked
