"""Users' own SQL and the saved queries, which can read the stored results and nothing else."""

import re
from dataclasses import dataclass

import duckdb
import polars as pl

from fsrank._runtime.threads import thread_count
from fsrank.errors import InputError
from fsrank.repository.store import bulk
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.session import SQL, is_damage
from fsrank.repository.store.snapshot import published

_READING = (duckdb.StatementType.SELECT, duckdb.StatementType.PRAGMA)
_BIG_NUMBERS = {"hugeint": "BIGINT", "uhugeint": "BIGINT", "decimal": "DOUBLE"}
_AS_TEXT = re.compile(r"\b(INTERVAL|UNION|BIT|BLOB|UUID|ENUM|VARIANT|BIGNUM|GEOMETRY|TIME)\b")


@dataclass(frozen=True)
class SavedQuery:
    text: str

    @property
    def about(self) -> str:
        return self.text.splitlines()[0].removeprefix("-- ")


def saved_queries() -> dict[str, SavedQuery]:
    scripts = sorted((SQL / "queries").iterdir(), key=lambda script: script.name)
    return {s.name.removesuffix(".sql"): SavedQuery(s.read_text("utf-8")) for s in scripts}


def query(layout: Layout, sql_or_name: str) -> pl.DataFrame:
    saved = saved_queries()
    name = sql_or_name.strip().lower().removesuffix(".sql").replace("-", "_")
    if name not in saved and re.fullmatch(r"\w*", name):
        raise InputError(
            f"There is no saved query {sql_or_name!r}. Give SQL in quotes, as in "
            f'"SELECT * FROM datasets", or one of: {", ".join(saved)}.'
        )
    text = saved[name].text if name in saved else sql_or_name
    with published(layout) as session:
        connection = session.connection
        connection.execute("SET allowed_directories = $1", [bulk.readable_folders(layout)])
        if re.search(r"(?i)\b(feature|pooled)_effects\b", text):  # a file for each dataset
            connection.execute("SET threads = $1", [thread_count()])
        # Even a read-only connection could overwrite files, with COPY ... TO.
        connection.execute(
            "SET temp_directory = ''; SET enable_external_access = false;"
            "SET lock_configuration = true"
        )
        try:
            _require_one_question(connection, text)
            return _as_frame(connection.sql(text))
        except (duckdb.Error, pl.exceptions.ComputeError) as error:
            if is_damage(error) or bulk.damaged_file(layout, error):
                raise
            raise InputError(f"The query failed: {error}") from None


def _require_one_question(connection: duckdb.DuckDBPyConnection, text: str) -> None:
    kinds = [statement.type for statement in connection.extract_statements(text)]
    # Any statement with a PIVOT is parsed as several, so its kind says nothing.
    pivots = kinds == [duckdb.StatementType.MULTI] and not re.search(r"(?i)\bcopy\b", text)
    if not pivots and (len(kinds) != 1 or kinds[0] not in _READING):
        raise InputError(
            "fsrank sql is read-only, and takes one SELECT statement. To write its result to a "
            "file, use --out."
        )


def _as_frame(answer: duckdb.DuckDBPyRelation | None) -> pl.DataFrame:
    """Cast the types that Polars, CSV or JSON lack."""
    if answer is None:
        return pl.DataFrame()
    relation = answer.select("*")  # renames repeated columns
    columns = []
    for place, (name, kind) in enumerate(zip(relation.columns, relation.types, strict=True), 1):
        column = duckdb.SQLExpression(f"#{place}")
        plain = "VARCHAR" if _AS_TEXT.search(str(kind)) else _BIG_NUMBERS.get(kind.id)
        columns.append((column.cast(duckdb.sqltype(plain)) if plain else column).alias(name))
    return pl.DataFrame(relation.select(*columns))
