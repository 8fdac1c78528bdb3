import os
import re
import shutil
import sys
import time

import polars as pl
import pytest
from repositories import column, ingest, quick_request, rows, run, score, write, write_dataset

from fsrank.repository.jobs import backlog, steps
from fsrank.repository.jobs.arrivals import find_arrivals

NAMES = "SELECT dataset FROM datasets ORDER BY ALL"


@pytest.fixture
def job(tmp_path):
    request = quick_request(tmp_path / "home")
    write_dataset(request.source / "a.csv")
    return request


def test_an_unchanged_file_is_not_read_again_and_a_touched_one_is_not_scored_again(job):
    assert score(job) == ["a"]
    assert ingest(job) == []
    os.utime(job.source / "a.csv", (2e8, 2e8))
    assert ingest(job) == ["a"]
    assert score(job) == []


def test_a_changed_file_replaces_its_results_and_its_arrays(job):
    score(job)
    before, arrays = rows(job.home, "FROM pair_scores"), set(job.repository.arrays.iterdir())
    write_dataset(job.source / "a.csv", seed=1, shift=0.5)
    assert score(job) == ["a"]
    job.repository.sweep()
    after = rows(job.home, "FROM pair_scores")
    assert len(after) == 12
    assert after != before
    assert arrays.isdisjoint(job.repository.arrays.iterdir())


def test_a_change_that_keeps_the_size_and_the_modification_time_is_seen(job):
    ingest(job)
    file = job.source / "a.csv"
    write(file, file.read_text().replace("class_1", "class_2"))
    ingest(job)
    assert column(job.home, "SELECT classes FROM datasets") == [["class_0", "class_2"]]


def test_a_changed_sidecar_or_sheet_replaces_the_dataset(tmp_path):
    job = quick_request(tmp_path)
    data = write_dataset(job.source / "m.csv", labelled=False)
    sheet = "sample,label\n" + "".join(
        f"{s},{y}\n" for s, y in zip(data.samples, data.y, strict=True)
    )
    write(job.source / "samples.csv", sheet)
    write(job.source / "m.csv.toml", 'sheet = "samples.csv"')
    assert ingest(job) == ["m"]
    write(job.source / "samples.csv", sheet.replace("class_1", "tumour"))
    ingest(job)
    assert column(tmp_path, "SELECT classes FROM datasets") == [["class_0", "tumour"]]
    write(job.source / "m.csv.toml", 'sheet = "samples.csv"\nstudy = "GSE1"')
    ingest(job)
    assert rows(tmp_path, "SELECT dataset, study FROM datasets") == [("m", "GSE1")]
    assert rows(tmp_path, "FROM failures") == []


def test_a_sheet_that_arrives_before_its_matrix_stops_being_a_failure(tmp_path):
    job = quick_request(tmp_path)
    data = write_dataset(tmp_path / "m.csv", labelled=False)
    sheet = "".join(f"{s},{y}\n" for s, y in zip(data.samples, data.y, strict=True))
    write(job.source / "samples.csv", f"sample,label\n{sheet}")
    ingest(job)
    assert column(tmp_path, "SELECT dataset FROM failures") == ["samples"]
    shutil.move(tmp_path / "m.csv", job.source)
    write(job.source / "m.csv.toml", 'sheet = "samples.csv"')
    ingest(job)
    assert (column(tmp_path, NAMES), rows(tmp_path, "FROM failures")) == (["m"], [])


def test_a_copy_counts_once_and_stands_in_when_the_original_changes(job):
    shutil.copy2(job.source / "a.csv", job.source / "b.csv")
    assert score(job) == ["a"]
    assert column(job.home, "SELECT path FROM files WHERE is_copy") == ["inbox/b.csv"]
    write_dataset(job.source / "a.csv", seed=1)
    assert sorted(score(job)) == ["a", "b"]


def test_the_same_values_in_batches_are_no_copy(job):
    table = pl.read_csv(job.source / "a.csv")
    write(job.source / "b.csv", table.with_columns(batch=pl.Series(["x", "y"] * 10)).write_csv())
    ingest(job)
    assert column(job.home, NAMES) == ["a", "b"]


