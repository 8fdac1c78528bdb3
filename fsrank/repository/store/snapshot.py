"""The reader's side of a repository. Nothing here creates, locks or changes anything."""

import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import duckdb
import polars as pl

from fsrank.errors import RepositoryError
from fsrank.repository.store import bulk
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.migrations import is_current, upgrade
from fsrank.repository.store.session import Session, is_damage, open_database

if TYPE_CHECKING:
    from fsrank.metamodels.knowledge import ScoredDataset
    from fsrank.model_selection.protocols import Protocol

Home = Path | str | None


@contextmanager
def published(layout: Layout) -> Iterator[Session]:
    """A read-only session on the snapshot as it is now. Later commits do not show in it."""
    layout.require()
    with _naming_damage(layout), ExitStack() as stack:
        try:
            session = stack.enter_context(open_database(layout.snapshot, read_only=True))
        except duckdb.IOException:
            # A notebook that was able to open the snapshot for writing has locked it.
            session = stack.enter_context(_current_copy(layout))
        if not is_current(session):
            session = stack.enter_context(_current_copy(layout))
        session.connection.execute("SET VARIABLE fsrank_home = $1", [layout.home.as_posix()])
        yield session


def known_datasets(home: Home, protocol: Protocol) -> list[ScoredDataset]:
    """The lab's scored datasets, without their curves; none if there is no repository."""
    from fsrank.repository.store.knowledge import read_known

    layout = Layout.at(home)
    if not layout.snapshot.is_file():
        return []
    with published(layout) as session:
        return [known for known, _ in read_known(session, protocol)]


def latest_model(home: Home, protocol: Protocol) -> bytes | None:
    """The model file in use, if there is one."""
    from fsrank.repository.store.arrays import load_bytes

    layout = Layout.at(home)
    if not layout.snapshot.is_file():
        return None
    with published(layout) as session:
        rows = session.run("latest_model", protocol=protocol.name)
    return load_bytes(layout, rows[0]["file"]) if rows and rows[0]["file"] else None


def metamodel_table(home: Home, protocol: Protocol, view: str) -> pl.DataFrame:
    """One of the `metamodel_*` views, for the latest model version; empty if there is none."""
    with published(Layout.at(home)) as session:
        return session.frame("protocol_rows", view=view, protocol=protocol.name)


def question_tables(home: Home) -> dict[str, dict[str, pl.DataFrame]]:
    """By question, its rows of each view about questions."""
    views = ("questions", "transfers", "pooled_effects", "failures")
    with published(Layout.at(home)) as session:
        return {
            question: {
                view: session.frame("question_rows", view=view, question=question) for view in views
            }
            for question in session.frame("status_questions")["question"]
        }


@contextmanager
def _current_copy(layout: Layout) -> Iterator[Session]:
    """An earlier release's repository reads as it will after a command that writes."""
    with TemporaryDirectory() as folder:
        copy = Path(shutil.copyfile(layout.snapshot, Path(folder, layout.snapshot.name)))
        with open_database(copy) as session:
            if not is_current(session):
                upgrade(session)
            bulk.link(session, layout)
        with open_database(copy, read_only=True) as session:
            yield session


@contextmanager
def _naming_damage(layout: Layout) -> Iterator[None]:
    try:
        yield
    except (duckdb.Error, UnicodeDecodeError) as fault:
        if damaged := bulk.damaged_file(layout, fault):
            raise RepositoryError(f"{damaged} is missing or damaged. Run `fsrank sync`.") from fault
        if not (is_damage(fault) or isinstance(fault, duckdb.IOException)):
            raise
        raise RepositoryError(
            f"{layout.snapshot} is damaged. Run `fsrank sync` to rebuild it."
        ) from fault
