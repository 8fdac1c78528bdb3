"""What failed, how often, and whether it is tried again."""

from dataclasses import dataclass
from enum import StrEnum

from fsrank.repository.store.repository import Repository
from fsrank.repository.store.session import Session

MOST_ATTEMPTS = 3


class Verdict(StrEnum):
    INTERRUPTED = "interrupted"
    RETRYING = "retrying"
    SET_ASIDE = "set aside"
    FAILED = "failed"


@dataclass(frozen=True)
class Work:
    """One step on one subject: a file's stored path, or what identifies several datasets."""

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
    question: str | None = None
    studies: tuple[int, ...] = ()
    """For a question: the ids of its datasets. A transfer is tested on the last."""
    about: str | None = None

    @property
    def dataset_ids(self) -> list[int]:
        return [self.dataset_id] if self.dataset_id else list(self.studies)

    @property
    def topic(self) -> str:
        return self.name or self.about or "metamodels"

    @property
    def title(self) -> str:
        return f"{self.step} {self.topic}"


def is_still_wanted(session: Session, work: Work) -> bool:
    """False if one of its datasets was removed while it was under way."""
    ids = work.dataset_ids
    return not ids or len(session.run("datasets_with_ids", ids=ids)) == len(ids)


def record(
    repository: Repository, work: Work, cause: str, first: Verdict, last: Verdict
) -> Verdict:
    """Count a failure. Its verdict is `first` while attempts remain, and then `last`."""
    key = {"subject": work.subject, "step": work.step}
    with repository.transaction() as session:
        if not is_still_wanted(session, work):
            return last
        if work.signature:
            session.run("refuse_file", path=work.subject, name=work.name, signature=work.signature)
        attempts = 1 + sum(row["attempts"] for row in session.run("attempts", **key))
        verdict = first if attempts < MOST_ATTEMPTS else last
        row = {"name": work.name, "cause": cause, "attempts": attempts, "verdict": verdict.value}
        session.run("record_failure", question=work.question, **key, **row)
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
