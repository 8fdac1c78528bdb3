"""The writer's side of a repository: a private live database, published after each commit.

DuckDB lets any open reader lock every writer out, so readers get a copy and never this file.
The two hold the same bytes between commits, so each proves the other whole, and can replace it.
"""

import filecmp
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, Self

import duckdb
from filelock import BaseFileLock, FileLock

from fsrank._runtime import durable
from fsrank.errors import RepositoryError
from fsrank.repository.store import bulk
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.migrations import is_current, migrate, schema_version, upgrade
from fsrank.repository.store.session import Session, is_damage, open_database

_log = logging.getLogger("fsrank")
_verified: dict[Path, object] = {}
"""The state of each repository's two copies when this process last knew them to be whole."""


@dataclass(frozen=True)
class Repository(Layout):
    one_copy: bool = False
    """Whether the disk is too full for a snapshot beside the live database."""

    def prepare(self) -> None:
        """Create, restore or upgrade the repository, and publish whatever a crash held back."""
        with self.explaining_faults():
            self.inbox.mkdir(parents=True, exist_ok=True)
            self.arrays.mkdir(parents=True, exist_ok=True)
        with self._committing():
            with open_database(self.live, read_only=True, reuse=True) as session:
                version, current = schema_version(session), is_current(session)
                has_moved = current and not bulk.is_linked(session, self)
            if has_moved:
                with self.transaction():  # every commit links the files
                    pass
            if not current:
                self._upgrade(version)
                self._publish()
                _log.warning("Upgraded the repository. A sync computes outdated results again.")

    @contextmanager
    def making_room(self) -> Iterator[Self]:
        """On a full disk, give up one copy of the database. The next run with room restores it."""
        with self.explaining_faults(), self.lock("commit"):
            if self._has_room():
                yield self
                return
            if self._readable_copy() == self.snapshot:
                _log_of(self.live).unlink(missing_ok=True)
                self.snapshot.replace(self.live)
                self.live.chmod(self.live.stat().st_mode | 0o200)
            self.snapshot.unlink(missing_ok=True)
            self.reserve.unlink(missing_ok=True)
            try:
                yield replace(self, one_copy=True)
            finally:
                self.live.chmod(self.live.stat().st_mode & 0o444)
                self.live.replace(self.snapshot)
                with suppress(OSError):
                    self.reserve.write_bytes(bytes(self.snapshot.stat().st_size // 2))

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with self._committing(), open_database(self.live, read_only=True, reuse=True) as session:
            schema_version(session)
            yield session

    def read(self, script: str, /, **arguments: Any) -> list[dict[str, Any]]:
        with self.reading() as session:
            return session.run(script, **arguments)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Commit all or nothing, and publish."""
        with self._committing():
            with open_database(self.live, reuse=True) as session:
                schema_version(session)
                session.connection.begin()
                yield session
                bulk.link(session, self)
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
            _verified.pop(self.home, None)
            raise RepositoryError(
                f"Cannot write to the repository in {self.home}: {str(fault).splitlines()[0]}\n"
                "Free some disk space, or make the folder writable. Stored results are safe."
            ) from fault
        except duckdb.Error as fault:
            if is_damage(fault):  # in both copies alike, as fsrank 0.1 could leave them
                raise self._beyond_repair() from fault
            raise

    def _beyond_repair(self) -> RepositoryError:
        return RepositoryError(
            f"No whole copy of the database is left, in {self.snapshot} or {self.live}. "
            "Restore it from a backup, or delete both to have `fsrank sync` start afresh."
        )

    @contextmanager
    def _committing(self) -> Iterator[None]:
        with self.explaining_faults(), self.lock("commit"):
            # The bytes are compared once in a process, and again only if another hand wrote.
            if not self.one_copy and _verified.get(self.home) != self._state():
                if not self._copies_agree():
                    self._rebuild()
                _verified[self.home] = self._state()
            yield

    def _state(self) -> object:
        states = (f.stat() for f in (self.live, _log_of(self.live), self.snapshot) if f.exists())
        return [(state.st_ino, state.st_size, state.st_ctime_ns) for state in states]

    def _copies_agree(self) -> bool:
        filecmp.clear_cache()
        both = self.live.exists() and self.snapshot.exists() and not _log_of(self.live).exists()
        return both and filecmp.cmp(self.live, self.snapshot, shallow=False)

    def _readable_copy(self) -> Path | None:
        """The later of the copies whose every row passes DuckDB's checksums; None if none exist."""
        present = [file for file in (self.live, self.snapshot) if file.exists()]
        whole = [file for file in present if _reads_whole(file)]
        if present and not whole:
            raise self._beyond_repair()
        for file in set(present) - set(whole):
            _log.warning(f"{file} was damaged, and is rebuilt from {whole[0]}.")
        if len(whole) == 2 and not self._copies_agree():
            _log.warning(
                f"{self.live} and {self.snapshot} differed, through damage or an interrupted "
                "write. Both are rebuilt from checked rows."
            )
        return whole[0] if whole else None

    def _rebuild(self) -> None:
        """Row by row, which leaves behind any damage in an index or in unused space."""
        source = self._readable_copy()
        with durable.replacing(self.live) as partial:
            _log_of(partial).unlink(missing_ok=True)
            with open_database(partial) as session:
                if source:
                    session.copy_from(source)
                else:
                    migrate(session, 0)
            _log_of(self.live).unlink(missing_ok=True)
        self._publish()
        self.reserve.unlink(missing_ok=True)

    def _has_room(self) -> bool:
        """By trying, since a quota does not show in the disk's free space."""
        size = max(file.stat().st_size for file in (self.live, self.snapshot) if file.exists())
        with suppress(OSError), TemporaryFile(dir=self.home) as probe:
            probe.write(bytes(3 * size))
            probe.flush()
            return True
        return False

    def _upgrade(self, version: int) -> None:
        if not self.one_copy:  # else there is no room
            durable.copy(self.live, self.private / f"before-upgrade-from-{version}.duckdb")
        try:
            with open_database(self.live) as session:
                upgrade(session)
                bulk.link(session, self)
                session.connection.checkpoint()
        except (duckdb.ProgrammingError, duckdb.DataError, duckdb.IntegrityError) as fault:
            raise RepositoryError(
                f"The upgrade failed, so the earlier release still opens {self.home}: {fault}"
            ) from fault

    def _publish(self) -> None:
        if self.one_copy:
            return
        _log_of(self.snapshot).unlink(missing_ok=True)
        try:
            durable.copy(self.live, self.snapshot, read_only=True)
        except PermissionError:
            # Windows cannot replace a file that a reader has open; the next run publishes.
            if os.name != "nt":
                raise
        _verified[self.home] = self._state()


_STORAGE_FAULTS = (
    duckdb.IOException,
    duckdb.TransactionException,
    duckdb.FatalException,
    duckdb.PermissionException,
)


def _reads_whole(database: Path) -> bool:
    try:
        with open_database(Path(":memory:")) as session:
            session.copy_from(database)
            is_current(session)  # refuses a newer repository before anything is rebuilt
            return True
    except duckdb.OutOfMemoryException:
        raise MemoryError from None
    except duckdb.Error, UnicodeDecodeError:
        return False


def _log_of(database: Path) -> Path:
    return database.with_name(f"{database.name}.wal")
