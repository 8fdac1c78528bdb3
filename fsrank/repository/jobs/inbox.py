"""Put a dataset in the inbox, or take it out of the repository."""

import filecmp
import os
import shutil
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from fsrank._runtime import durable
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError, listing
from fsrank.io.files import read_file
from fsrank.io.folder import companions, dataset_files, dataset_name, may_be_data
from fsrank.io.sidecar import write_sidecar
from fsrank.repository.jobs.relabelling import refuse_other_outcome
from fsrank.repository.store import datasets
from fsrank.repository.store.arrays import load_dataset
from fsrank.repository.store.repository import Repository

_LONGEST_NAME = 200  # bytes, which leaves room for the endings of sheets and sidecars


@dataclass(frozen=True)
class Removal:
    moved_to: Path | None
    """The folder that now holds its files from the inbox."""
    left: list[Path]
    """Its files outside the inbox, which are never touched."""


def datasets_among(paths: list[Path], options: InputOptions) -> list[Path]:
    """The files given and those of the folders given, less their sidecars and sheets."""
    files = [file for path in paths for file in (dataset_files(path) if path.is_dir() else [path])]
    serving = {each.resolve() for file in files for each in companions(file)}
    if len(files) > 1:
        serving |= {each.resolve() for each in (options.sheet, options.annotation) if each}
    if chosen := [file for file in files if file.resolve() not in serving]:
        return chosen
    raise InputError(f"There is no dataset in {listing(paths)}.")


def add(
    repository: Repository,
    file: Path,
    options: InputOptions,
    name: str | None = None,
    *,
    replacing: bool = False,
) -> tuple[Problem, str]:
    """Check a file and copy it into the inbox. Return what it holds, and what became of it."""
    target = repository.inbox / _inbox_name(file, name)
    data = replace(read_file(file, options), name=dataset_name(target))
    problem, options = prepare(data), data.options
    repository.prepare()
    with repository.reading() as session:
        related = datasets.related_datasets(session, problem, repository.stored_path(target))
    stored = next((row for row in related if repository.home / row["path"] == target), None)
    others = [row for row in related if row is not stored]
    for twin in (row for row in others if row["same_data"]):
        outcome = f"a copy of {twin['name']}, which the repository holds, so not added"
        return problem, outcome + datasets.unheeded_question(twin, options.question)
    if others or _belongs_to_another_file(file, target, in_repository=bool(stored)):
        if not replacing:
            raise InputError(
                f"The name {problem.name} belongs to a different file. Give this one another with "
                f"--name, or take the other out with --replace or `fsrank remove {problem.name}`."
            )
        if file.parent.resolve() != repository.inbox:
            remove(repository, problem.name)
    elif not replacing and (earlier := _earlier(repository, target, stored)):
        refuse_other_outcome(earlier, problem)

    # Named after their matrix, since many studies call theirs samples.csv.
    helpers = {"sheet": options.sheet, "annotation": options.annotation}
    copies: dict[str, Any] = {
        role: target.with_name(f"{target.name}.{role}{_extensions(helper)}")
        for role, helper in helpers.items()
        if helper
    }
    ours = tuple(f"{target.name}.{role}" for role in helpers)
    earlier_copies = {each for each in companions(target) if each.name.startswith(ours)}
    with repository.explaining_faults():
        with durable.replacing(target) as partial:
            shutil.copyfile(file, partial)
            write_sidecar(target, replace(options, **copies))
            _origin_of(target).write_bytes(bytes(file.resolve()))
        for role, helper in helpers.items():
            if helper:
                durable.copy(helper, copies[role])
        for unused in earlier_copies - set(copies.values()):
            (repository.inbox / unused.name).unlink(missing_ok=True)
    return problem, "in the inbox"


def remove(repository: Repository, name: str) -> Removal:
    """Delete a dataset and its results, and move its files and their copies out of the inbox."""
    if not repository.live.exists():
        repository.require()
    with repository.making_room() as roomy:
        return _remove(roomy, name)


def _remove(repository: Repository, name: str) -> Removal:
    repository.prepare()
    names = {row["name"] for row in repository.read("dataset_names")}
    name = name if name in names else dataset_name(Path(name))  # a file's name will do
    paths = [row["path"] for row in repository.read("files_named", name=name)]
    inbox = dataset_files(repository.inbox)
    files = [repository.home / path for path in paths]
    files = files or [file for file in inbox if dataset_name(file) == name]
    if not files:
        raise InputError(
            f"There is no dataset {name!r}. "
            f"Datasets: {listing(sorted(names.union(map(dataset_name, inbox)))) or 'none'}."
        )
    # Files first: were this stopped halfway, the other order would let a sync bring them back.
    moved_to = _move_out(repository, [file for file in inbox if file in files], inbox)
    datasets.delete(repository, name, paths)
    return Removal(moved_to, [file for file in files if file.exists()])


def _inbox_name(file: Path, name: str | None) -> str:
    """A dataset is named after its file, so `name` takes the place of all but the extensions."""
    name = dataset_name(file) if name is None else name.strip()
    chosen = name + _extensions(file)
    if not may_be_data(Path(chosen)):
        raise InputError("The inbox passes over hidden, partial and non-data names. Rename it.")
    if dataset_name(Path(chosen)) != name or len(os.fsencode(chosen)) > _LONGEST_NAME:
        raise InputError(
            f"{name!r} cannot name a dataset. Give --name a short name with no folder or extension."
        )
    return chosen


def _extensions(file: Path) -> str:
    return file.name.removeprefix(dataset_name(file))


def _belongs_to_another_file(file: Path, target: Path, in_repository: bool) -> bool:
    """Only the same content, or a new edition from the same path, follows what has this name."""
    name, origin = dataset_name(target), _origin_of(target)
    namesakes = [each for each in dataset_files(target.parent) if dataset_name(each) == name]
    same_path = origin.exists() and origin.read_bytes() == bytes(file.resolve())
    same_content = target.exists() and filecmp.cmp(file, target, shallow=False)
    taken = (target.exists() or in_repository) and not (same_path or same_content)
    return taken or any(each != target for each in namesakes)


def _earlier(repository: Repository, target: Path, stored: datasets.Row | None) -> Problem | None:
    """What this name stands for now: the file in the inbox, or else the stored dataset."""
    with suppress(InputError, OSError):
        return prepare(read_file(target, InputOptions()))
    with suppress(InputError):
        if stored:
            return prepare(load_dataset(repository, stored["matrix"], stored["name"]))
    return None


def _origin_of(target: Path) -> Path:
    return target.with_name(f".{target.name}.origin")


def _move_out(repository: Repository, leaving: list[Path], inbox: list[Path]) -> Path | None:
    if not leaving:
        return None
    repository.removed.mkdir(exist_ok=True)
    folder = Path(mkdtemp(prefix=f"{datetime.now():%Y-%m-%d}-", dir=repository.removed))
    needed = {each for file in inbox if file not in leaving for each in companions(file)}
    for file in leaving:
        for each in (file, *companions(file)):
            if each.parent == repository.inbox and each.exists():
                (shutil.copy if each in needed else shutil.move)(each, folder)
        _origin_of(file).unlink(missing_ok=True)
    return folder
