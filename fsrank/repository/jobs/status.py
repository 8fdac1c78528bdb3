"""The state of a repository, from its snapshot."""

from typing import Any

from fsrank.io.folder import dataset_files
from fsrank.repository.jobs.arrivals import signature
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.queries import query
from fsrank.repository.store.snapshot import published


def repository_status(layout: Layout) -> dict[str, Any]:
    with published(layout) as session:
        [counts] = session.run("status")
        protocols = session.frame("status_by_protocol")
        outdated = {row["method"]: row["results"] for row in session.run("status_outdated")}
        cannot_tell = session.frame("status_cannot_tell")
        questions = session.frame("status_questions")
        read = {row["path"]: row["signature"] for row in session.run("files")}
    inbox = dataset_files(layout.inbox) if layout.inbox.is_dir() else []
    waiting = [file.name for file in inbox if read.get(layout.stored_path(file)) != signature(file)]
    return {
        "home": layout.home,
        **counts,
        "protocols": protocols,
        "outdated": outdated,
        "cannot_tell": cannot_tell,
        "questions": questions,
        "waiting": waiting,
        "failures": query(layout, "what_failed"),
    }
