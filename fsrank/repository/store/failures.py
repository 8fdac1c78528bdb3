"""What failed, how often, and whether it is tried again."""

from dataclasses import dataclass
from enum import StrEnum

from fsrank.repository.store.repository import Repository

MOST_ATTEMPTS = 3


class Verdict(StrEnum):
    INTERRUPTED = "interrupted"
    RETRYING = "retrying"
    SET_ASIDE = "set aside"
    FAILED = "failed"


@dataclass(frozen=True)
class Work:
    """One step on one subject: a file's stored path, or the hash of the datasets to train on."""

    step: str
    subject: str
    name: str | None = None
    signature: str | None = None
    """For ingesting: the state of the file."""
    dataset_id: int | None = None
    matrix: str | None = None
    protocol: str | None = None
    repeats: int | None = None
    curves: str | None = None
    """For scoring: the repeats that are already stored."""

    @property
    def title(self) -> str:
        return f"{self.step} {self.name or 'metamodels'}"


def record(
    repository: Repository, work: Work, cause: str, first: Verdict, last: Verdict
) -> Verdict:
    """Count a failure. Its verdict is `first` while attempts remain, and then `last`."""
    key = {"subject": work.subject, "step": work.step}
    with repository.transaction() as session:
        if work.dataset_id and not session.run("dataset_exists", dataset_id=work.dataset_id):
            return last  # removed meanwhile
        if work.signature:
            session.run("refuse_file", path=work.subject, name=work.name, signature=work.signature)
        attempts = 1 + sum(row["attempts"] for row in session.run("attempts", **key))
        verdict = first if attempts < MOST_ATTEMPTS else last
        row = {"name": work.name, "cause": cause, "attempts": attempts, "verdict": verdict.value}
        session.run("record_failure", **key, **row)
    return verdict


def any_with(repository: Repository, verdict: Verdict) -> bool:
    return any(row["verdict"] == verdict for row in repository.read("failures"))


def standing(repository: Repository) -> set[tuple[str, str]]:
    """The subject and step of each failure that has not been cleared."""
    return {(row["subject"], row["step"]) for row in repository.read("failures")}


def reopen(repository: Repository, verdict: Verdict) -> None:
    """Give one more attempt to the work that has this verdict."""
    with repository.transaction() as session:
        session.run("reopen_failures", verdict=verdict.value)
