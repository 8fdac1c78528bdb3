"""The version of each method whose results are stored.

Raise one whenever a change makes the method compute something else. Its stored results then show
as outdated, and the next sync computes them again. Format 1 held version 1 of each it had.
"""

import polars as pl

from fsrank.errors import RepositoryError
from fsrank.repository.store.session import Session, release

VERSIONS = {
    "reading": 2,  # with `prepare`. Results outlast it if their dataset comes out the same.
    "metafeatures": 2,
    "scores paper": 1,
    "scores standard": 2,
    "scores continuous": 1,
    "scores survival": 1,
    "key features": 2,
    "analysis": 2,
    "pooling": 1,
    "transfers": 2,
    "metamodels": 2,  # also when the starter is scored again
}


def are_recorded(session: Session) -> bool:
    stored = {row["method"]: row["version"] for row in session.run("methods")}
    if newer := [method for method in stored if stored[method] > VERSIONS.get(method, 0)]:
        raise RepositoryError(
            f"This repository was written by a release that is newer than fsrank {release()} in "
            f"its {', '.join(newer)}. Upgrade fsrank; nothing was changed."
        )
    return stored == VERSIONS


def record(session: Session) -> None:
    methods = pl.DataFrame({"method": list(VERSIONS), "version": list(VERSIONS.values())})
    session.run("record_methods", new_methods=methods)
