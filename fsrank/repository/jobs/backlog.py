"""What the repository still lacks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

import polars as pl

from fsrank.model_selection.protocols import protocol_named
from fsrank.repository.jobs import attempts, damage
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import failures
from fsrank.repository.store.failures import Verdict, Work
from fsrank.repository.store.forms import protocol_keys
from fsrank.repository.store.repository import Repository
from fsrank.repository.store.versions import VERSIONS

_KEY_FEATURES, _ANALYSE = "key features", "analyse"


@contextmanager
def turn(repository: Repository, *, wait: bool, at: str = "work") -> Iterator[bool]:
    """Yield whether it is our turn. One process works on a repository at a time."""
    with repository.explaining_faults():
        repository.private.mkdir(parents=True, exist_ok=True)
        lock = repository.lock(at)
        with suppress(TimeoutError):
            lock.acquire(blocking=wait)
    try:
        yield lock.is_locked
    finally:
        lock.release()


def recover(repository: Repository) -> None:
    """Begin a turn: open the repository, and clear up after a run that was killed."""
    repository.prepare()
    attempts.count_interruption(repository)
    repository.sweep()
    damage.discard_damaged(repository)


def has_work(request: Request) -> bool:
    arrivals = find_arrivals(request)
    return bool(
        arrivals.ready
        or _missing(request)
        or to_retrain(request)
        or to_pool(request)
        or to_transfer(request)
        or (request.by_hand and (arrivals.copying or has_set_aside(request)))
    )


def has_set_aside(request: Request) -> bool:
    return failures.any_with(request.repository, Verdict.SET_ASIDE)


def to_renew(request: Request) -> list[Work]:
    return _missing(request, "renew")


def to_characterise(request: Request) -> list[Work]:
    return _missing(request, "characterise")


def to_score(request: Request) -> list[Work]:
    return _missing(request, "score")


def to_search(request: Request) -> list[Work]:
    return _missing(request, _KEY_FEATURES)


def to_analyse(request: Request) -> list[Work]:
    return _missing(request, _ANALYSE)


def to_pool(request: Request) -> list[Work]:
    return _of_questions(request, "missing_pools")


def to_transfer(request: Request) -> list[Work]:
    return _of_questions(request, "missing_transfers")


def to_retrain(request: Request) -> list[Work]:
    """One retraining for each protocol whose model is outdated, or whose datasets have changed."""
    works = []
    with request.repository.reading() as session:
        trained = [row["protocol"] for row in session.run("trained_protocols")]
        for name in dict.fromkeys([request.scoring.name, *trained]):
            step, keys = f"retrain {name}", protocol_keys(protocol_named(name))
            version = VERSIONS["metamodels"]
            due = session.run("retraining_due", step=step, method_version=version, **keys)
            works += [Work(step, row["scored"], protocol=name) for row in due]
    return works


def _missing(request: Request, step: str = "") -> list[Work]:
    """The work of one step, or of all. Each step is a branch of missing_work.sql."""
    asked = pl.DataFrame(
        protocol_keys(protocol) | {"outcome": protocol.outcome, "repeats": protocol.repeats}
        for protocol in request.scorings
    )
    rows = request.repository.read("missing_work", asked=asked)
    is_on = {_KEY_FEATURES: request.key_features, _ANALYSE: request.analysis}
    wanted = (row for row in rows if is_on.get(row["step"], True))
    return [Work(**row) for row in wanted if row["step"].startswith(step)]


def _of_questions(request: Request, script: str) -> list[Work]:
    rows = request.repository.read(script)
    return [Work(studies=tuple(row.pop("studies")), **row) for row in rows]
