"""Run the statements in the .sql files, with bound parameters and Polars frames."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

import duckdb
import polars as pl

import fsrank

SQL = files("fsrank.sql")
_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "default_block_size": 16384,  # the smallest, since each commit copies the file
    "enable_external_file_cache": False,  # no connection lasts to read a file twice
    "python_enable_replacements": False,
    "storage_compatibility_version": "v1.4.0",  # so that older notebooks can open the file
    "threads": 1,  # the tables are small, and sums then come out the same each time
}
_idle = threading.local()


@dataclass(frozen=True)
class Session:
    connection: duckdb.DuckDBPyConnection

    def run(self, script: str, /, **arguments: Any) -> list[dict[str, Any]]:
        """Run statements/`script`.sql, and return the rows of its last statement.

        A frame among the arguments is a table of that name; any other is a `$parameter`.
        """
        result = self._execute(script, arguments)
        names = [column[0] for column in result.description]
        return [dict(zip(names, row, strict=True)) for row in result.fetchall()]

    def frame(self, script: str, /, **arguments: Any) -> pl.DataFrame:
        return pl.DataFrame(self.connection.sql(_text(script), params=arguments))

    def copy_from(self, file: Path) -> None:
        self.connection.execute(
            f"ATTACH {duckdb.ConstantExpression(str(file))} AS source (READ_ONLY);"
            "COPY FROM DATABASE source TO fsrank; DETACH source; CHECKPOINT"
        )

    def _execute(self, script: str, arguments: dict[str, Any]) -> duckdb.DuckDBPyConnection:
        arguments["fsrank_version"] = release()
        for name, value in arguments.items():
            if isinstance(value, pl.DataFrame):
                self.connection.register(name, _ArrowStream(value))
        for statement in self.connection.extract_statements(_text(script)):
            bound = {name: arguments[name] for name in statement.named_parameters}
            self.connection.execute(statement, bound)
        return self.connection


@contextmanager
def open_database(file: Path, *, read_only: bool = False, reuse: bool = False) -> Iterator[Session]:
    """Starting DuckDB takes most of the time, so one who changes no setting may `reuse` it."""
    # `duckdb.connect(file)` would share any older connection that this process has to the path.
    literal = duckdb.ConstantExpression(str(file))  # ATTACH takes no parameter
    # A commit rewrites each table's last row group, so small ones keep its cost level.
    options = "READ_ONLY" if read_only else "ROW_GROUP_SIZE 2048"
    with ExitStack() as stack:
        idle = vars(_idle).pop("instance", None) if reuse else None
        instance = stack.enter_context(idle or duckdb.connect(config=_SETTINGS))
        with instance.cursor() as connection:
            connection.execute(f"ATTACH {literal} AS fsrank ({options}); USE fsrank")
            connection.execute("SET enable_progress_bar = false")  # it would print among results
            yield Session(connection)
        if reuse:
            _idle.instance = instance.execute("DETACH fsrank")
            stack.pop_all()


def is_damage(fault: Exception) -> bool:
    """A failed checksum has no class of its own, and a message may quote the damaged bytes."""
    unparsed = duckdb.SerializationException | UnicodeDecodeError
    return isinstance(fault, unparsed) or type(fault) is duckdb.Error


@cache
def release() -> str:
    return fsrank.__version__


@cache
def _text(script: str) -> str:
    return (SQL / "statements" / f"{script}.sql").read_text(encoding="utf-8")


@dataclass(frozen=True, eq=False)
class _ArrowStream:
    """DuckDB reads a Polars frame through PyArrow, but a bare Arrow stream by itself."""

    frame: pl.DataFrame

    def __arrow_c_stream__(self, requested_schema: object = None) -> object:
        typed = self.frame.cast({pl.Null: pl.String})  # DuckDB rejects Arrow's null type
        return typed.__arrow_c_stream__(requested_schema)
