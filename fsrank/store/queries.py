"""Users' own SQL and the saved queries, which can read the snapshot and nothing else."""

import re

import duckdb
import polars as pl

from fsrank.errors import InputError
from fsrank.store.layout import Layout
from fsrank.store.session import SQL
from fsrank.store.snapshot import published

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.PRAGMA)
_BIG_NUMBERS = {"hugeint": "BIGINT", "uhugeint": "BIGINT", "decimal": "DOUBLE"}
_AS_TEXT = re.compile(r"\b(INTERVAL|UNION|BIT|BLOB|UUID|ENUM|VARIANT|BIGNUM|GEOMETRY|TIME)\b")


def saved_queries() -> dict[str, str]:
    """The text of each saved query, by name. Its first line says what it answers."""
    scripts = sorted((SQL / "queries").iterdir(), key=lambda script: script.name)
    return {s.name.removesuffix(".sql"): s.read_text(encoding="utf-8") for s in scripts}


def query(layout: Layout, sql_or_name: str) -> pl.DataFrame:
    saved = saved_queries()
    name = sql_or_name.strip().lower().removesuffix(".sql").replace("-", "_")
    if name not in saved and re.fullmatch(r"\w*", name):
        raise InputError(
            f"There is no saved query {sql_or_name!r}. Give SQL in quotes, as in "
            f'"SELECT * FROM datasets", or one of: {", ".join(saved)}.'
        )
    text = saved.get(name, sql_or_name)
    with published(layout, any_age=True) as session:
        connection = session.connection
        # Even a read-only connection could overwrite files, with COPY ... TO.
        connection.execute(
            "SET temp_directory = ''; SET enable_external_access = false;"
            "SET lock_configuration = true"
        )
        try:
            _require_one_question(connection, text)
            return _as_frame(connection.sql(text))
        except (duckdb.Error, pl.exceptions.ComputeError) as error:
            raise InputError(f"The query failed: {error}") from None


def _require_one_question(connection: duckdb.DuckDBPyConnection, text: str) -> None:
    kinds = [statement.type for statement in connection.extract_statements(text)]
    # A PIVOT is parsed as several statements, of which the first finds its columns.
    if len(kinds) != 1 or kinds[0] not in (*_READING, duckdb.StatementType.MULTI):
        raise InputError(
            "fsrank sql is read-only, and takes one SELECT statement. To write its result to a "
            "file, use --out."
        )


def _as_frame(relation: duckdb.DuckDBPyRelation | None) -> pl.DataFrame:
    """Cast the types that Polars, CSV or JSON lack."""
    if relation is None:
        return pl.DataFrame()
    relation = relation.query("answer", "FROM answer")  # renames repeated columns
    columns = []
    for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        column = duckdb.SQLExpression(f"#{place}")
        plain = "VARCHAR" if _AS_TEXT.search(str(kind)) else _BIG_NUMBERS.get(kind.id)
        columns.append((column.cast(duckdb.sqltype(plain)) if plain else column).alias(name))
    return pl.DataFrame(relation.select(*columns))
