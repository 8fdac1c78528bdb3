"""Bring a database to this release's schema and methods, and refuse one from a later release."""

from fsrank.errors import RepositoryError
from fsrank.repository.store import versions
from fsrank.repository.store.session import SQL, Session, release


def migrations() -> list[str]:
    """The script that makes version 1, then the one that makes version 2, and so on."""
    return _scripts("migrations")


def schema_version(session: Session) -> int:
    [latest] = session.run("schema_version")
    if latest["version"] > len(migrations()):
        raise RepositoryError(
            f"This repository was written by fsrank {latest['fsrank_version']}, in a newer format "
            f"than fsrank {release()} can read. Upgrade fsrank; nothing was changed."
        )
    return latest["version"]


def is_current(session: Session) -> bool:
    return schema_version(session) == len(migrations()) and versions.are_recorded(session)


def upgrade(session: Session) -> None:
    migrate(session, schema_version(session))


def migrate(session: Session, version: int) -> None:
    """Apply the migrations after `version` and make the views anew, all or nothing."""
    connection = session.connection
    connection.begin()
    for view in session.run("views"):
        connection.execute(f"DROP VIEW {view['view_name']}")
    for number, script in enumerate(migrations()[version:], start=version + 1):
        connection.execute(script)
        session.run("record_migration", version=number)
    versions.record(session)
    session.run("no_bulk_rows")  # making a view would otherwise open every file
    for script in _scripts("views"):
        connection.execute(script)
    connection.commit()
    connection.checkpoint()


def _scripts(folder: str) -> list[str]:
    found = sorted((SQL / folder).iterdir(), key=lambda script: script.name)
    return [script.read_text(encoding="utf-8") for script in found if script.name.endswith(".sql")]
