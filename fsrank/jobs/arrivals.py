"""Which files of a folder are new or changed, and which of those are still being written."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass
from os import stat_result
from pathlib import Path

import psutil

from fsrank.errors import InputError
from fsrank.jobs.request import Request
from fsrank.readers.folder import dataset_files, dataset_name
from fsrank.readers.sidecar import read_sidecar, sidecar_path
from fsrank.store import datasets
from fsrank.store.failures import Work

INGEST = "ingest"

_QUIET_SECONDS = 2
_LONGEST_STALL_SECONDS = 120


@dataclass(frozen=True)
class Arrivals:
    ready: list[Work]
    copying: list[str]


def find_arrivals(request: Request) -> Arrivals:
    """Compare the folder with what the repository has read, and forget the files that left."""
    repository, folder = request.repository, request.source
    known = {row["path"]: row for row in repository.read("files")}
    present = {repository.stored_path(file): file for file in dataset_files(folder)}
    _forget_departed(request, [path for path in known if path not in present])

    changed = {}
    for path, file in present.items():
        states = _states(file)
        row, now = known.get(path), _signature(states)
        if row is None or row["signature"] != now or row["unfinished"]:
            changed[Work(INGEST, path, dataset_name(file), now)] = states
    being_written = _being_written({f: s for states in changed.values() for f, s in states.items()})
    return Arrivals(
        ready=[work for work, states in changed.items() if being_written.isdisjoint(states)],
        copying=[w.subject for w, states in changed.items() if being_written.intersection(states)],
    )


def signature(file: Path) -> str:
    """Changes whenever the file, its sidecar or its sheet does."""
    return _signature(_states(file))


def _states(file: Path) -> dict[Path, stat_result]:
    states = {}
    for path in (file, *companions(file)):
        with suppress(OSError):  # reading the file will say what is wrong
            states[path] = path.stat()
    return states


def _signature(states: dict[Path, stat_result]) -> str:
    # Tools such as rsync put the modification time back; they cannot do so with the change time.
    facts = [(path.name, s.st_size, s.st_mtime_ns, s.st_ctime_ns) for path, s in states.items()]
    return hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]


def _being_written(states: dict[Path, stat_result]) -> set[Path]:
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


def _forget_departed(request: Request, absent: list[str]) -> None:
    repository, folder = request.repository, request.source
    files = {path: repository.home / path for path in absent}
    gone = [path for path, file in files.items() if not file.exists()]
    sheets = [path for path, file in files.items() if file.parent == folder and file.is_file()]
    if gone or sheets:
        datasets.forget(repository, gone, sheets)


def companions(file: Path) -> list[Path]:
    try:
        sheet = read_sidecar(file).sheet
    except (InputError, OSError):
        sheet = None
    return [sidecar_path(file), *([sheet] if sheet else [])]
