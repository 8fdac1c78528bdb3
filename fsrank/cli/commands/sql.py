import signal
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from fsrank.cli.parameters import Home, Json
from fsrank.cli.printing import print_json, print_table, remark, say
from fsrank.errors import InputError, counted

_MOST_ROWS_SHOWN = 2000


class Format(StrEnum):
    TABLE = "table"
    CSV = "csv"
    JSON = "json"
    PARQUET = "parquet"


def sql(
    query: Annotated[
        str | None, typer.Argument(help="SQL, or a saved query's name. Leave out to list those.")
    ] = None,
    home: Home = None,
    form: Annotated[
        Format | None,
        typer.Option("--format", case_sensitive=False, help="Else by --out's ending, or a table."),
    ] = None,
    out: Annotated[Path | None, typer.Option(help="Write the result to this new file.")] = None,
    json: Json = False,
) -> None:
    """Query the repository, read-only."""
    import polars as pl

    from fsrank.cli.exporting import exported
    from fsrank.repository.store import queries
    from fsrank.repository.store.layout import Layout

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Python would wait for the query to end
    form = Format.JSON if json else form or _format_of(out)
    if out and form == Format.TABLE:
        raise InputError("A table is for the screen. With --out, choose csv, json or parquet.")
    if out and out.exists():
        raise InputError(f"{out} already exists. Delete it, or name another file.")
    if query is None:
        about = [(name, saved.about) for name, saved in queries.saved_queries().items()]
        table = pl.DataFrame(about, schema=["query", "answers"], orient="row")
    else:
        table = queries.query(Layout.at(home), query)

    if out:
        out.write_bytes(exported(table, form))
        remark(f"Wrote {counted(len(table), 'row')} to {out}.")
    elif form == Format.TABLE:
        print_table(table.head(_MOST_ROWS_SHOWN))
        if len(table) > _MOST_ROWS_SHOWN:
            say(f"The first {_MOST_ROWS_SHOWN:,} of {len(table):,} rows. --format csv gives all.")
    elif form == Format.JSON:
        print_json(table)
    elif form == Format.PARQUET and sys.stdout.isatty():
        raise InputError("Parquet is not text. Name a file with --out.")
    else:
        sys.stdout.buffer.write(exported(table, form))


def _format_of(out: Path | None) -> Format:
    if out is None:
        return Format.TABLE
    ending = out.suffix.lower().lstrip(".")
    if ending not in (Format.CSV, Format.JSON, Format.PARQUET):
        raise InputError(f"End {out.name} with .csv, .json or .parquet, or give --format.")
    return Format(ending)
