"""Which file holds which dataset."""

import json
from collections.abc import Sequence
from typing import Any

import polars as pl

from fsrank.data.dataset import Dataset
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.repository.store import arrays, hashes
from fsrank.repository.store.failures import Work
from fsrank.repository.store.forms import options_form, roles_form
from fsrank.repository.store.repository import Repository
from fsrank.repository.store.session import Session
from fsrank.repository.store.versions import VERSIONS

Row = dict[str, Any]


def admit(repository: Repository, work: Work, data: Dataset, problem: Problem) -> str:
    """Store what a file holds, in place of what it held before, and say what became of it."""
    path, identity = work.subject, hashes.identity(problem)
    with repository.transaction() as session:
        related = related_datasets(session, problem, path)
        earlier = next((row for row in related if row["path"] == path), None)
        twin = next((row for row in related if row["same_data"]), None)
        is_copy = twin and twin is not earlier and (repository.home / twin["path"]).exists()
        kept = twin if twin and (is_copy or twin["identity"] == identity) else None
        if not kept and earlier and earlier["method_version"] < VERSIONS["reading"]:
            kept = earlier  # its results stay readable until they are computed again
        if not is_copy:
            refuse_namesake(problem, [row for row in related if row not in (earlier, twin)])
            new = _stored(repository, data, problem, path, identity)
        for replaced in {row["id"] for row in (earlier, twin) if row and row is not kept}:
            _delete(session, replaced)

        if kept is None:
            [kept] = session.run("add_dataset", new_dataset=new)
            outcome = f"{'changed' if earlier else 'new'}, with {_shape(problem)}"
        elif is_copy:
            outcome = f"a copy of {kept['name']}, so not counted again"
            outcome += unheeded_question(kept, data.options.question)
        else:
            outcome = _update(session, kept, new, problem)
            outcome = outcome if kept is earlier else f"moved from {kept['path']}"
        file = {"path": path, "name": problem.name, "signature": work.signature}
        session.run("record_file", dataset_id=kept["id"], **file)
    return outcome


def renew(repository: Repository, work: Work, data: Dataset, problem: Problem) -> str:
    """Store what this release makes of a dataset's stored matrix."""
    with repository.transaction() as session:
        for row in session.run("dataset_named", name=work.name):
            new = _stored(repository, data, problem, work.subject, hashes.identity(problem))
            return _update(session, row, new, problem)
    return "removed meanwhile"


def _update(session: Session, row: Row, new: pl.DataFrame, problem: Problem) -> str:
    changed = {key for key in ("identity", "symbols", "question") if row[key] != new[key].item()}
    if "question" in changed:
        session.run("leave_question", dataset_id=row["id"])
    session.run("update_dataset", dataset_id=row["id"], new_dataset=new)
    if changed - {"question"}:
        session.run("outdate_analysis", dataset_id=row["id"])
    if "identity" not in changed:
        return f"unchanged but for its {' and '.join(sorted(changed))}" if changed else "unchanged"
    session.run("outdate_results", dataset_id=row["id"])
    return f"reads differently now, with {_shape(problem)}"


def related_datasets(session: Session, problem: Problem, path: str) -> list[Row]:
    """The datasets that have this problem's name, its data, or its file."""
    data = {"fingerprint": problem.fingerprint, "kind": problem.kind.value}
    data["design"] = hashes.design(problem)
    return session.run("related_datasets", name=problem.name, path=path, **data)


def unheeded_question(original: Row, question: str | None) -> str:
    """What to tell someone who gave a copy a question that its original lacks."""
    if question in (None, original["question"]):
        return ""
    return f". To make that a study of {question}, say so in {original['path']}.toml"


def refuse_namesake(problem: Problem, others: list[Row]) -> None:
    for other in others:
        if other["name"] == problem.name:
            raise InputError(
                f"The name {problem.name} belongs to a different dataset, from {other['path']}. "
                f"Rename this file, or take the other out with `fsrank remove {problem.name}`."
            )


def forget(repository: Repository, paths: Sequence[str], sheets: Sequence[str]) -> None:
    """Forget files. A dataset outlives its file, unless that turned out to be a sample sheet."""
    with repository.transaction() as session:
        for row in session.run("datasets_from", paths=_paths(sheets)):
            _delete(session, row["id"])
        session.run("forget_files", forgotten=_paths(paths))


def delete(repository: Repository, name: str, paths: Sequence[str]) -> None:
    """Delete a dataset with its results and matrix, and forget the files that held it."""
    with repository.transaction() as session:
        for row in session.run("dataset_named", name=name):
            _delete(session, row["id"])
        session.run("forget_files", forgotten=_paths(paths))
    repository.sweep()


def _delete(session: Session, dataset_id: int) -> None:
    session.run("leave_question", dataset_id=dataset_id)
    session.run("delete_dataset", dataset_id=dataset_id)


def _paths(paths: Sequence[str]) -> pl.DataFrame:
    return pl.DataFrame({"path": paths}, schema={"path": pl.String})


def _shape(problem: Problem) -> str:
    return f"{problem.outcome.summary} and {len(problem.features):,} features"


def _stored(
    repository: Repository, data: Dataset, problem: Problem, path: str, identity: str
) -> pl.DataFrame:
    """Write the dataset's file, and return its row."""
    counts = {} if problem.numeric else problem.outcome.counts
    row = {
        "name": problem.name,
        "study": problem.study,
        "question": data.options.question,
        "symbols": hashes.symbols_hash(problem),
        "kind": problem.kind.value,
        "n_samples": len(problem.y),
        "n_subjects": problem.n_subjects,
        "n_features": len(problem.features),
        "outcome": problem.outcome.kind,
        "n_classes": len(counts),
        "classes": list(counts),
        "class_sizes": list(counts.values()),
        "fingerprint": problem.fingerprint,
        "design": hashes.design(problem),
        "identity": identity,
        "path": path,
        "notes": list(dict.fromkeys(problem.notes)),
        "options": json.dumps(options_form(data.options)),
        "roles": json.dumps(roles_form(data.roles)),
        "matrix": arrays.save_dataset(repository, data),
        "method_version": VERSIONS["reading"],
    }
    texts, numbers = pl.List(pl.String), pl.List(pl.Int64)
    lists = {"notes": texts, "classes": texts, "class_sizes": numbers}
    return pl.DataFrame([row], schema_overrides=lists)
