"""The writer's side of a repository: a private live database, published after each commit.

DuckDB lets any open reader lock every writer out, so readers get a copy and never this file.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
from filelock import BaseFileLock, FileLock

from fsrank._runtime import durable
from fsrank.errors import RepositoryError
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.migrations import migrate, migrations, schema_version
from fsrank.repository.store.session import Session, open_database


@dataclass(frozen=True)
class Repository(Layout):
    def prepare(self) -> None:
        """Create, restore or upgrade the repository, and publish whatever a crash held back."""
        with self.explaining_faults():
            self.inbox.mkdir(parents=True, exist_ok=True)
            self.arrays.mkdir(parents=True, exist_ok=True)
        with self._committing():
            if not self.live.exists():
                self._create()
            with open_database(self.live) as session:
                version = schema_version(session)
                session.connection.checkpoint()
            if version < len(migrations()):
                self._upgrade(version)
            self._publish()

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._committing(), open_database(self.live, read_only=True) as session:
            schema_version(session)
            yield session

    def read(self, script: str, /, **arguments: Any) -> list[dict[str, Any]]:
        with self.reading() as session:
            return session.run(script, **arguments)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commit all or nothing, and publish."""
        with self._committing():
            with open_database(self.live) as session:
                schema_version(session)
                session.connection.begin()
                yield session
                session.connection.commit()
                session.connection.checkpoint()
            self._publish()

    def sweep(self) -> None:
        """Delete the array files that no row names."""
        with self.reading() as session:
            in_use = {row["file"] for row in session.run("arrays_in_use")}
            for file in self.arrays.iterdir():
                if file.name not in in_use:
                    file.unlink()

    def lock(self, name: str) -> BaseFileLock:
        """A lock between processes, which the system frees when its holder dies."""
        return FileLock(self.private / f"{name}.lock", is_singleton=True, poll_interval=0.01)

    @contextmanager
    def explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except (OSError, *_STORAGE_FAULTS) as fault:
            raise RepositoryError(
                f"Cannot write to the repository in {self.home}: {str(fault).splitlines()[0]}\n"
                "Free some disk space, or make the folder writable. Stored results are safe. If "
                f"the database is damaged, delete {self.live}: it is rebuilt from the snapshot."
            ) from fault

    @contextmanager
    def _committing(self) -> Iterator[None]:
        with self.explaining_faults(), self.lock("commit"):
            yield

    def _create(self) -> None:
        """The snapshot is a whole database, so a backup needs no live file."""
        _log_of(self.live).unlink(missing_ok=True)
        if self.snapshot.exists():
            durable.copy(self.snapshot, self.live)
            return
        with durable.replacing(self.live) as partial:
            _log_of(partial).unlink(missing_ok=True)
            with open_database(partial) as session:
                migrate(session, 0)

    def _upgrade(self, version: int) -> None:
        durable.copy(self.live, self.private / f"before-upgrade-from-{version}.duckdb")
        try:
            with open_database(self.live) as session:
                migrate(session, version)
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as fault:
            raise RepositoryError(
                f"The upgrade failed, so the earlier release still opens {self.home}: {fault}"
            ) from fault

    def _publish(self) -> None:
        _log_of(self.snapshot).unlink(missing_ok=True)
        try:
            durable.copy(self.live, self.snapshot, read_only=True)
        except PermissionError:
            # Windows cannot replace a file that a reader has open; the next run publishes.
            if os.name != "nt":
                raise


_STORAGE_FAULTS = (
    duckdb.IOException,
    duckdb.TransactionException,
    duckdb.FatalException,
    duckdb.SerializationException,
    duckdb.PermissionException,
)


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
