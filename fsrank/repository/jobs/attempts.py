"""Turn errors and deaths into rows of `failures`.

A process that is killed cannot say what it was doing, so each step leaves a note while it runs.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from fsrank.errors import FsrankError, InputError
from fsrank.repository.store import failures
from fsrank.repository.store.arrays import DamagedFile
from fsrank.repository.store.failures import MOST_ATTEMPTS, Verdict, Work
from fsrank.repository.store.forms import as_fields
from fsrank.repository.store.repository import Repository

_REMEDY = (
    "If it ran out of memory, free some or use fewer features. Then run `fsrank sync --retry`."
)


class PassingFault(Exception):
    """A fault that another try may not meet."""


def may_pass(error: BaseException) -> bool:
    return isinstance(error, PassingFault | OSError | MemoryError)


def record_error(repository: Repository, work: Work, error: BaseException) -> str:
    """Record and return the cause. An error that is no fault of this work stops the run."""
    if isinstance(error, FsrankError) and not isinstance(error, InputError):
        raise error
    plain = isinstance(error, InputError | PassingFault)
    cause = str(error) if plain else f"{type(error).__name__}: {error}"
    if may_pass(error) or isinstance(error, DamagedFile):
        failures.record(repository, work, cause, Verdict.RETRYING, Verdict.SET_ASIDE)
    else:
        failures.record(repository, work, cause, Verdict.FAILED, Verdict.FAILED)
    return cause


@contextmanager
def in_flight(repository: Repository, work: Work) -> Iterator[None]:
    note = _note(repository)
    with repository.explaining_faults():
        note.write_text(json.dumps({"pid": os.getpid(), "work": asdict(work)}))
    try:
        yield
    except Exception:
        note.unlink()
        raise
    note.unlink()


def count_crash(repository: Repository, pid: int, ending: str) -> Work | None:
    """The process `pid` died alone, so blame the work that it had in flight, if any."""
    work = _take_note(repository, pid)
    if work:
        cause = f"This step killed its process ({ending}). {_REMEDY}"
        failures.record(repository, work, cause, Verdict.INTERRUPTED, Verdict.FAILED)
    return work


def count_interruption(repository: Repository) -> None:
    """A whole run died, as in a power cut. Its work may be blameless, so it is never given up."""
    if work := _take_note(repository):
        cause = f"fsrank was killed {MOST_ATTEMPTS} or more times during this step. {_REMEDY}"
        failures.record(repository, work, cause, Verdict.INTERRUPTED, Verdict.SET_ASIDE)


def excuse(repository: Repository, pid: int) -> None:
    """The process `pid` was stopped on purpose."""
    _take_note(repository, pid)


def _note(repository: Repository) -> Path:
    return repository.private / "in-flight.json"


def _take_note(repository: Repository, pid: int | None = None) -> Work | None:
    try:
        note = json.loads(_note(repository).read_text())
    except FileNotFoundError, ValueError:  # none, or cut short by the death itself
        return None
    if pid not in (None, note["pid"]):
        return None
    _note(repository).unlink(missing_ok=True)
    return Work(**as_fields(note["work"]))
