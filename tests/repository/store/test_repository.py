import os
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
import pytest
from repositories import column, ingest, quick_request, results, rows, score, write_dataset

from fsrank.errors import RepositoryError
from fsrank.repository.jobs import backlog
from fsrank.repository.store import migrations, snapshot
from fsrank.repository.store.schema_page import schema_page

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and limits")
ROOT = Path(__file__).parents[3]


@pytest.fixture
def job(tmp_path):
    request = quick_request(tmp_path / "home")
    write_dataset(request.source / "a.csv")
    ingest(request)
    return request


def test_a_transaction_that_fails_leaves_nothing(job):
    def fail_halfway():
        with job.repository.transaction() as session:
            session.connection.execute("DELETE FROM store.dataset")
            raise KeyError

    with pytest.raises(KeyError):
        fail_halfway()
    job.repository.prepare()
    assert column(job.home, "SELECT dataset FROM datasets") == ["a"]


@posix_only
@pytest.mark.parametrize("read_only", [True, False])
def test_a_notebook_blocks_nothing_and_keeps_the_state_that_it_opened(job, read_only):
    assert job.repository.snapshot.stat().st_mode & 0o222 == 0
    job.repository.snapshot.chmod(0o644)
    notebook = (
        "import duckdb, sys\n"
        f"db = duckdb.connect(sys.argv[1], read_only={read_only})\n"
        "print(flush=True); input()\n"
        "print(db.sql('SELECT count(*) FROM pair_scores').fetchall()[0][0])"
    )
    command = [sys.executable, "-c", notebook, job.repository.snapshot]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        assert column(job.home, "SELECT dataset FROM datasets") == ["a"]
        score(job)
        assert column(job.home, "SELECT count(*) FROM pair_scores") == [12]
        assert process.communicate(b"\n")[0].strip() == b"0"


@posix_only
def test_reading_is_fresh_beside_an_older_connection_in_the_same_process(job):
    with duckdb.connect(job.repository.snapshot, read_only=True):
        score(job)
        assert len(snapshot.known_datasets(job.home, job.scoring)) == 1


@posix_only
@pytest.mark.parametrize("room", [0, 5_000, 100_000])
def test_a_full_disk_gives_a_clear_error_and_loses_nothing(job, room):
    import resource

    from fsrank.model_selection.pairs import score_pairs  # noqa: F401  loaded while there is room

    write_dataset(job.source / "b.csv", seed=1)
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
    try:
        with pytest.raises(RepositoryError, match="Free some disk space"):
            ingest(job)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert column(job.home, "SELECT dataset FROM datasets") == ["a"]
    backlog.recover(job.repository)
    assert score(job) == ["a", "b"]
    assert rows(job.home, "FROM failures") == []


@posix_only
def test_a_read_only_folder_gives_a_clear_error_and_can_still_be_queried(job, cli):
    # Root ignores permissions, unless it gives that power up.
    as_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    if as_user and not shutil.which("setpriv"):
        pytest.skip("as root, needs setpriv")

    def fsrank(*arguments):
        command = [*as_user, sys.executable, "-m", "fsrank", *arguments, "--home", job.home]
        return subprocess.run(command, capture_output=True, text=True)

    subprocess.run(["chmod", "-R", "a-w", job.home], check=True)
    try:
        refused, read = fsrank("sync"), fsrank("sql", "SELECT path FROM datasets")
    finally:
        subprocess.run(["chmod", "-R", "u+w", job.home], check=True)
    assert refused.returncode == 1
    assert refused.stderr.startswith("Error: Cannot write to the repository")
    assert "inbox/a.csv" in read.stdout


def test_a_backup_of_the_snapshot_arrays_and_inbox_restores_everything_elsewhere(job, tmp_path):
    score(job)
    with tarfile.open(tmp_path / "backup.tar", "w") as archive:
        for part in ("fsrank.duckdb", "store/arrays", "inbox"):
            archive.add(job.home / part, part)
    before = results(job.home)
    shutil.rmtree(job.home)
    with tarfile.open(tmp_path / "backup.tar") as archive:
        archive.extractall(tmp_path / "restored", filter="data")

    assert score(quick_request(tmp_path / "restored")) == []
    assert results(tmp_path / "restored") == before
    shutil.rmtree(tmp_path / "restored" / "inbox")
    score(quick_request(tmp_path / "restored", repeats=2))
    assert column(tmp_path / "restored", "SELECT repeats FROM scorings") == [2]


def release_with(monkeypatch, *scripts):
    known = [*migrations.migrations(), *scripts]
    monkeypatch.setattr(migrations, "migrations", lambda: known)


def test_an_upgrade_follows_a_backup_and_an_older_release_then_refuses_by_name(job, monkeypatch):
    with monkeypatch.context() as later:
        release_with(later, "ALTER TABLE store.dataset ADD COLUMN tissue VARCHAR DEFAULT 'liver'")
        later.setattr("fsrank.repository.store.session.release", lambda: "9.1")
        before = job.repository.snapshot.read_bytes()
        assert rows(job.home, "SELECT name, tissue FROM store.dataset") == [("a", "liver")]
        assert job.repository.snapshot.read_bytes() == before
        job.repository.prepare()
        assert rows(job.home, "SELECT name, tissue FROM store.dataset") == [("a", "liver")]

    [backup] = job.repository.private.glob("before-upgrade-*.duckdb")
    with duckdb.connect(backup, read_only=True) as old:
        assert old.sql("SELECT dataset FROM datasets").fetchall() == [("a",)]
        assert "tissue" not in old.table("store.dataset").columns
    for attempt in (job.repository.prepare, lambda: ingest(job), lambda: rows(job.home, "FROM x")):
        with pytest.raises(RepositoryError, match=r"written by fsrank 9\.1"):
            attempt()


def test_an_upgrade_that_fails_changes_nothing(job, monkeypatch):
    with monkeypatch.context() as later:
        release_with(later, "DELETE FROM store.dataset", "SELECT missing_column")
        with pytest.raises(RepositoryError, match="upgrade failed"):
            job.repository.prepare()
    job.repository.prepare()
    assert column(job.home, "SELECT dataset FROM datasets") == ["a"]


def test_the_snapshot_is_in_a_format_that_older_notebooks_open(job):
    tags = "SELECT tags['storage_version'] FROM duckdb_databases() WHERE database_name = 'fsrank'"
    assert column(job.home, tags) == ["v1.4.0+"]


def test_every_table_view_and_column_has_a_comment(job):
    columns = job.repository.read("columns")
    assert {"dataset", "datasets"} <= {row["table_name"] for row in columns}
    assert [row for row in columns if not (row["about"] and row["comment"])] == []


def test_the_schema_page_is_up_to_date():
    assert (ROOT / "docs" / "schema.md").read_text().strip() == schema_page()
