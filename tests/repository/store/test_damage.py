import errno
import os
import shutil

import pytest
from repositories import column, ingest, quick_request, results, rows, run, score, write_dataset

from fsrank.errors import RepositoryError
from fsrank.repository.jobs import backlog, damage, inbox, steps
from fsrank.repository.store import arrays, repository

NAMES = "SELECT dataset FROM datasets ORDER BY ALL"


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    request = quick_request(tmp_path_factory.mktemp("original"))
    for seed, name in enumerate("ab"):
        write_dataset(request.source / f"{name}.csv", seed)
    score(request)
    return request.home


@pytest.fixture
def job(original, tmp_path):
    return quick_request(shutil.copytree(original, tmp_path / "home"))


def overwrite(file, share):
    """Put the times back too, as a failing disk would leave them."""
    state = file.stat()
    file.chmod(0o644)
    with file.open("r+b") as content:
        content.seek(int(share * state.st_size))
        content.write(b"\xa5" * 64)
    os.utime(file, ns=(state.st_atime_ns, state.st_mtime_ns))


def stored(job, column_name, table):
    return job.repository.arrays / column(job.home, f"SELECT {column_name} FROM store.{table}")[0]


@pytest.mark.parametrize(
    ("copy", "share"), [*(("live", i / 6) for i in range(6)), ("snapshot", 0), ("snapshot", 0.5)]
)
def test_damage_to_either_copy_is_named_and_never_published(job, original, copy, share, caplog):
    overwrite(file := getattr(job.repository, copy), share)
    with job.repository.transaction():
        pass
    assert str(file) in caplog.text
    assert b"\xa5" * 64 not in job.repository.snapshot.read_bytes()
    assert results(job.home) == results(original)


def test_a_rebuilt_database_keeps_its_comments_and_never_uses_an_id_again(job):
    columns, [last] = (
        job.repository.read("columns"),
        rows(job.home, "SELECT max(id) FROM store.dataset"),
    )
    inbox.remove(job.repository, "b")
    job.repository.live.unlink()
    write_dataset(job.source / "c.csv", seed=2)
    ingest(job)
    assert job.repository.read("columns") == columns
    assert rows(job.home, "SELECT max(id) FROM store.dataset") > [last]


def test_the_copies_are_compared_once_however_many_commits_follow(job, monkeypatch):
    monkeypatch.setattr(repository.filecmp, "cmp", lambda *_, **__: pytest.fail("compared again"))
    assert ingest(job) == ["a", "b"]


def test_a_query_that_meets_a_damaged_block_names_the_snapshot(job):
    content = job.repository.snapshot.read_bytes()
    block = "SELECT max(block_id) FROM pragma_storage_info('store.pair_score')"
    overwrite(
        job.repository.snapshot, (3 * 4096 + 16384 * column(job.home, block)[0] + 99) / len(content)
    )
    with pytest.raises(RepositoryError, match=r"fsrank\.duckdb is damaged"):
        rows(job.home, "FROM store.pair_score")


def test_a_reader_names_a_damaged_snapshot_and_two_damaged_copies_are_left_alone(job):
    overwrite(job.repository.snapshot, 0)
    with pytest.raises(RepositoryError, match=r"fsrank\.duckdb is damaged.*fsrank sync"):
        rows(job.home, "FROM datasets")
    overwrite(job.repository.live, 0.00001)
    before = job.repository.snapshot.read_bytes()
    with pytest.raises(RepositoryError, match="Restore it from a backup"):
        job.repository.prepare()
    assert job.repository.snapshot.read_bytes() == before


@pytest.mark.parametrize("share", [0, 0.5, 0.97, None])
@pytest.mark.parametrize("kept", [("matrix", "dataset"), ("curves", "evaluation")])
def test_a_damaged_or_lost_array_file_is_named_and_made_again(job, original, kept, share, caplog):
    backlog.recover(job.repository)
    file = stored(job, *kept)
    file.unlink() if share is None else overwrite(file, share)
    backlog.recover(job.repository)
    assert str(file) in caplog.text
    assert len(score(job)) == (kept[0] == "curves")
    assert arrays.is_whole(job.repository, file.name)
    assert results(job.home) == results(original)


def test_damage_that_only_retraining_meets_is_named_and_does_not_block_it(job):
    overwrite(file := stored(job, "curves", "evaluation"), 0.5)
    (job.repository.private / "arrays.checked").touch()
    run(steps.retrain, job, backlog.to_retrain(job))
    assert str(file) in column(job.home, "SELECT cause FROM failures")[0]
    assert damage.discard_damaged(job.repository)
    assert len(score(job)) == len(backlog.to_retrain(job)) == 1
    assert rows(job.home, "FROM failures") == []


def test_remove_works_again_and_again_with_no_room_for_a_copy(job, monkeypatch):
    def no_room(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(repository, "TemporaryFile", no_room)
        full.setattr(repository.durable, "replacing", no_room)
        for name, left in (("a", ["b"]), ("b", [])):
            inbox.remove(job.repository, name)
            assert column(job.home, NAMES) == left
    assert list(job.repository.arrays.iterdir()) == []
    write_dataset(job.source / "c.csv")
    assert ingest(job) == ["c"]