def test_a_failure_tells_how_to_give_an_option_without_a_command_line(job):
    write_dataset(job.source / "b.csv", labelled=False)
    ingest(job)
    [cause] = column(job.home, "SELECT cause FROM failures")
    assert re.search(r'(label|sheet) = "..." in a file b\.csv\.toml', cause)


def test_two_files_can_swap_their_contents(job):
    write_dataset(job.source / "b.csv", seed=1)
    ingest(job)
    contents = "SELECT fingerprint FROM datasets ORDER BY dataset"
    before = column(job.home, contents)
    write_dataset(job.source / "a.csv", seed=1)
    write_dataset(job.source / "b.csv", seed=0)
    ingest(job)
    assert column(job.home, contents) == before[::-1]


def test_results_follow_a_renamed_file_and_outlive_a_deleted_one(job):
    score(job)
    (job.source / "a.csv").rename(job.source / "z.csv")
    assert score(job) == []
    (job.source / "z.csv").unlink()
    assert score(job) == []
    assert column(job.home, "SELECT DISTINCT dataset FROM pair_scores") == ["z"]


@pytest.mark.parametrize("original_is_gone", [False, True])
def test_a_different_file_from_another_path_never_takes_a_name(job, tmp_path, original_is_gone):
    ingest(job)
    before = rows(job.home, "FROM datasets")
    if original_is_gone:
        (job.source / "a.csv").unlink()
    write_dataset(tmp_path / "other" / "a.csv", seed=1)
    ingest(quick_request(job.home, folder=tmp_path / "other"))
    assert rows(job.home, "FROM datasets") == before
    [cause] = column(job.home, "SELECT cause FROM failures")
    assert "fsrank remove a" in cause


def test_a_bad_file_is_one_failure_until_it_is_mended_or_gone(job):
    write(job.source / "bad.csv", "gene,label\n1,x\n2,x\n")
    write(job.source / "empty.csv", "")
    assert ingest(job) == ["a", "bad", "empty"]
    assert column(job.home, "SELECT dataset FROM failures ORDER BY ALL") == ["bad", "empty"]
    assert ingest(job) == []
    write_dataset(job.source / "bad.csv", seed=1)
    (job.source / "empty.csv").unlink()
    ingest(job)
    assert (column(job.home, NAMES), rows(job.home, "FROM failures")) == (["a", "bad"], [])


def test_a_file_that_goes_bad_keeps_its_results(job):
    score(job)
    write(job.source / "a.csv", "")
    score(job)
    assert column(job.home, "SELECT dataset FROM failures") == ["a"]
    write_dataset(job.source / "a.csv")
    assert score(job) == []
    assert rows(job.home, "FROM failures") == []


@pytest.mark.skipif(sys.platform != "linux", reason="needs names that are any bytes")
def test_awkward_file_names_stop_nothing(job):
    write_dataset(job.source / os.fsdecode(b"caf\xe9.csv"), seed=1)
    write_dataset(job.source / "it's [1] {x}; é.csv", seed=2)
    ingest(job)
    assert column(job.home, NAMES) == ["a", "it's [1] {x}; é"]
    assert "UTF-8" in column(job.home, "SELECT cause FROM failures")[0]


def test_a_file_that_just_changed_is_left_for_later(job):
    (job.source / "a.csv").touch()
    arrivals = find_arrivals(job)
    assert (arrivals.ready, arrivals.copying) == ([], ["inbox/a.csv"])
    assert not backlog.has_work(job)
    assert backlog.has_work(quick_request(job.home, by_hand=True))


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux shows who is writing")
def test_a_stalled_copy_is_left_until_its_writer_closes_it(job):
    file = job.source / "a.csv"
    with file.open("a"):
        os.utime(file, (time.time() - 10,) * 2)
        assert find_arrivals(job).copying == ["inbox/a.csv"]
    with file.open():
        assert ingest(job) == ["a"]


def test_a_file_that_changes_while_it_is_read_is_not_stored(job):
    works = find_arrivals(job).ready
    write_dataset(job.source / "a.csv", n_samples=22)
    run(steps.ingest, job, works)
    assert column(job.home, NAMES) == []


def test_the_snapshot_is_no_dataset(tmp_path):
    assert ingest(quick_request(tmp_path, folder=tmp_path)) == []
