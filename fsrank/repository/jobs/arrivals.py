"""Which files of a folder are new or changed, and which of those are still being written."""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from os.path import samestat
from pathlib import Path

import psutil

from fsrank.io.folder import companions, dataset_files, dataset_name
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import datasets
from fsrank.repository.store.failures import Work

INGEST = "ingest"

_QUIET_SECONDS = 2
_LONGEST_STALL_SECONDS = 60


@dataclass(frozen=True)
class Arrivals:
    ready: list[Work]
    copying: list[str]


def find_arrivals(request: Request, *, with_retries: bool = True) -> Arrivals:
    """Compare the folder with what the repository has read, and forget the files that left."""
    repository = request.repository
    known = {row["path"]: row for row in repository.read("files")}
    present = {repository.stored_path(file): file for file in _files_of(request)}
    _forget_departed(request, [path for path in known if path not in present], present.values())
    for path, read in known.items():  # what must be read again, from another folder too
        file = repository.home / path
        again = not read["signature"] or read["unfinished"]
        if again and file.parent != request.source and file.is_file():
            present[path] = file

    changed = {}
    # Copies last, so that reading everything again leaves each dataset with the file that it had.
    copies = {path for path, read in known.items() if read["is_copy"]}
    for path, file in sorted(present.items(), key=lambda each: each[0] in copies):
        states = _states(file)
        row, now = known.get(path), _signature(states)
        if row is None or row["signature"] != now or (with_retries and row["unfinished"]):
            changed[Work(INGEST, path, dataset_name(Path(path)), now)] = states
    being_written = _being_written({f: s for states in changed.values() for f, s in states.items()})
    return Arrivals(
        ready=[work for work, states in changed.items() if being_written.isdisjoint(states)],
        copying=[w.subject for w, states in changed.items() if being_written.intersection(states)],
    )


def passed_over(folder: Path) -> list[str]:
    """The visible files that count as no dataset, though no sidecar names them as its sheet."""
    used = {each for file in dataset_files(folder) for each in (file, *companions(file))}
    others = (file for file in sorted(folder.iterdir()) if file not in used and file.is_file())
    return [file.name for file in others if not file.name.startswith(".")]


def signature(file: Path) -> str:
    """Changes whenever the file, its sidecar or its sheet does."""
    return _signature(_states(file))


def _files_of(request: Request) -> list[Path]:
    """Leave out the files that a run itself writes: the snapshot, and its redirected output."""
    snapshot, output = request.repository.snapshot, []
    for descriptor in (1, 2):
        with suppress(OSError):
            output.append(os.fstat(descriptor))
    files = []
    for file in dataset_files(request.source):
        with suppress(FileNotFoundError):
            state = file.stat()
            if file != snapshot and not any(samestat(state, o) for o in output):
                files.append(file)
    return files


def _states(file: Path) -> dict[Path, os.stat_result]:
    states = {}
    for path in (file, *companions(file)):
        with suppress(OSError):  # reading the file will say what is wrong
            states[path] = path.stat()
    return states


def _signature(states: dict[Path, os.stat_result]) -> str:
    # Tools such as rsync put the modification time back; they cannot do so with the change time.
    facts = [(path.name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in states.items()]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _being_written(states: dict[Path, os.stat_result]) -> set[Path]:
    """Files that changed a moment ago, and those of a stalled copy that still holds them open."""
    ages = {path: abs(time.time() - state.st_mtime) for path, state in states.items()}
    recent = {path for path, age in ages.items() if age < _LONGEST_STALL_SECONDS}
    held = _open_for_writing() if recent else set()
    return {path for path in recent if ages[path] < _QUIET_SECONDS or path.resolve() in held}


def _open_for_writing() -> set[Path]:
    if not psutil.LINUX:  # only there does psutil tell a writer from a reader
        return set()
    held = (process.info["open_files"] or () for process in psutil.process_iter(["open_files"]))
    return {Path(file.path) for files in held for file in files if file.mode != "r"}


def _forget_departed(request: Request, absent: list[str], present: Iterable[Path]) -> None:
    """`absent` are the known files that are not datasets of this folder, of which most stay."""
    repository, folder = request.repository, request.source
    files = {path: repository.home / path for path in absent}
    if departed := [path for path, f in files.items() if f.parent == folder or not f.exists()]:
        in_use = {each for file in present for each in companions(file)}
        datasets.forget(repository, departed, [path for path in departed if files[path] in in_use])
