"""The SQLite database behind our own Prefect server."""

import asyncio
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from prefect.server.database import provide_database_interface
from sqlalchemy import Engine, event

from fsrank._runtime import durable


def make_writers_wait() -> None:
    """Take the write lock when a transaction begins, where SQLite waits for it.

    Most of Prefect's transactions read and then write. SQLite fails such a one at once if another
    wrote in between, and the server answers 503.
    """

    @event.listens_for(Engine, "before_cursor_execute", retval=True, named=True)
    def lock_first(statement: str, parameters: Any, **_: Any) -> tuple[str, Any]:
        return "BEGIN IMMEDIATE" if statement == "BEGIN DEFERRED" else statement, parameters


def start_from(blank: Path, database: Path) -> None:
    """Making Prefect's tables takes half of its start, so they are made once and copied."""
    if blank.exists():
        shutil.copyfile(blank, database)
        return
    asyncio.run(provide_database_interface().create_db())
    with durable.replacing(blank) as partial, closing(sqlite3.connect(database)) as connection:
        connection.execute("VACUUM INTO ?", [str(partial)])
