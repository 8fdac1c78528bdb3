"""Where a repository keeps what."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

from fsrank.errors import RepositoryError


@dataclass(frozen=True)
class Layout:
    home: Path

    @classmethod
    def at(cls, home: Path | str | None = None) -> Self:
        """The folder given; else `FSRANK_HOME`; else one in the user's data folder."""
        chosen = home or os.environ.get("FSRANK_HOME") or platformdirs.user_data_path("fsrank")
        return cls(Path(chosen).expanduser().resolve())

    @property
    def inbox(self) -> Path:
        return self.home / "inbox"

    @property
    def removed(self) -> Path:
        """Where `fsrank remove` moves files from the inbox, which may be their only copy."""
        return self.home / "removed"

    @property
    def snapshot(self) -> Path:
        """The published copy of the database, which is all that readers open."""
        return self.home / "fsrank.duckdb"

    @property
    def private(self) -> Path:
        return self.home / "store"

    @property
    def live(self) -> Path:
        return self.private / "live.duckdb"

    @property
    def reserve(self) -> Path:
        """On a full disk, space held back so that the next `fsrank remove` can commit too."""
        return self.private / "reserve"

    @property
    def arrays(self) -> Path:
        """Matrices, curves and models, each named by the hash of its content."""
        return self.private / "arrays"

    @property
    def prefect(self) -> Path:
        return self.home / "prefect"

    def require(self) -> None:
        if self.snapshot.is_file():
            return
        if self.live.is_file():
            raise RepositoryError(f"{self.snapshot} is missing. `fsrank sync` publishes it again.")
        raise RepositoryError(
            f"There is no repository in {self.home}. Make one with `fsrank add FILE` and "
            "`fsrank sync`, or name another with --home."
        )

    def stored_path(self, file: Path) -> str:
        """Relative inside the repository, so that it can be moved or restored elsewhere."""
        path = file.relative_to(self.home) if file.is_relative_to(self.home) else file
        return path.as_posix().encode(errors="replace").decode()  # DuckDB takes only Unicode
