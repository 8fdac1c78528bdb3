"""What the repository still lacks."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from fsrank.repository.jobs import attempts, damage
from fsrank.repository.jobs.arrivals import find_arrivals
from fsrank.repository.jobs.request import Request
from fsrank.repository.store import failures
from fsrank.repository.store.failures import Verdict, Work
from fsrank.repository.store.forms import protocol_keys
from fsrank.repository.store.repository import Repository

CHARACTERISE = "characterise"
KEY_FEATURES = "key features"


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
        or (request.by_hand and (arrivals.copying or has_set_aside(request)))
    )


def has_set_aside(request: Request) -> bool:
    return failures.any_with(request.repository, Verdict.SET_ASIDE)


def to_characterise(request: Request) -> list[Work]:
    return [work for work in _missing(request) if work.step == CHARACTERISE]


def to_score(request: Request) -> list[Work]:
    return [work for work in _missing(request) if work.step not in (CHARACTERISE, KEY_FEATURES)]


def to_search(request: Request) -> list[Work]:
    return [work for work in _missing(request) if work.step == KEY_FEATURES]


def to_retrain(request: Request) -> list[Work]:
    """One retraining if the scored datasets have changed since the last, and otherwise none."""
    step = f"retrain {request.scoring.name}"
    due = request.repository.read("retraining_due", step=step, **protocol_keys(request.scoring))
    return [Work(step, row["scored"]) for row in due]


def _missing(request: Request) -> list[Work]:
    protocol = request.scoring
    rows = request.repository.read(
        "missing_work",
        characterise=CHARACTERISE,
        score=f"score {protocol.name}",
        key_features=KEY_FEATURES,
        repeats=protocol.repeats,
        **protocol_keys(protocol),
    )
    return [Work(**row) for row in rows if request.key_features or row["step"] != KEY_FEATURES]
