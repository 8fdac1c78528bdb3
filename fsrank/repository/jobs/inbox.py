"""Put a dataset in the inbox, or take it out of the repository."""

import filecmp
import shutil
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import mkdtemp

from fsrank._runtime import durable
from fsrank.data.options import InputOptions
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError, listing
from fsrank.io.files import read_file
from fsrank.io.folder import companions, dataset_files, dataset_name, may_be_data
from fsrank.io.sidecar import write_sidecar
from fsrank.repository.store import datasets
from fsrank.repository.store.repository import Repository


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
    if options.sheet and len(files) > 1:
        serving.add(options.sheet.resolve())
    if chosen := [file for file in files if file.resolve() not in serving]:
        return chosen
    raise InputError(f"There is no dataset in {listing(paths)}.")


def add(repository: Repository, file: Path, options: InputOptions) -> tuple[Problem, str]:
    """Check a file and copy it into the inbox. Return what it holds, and what became of it."""
    data = read_file(file, options)
    if not may_be_data(file):
        raise InputError("The inbox passes over hidden, partial and non-data names. Rename it.")
    problem, options = prepare(data), data.options
    repository.prepare()
    target = repository.inbox / file.name
    with repository.reading() as session:
        related = datasets.related_datasets(session, problem, repository.stored_path(target))
    others = [row for row in related if repository.home / row["path"] != target]
    for twin in (row for row in others if row["same_data"]):
        return problem, f"a copy of {twin['name']}, which the repository holds, so not added"
    datasets.refuse_namesake(problem, others)
    _refuse_to_overwrite(file, target, in_repository=len(others) < len(related))

    sheet = options.sheet
    # Named after its matrix, since many studies call theirs samples.csv.
    stem = f"{file.name}.sheet"
    sheet_copy = sheet and target.with_name(stem + sheet.name.removeprefix(dataset_name(sheet)))
    outdated = [s for s in companions(target) if dataset_name(s) == stem and s != sheet_copy]
    with repository.explaining_faults():
        with durable.replacing(target) as partial:
            shutil.copyfile(file, partial)
            write_sidecar(target, replace(options, sheet=sheet_copy))
            _origin_of(target).write_bytes(bytes(file.resolve()))
        if sheet and sheet_copy:
            durable.copy(sheet, sheet_copy)
        for earlier_copy in outdated:
            (repository.inbox / earlier_copy.name).unlink(missing_ok=True)
    return problem, "in the inbox"


def remove(repository: Repository, name: str) -> Removal:
    """Delete a dataset and its results, and move its files and their copies out of the inbox."""
    repository.require()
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
    with repository.explaining_faults():
        moved_to = _move_out(repository, [file for file in inbox if file in files], inbox)
    datasets.delete(repository, name, paths)
    return Removal(moved_to, [file for file in files if file.exists()])


def _refuse_to_overwrite(file: Path, target: Path, in_repository: bool) -> None:
    """Only the same content, or a new edition from the same path, replaces what has this name."""
    name, origin = dataset_name(file), _origin_of(target)
    namesakes = [each for each in dataset_files(target.parent) if dataset_name(each) == name]
    same_path = origin.exists() and origin.read_bytes() == bytes(file.resolve())
    same_content = target.exists() and filecmp.cmp(file, target, shallow=False)
    taken = (target.exists() or in_repository) and not (same_path or same_content)
    if taken or any(each != target for each in namesakes):
        raise InputError(
            f"The name {name} belongs to a different file in the inbox. Rename this file, or "
            f"take the other out with `fsrank remove {name}`."
        )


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
