"""What a run of the flows is asked to do."""

from dataclasses import dataclass, replace
from pathlib import Path

from fsrank._runtime.threads import thread_count
from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.errors import InputError
from fsrank.model_selection.protocols import Protocol, protocol_for
from fsrank.repository.store.repository import Repository


@dataclass(frozen=True)
class Request:
    """Bring the repository in `home` up to date with `folder`, or else with its inbox."""

    home: Path
    folder: Path | None = None
    protocol: str | None = None
    repeats: int | None = None
    key_features: bool = True
    threads: int | None = None
    dask: str | None = None
    by_hand: bool = False
    analysis: bool = True

    @property
    def repository(self) -> Repository:
        return Repository.at(self.home)

    @property
    def source(self) -> Path:
        if self.folder is None:
            return self.repository.inbox
        folder = self.folder.expanduser().resolve()
        if not folder.is_dir():
            hint = "For one file, use `fsrank add`." if folder.exists() else "Check its name."
            raise InputError(f"{self.folder} is not a folder. {hint}")
        return folder

    @property
    def scoring(self) -> Protocol:
        """For classes, which alone have metamodels."""
        return self.scorings[0]

    @property
    def scorings(self) -> list[Protocol]:
        """One for each type of outcome. A number and survival have no choice of protocol."""
        protocols = protocol_for(CLASSES, self.protocol), *map(protocol_for, (CONTINUOUS, SURVIVAL))
        return [replace(each, repeats=self.repeats or each.repeats) for each in protocols]

    def checked(self) -> Request:
        """Refuse a mistake before any dataset is blamed for it, and make paths absolute."""
        thread_count(self.threads)
        folder = self.source if self.folder else None
        return replace(self, home=self.repository.home, folder=folder, protocol=self.scoring.name)
