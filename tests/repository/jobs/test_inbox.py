import os
import shutil
from dataclasses import replace

import polars as pl
import pytest
from repositories import column, ingest, quick_request, rows, score, write, write_dataset

from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.folder import dataset_files
from fsrank.io.sidecar import read_sidecar
from fsrank.repository.jobs import inbox


@pytest.fixture
def job(tmp_path):
    return quick_request(tmp_path / "home")


def add(job, file, name=None, replacing=False, **options):
    _, outcome = inbox.add(job.repository, file, InputOptions(**options), name, replacing=replacing)
    for each in job.source.iterdir():
        os.utime(each, (1e9, 1e9))
    return outcome


def with_sheet(folder, name, seed):
    data = write_dataset(folder / name, seed, labelled=False)
    lines = "".join(f"{s},{y}_{seed}\n" for s, y in zip(data.samples, data.y, strict=True))
    write(folder / "samples.csv", f"sample,outcome\n{lines}")
    return {"file": folder / name, "sheet": folder / "samples.csv", "label": "outcome"}


def test_added_files_keep_their_own_sheets_and_need_no_original(job, tmp_path):
    for seed in (1, 2):
        add(job, **with_sheet(tmp_path / "study", f"m{seed}.csv", seed))
    shutil.rmtree(tmp_path / "study")
    assert ingest(job) == ["m1", "m2"]
    classes = column(job.home, "SELECT classes[1] FROM datasets ORDER BY dataset")
    assert classes == ["class_0_1", "class_0_2"]


def test_adding_again_leaves_no_earlier_sheet_behind(job, tmp_path):
    add(job, **with_sheet(tmp_path, "m.csv", 1))
    add(job, job.source / "m.csv", study="GSE1")
    assert [file.name for file in job.source.glob("*sheet*")] == ["m.csv.sheet.csv"]
    write_dataset(job.source / "m.csv", labelled=False)
    (tmp_path / "samples.csv").rename(tmp_path / "samples.txt")
    add(job, job.source / "m.csv", sheet=tmp_path / "samples.txt")
    assert [file.name for file in job.source.glob("*sheet*")] == ["m.csv.sheet.txt"]


def test_every_option_reaches_the_inbox(job, tmp_path, monkeypatch):
    data = write_dataset(tmp_path / "m.csv")
    write(tmp_path / "genes.tsv", "id\tsymbol\n")
    write(tmp_path / "samples.csv", "sample,label\n")
    given = InputOptions(
        **dict.fromkeys(("label", "study", "layer"), "x"),
        **dict.fromkeys(("subject", "batch"), "none"),
        **dict.fromkeys(("drop", "covariates", "keep"), ("a, b", "c")),
        classes=("class_1", "class_0"),
        kind="log",
        normalise=False,
        sheet=tmp_path / "samples.csv",
        annotation=tmp_path / "genes.tsv",
    )
    monkeypatch.setattr(inbox, "read_file", lambda _, options: replace(data, options=options))
    inbox.add(job.repository, tmp_path / "m.csv", given, replacing=True)
    copies = {"sheet": "m.csv.sheet.csv", "annotation": "m.csv.annotation.tsv"}
    copies = {role: job.source / name for role, name in copies.items()}
    assert read_sidecar(job.source / "m.csv") == replace(given, **copies)
    assert copies["annotation"].read_text() == "id\tsymbol\n"
    assert dataset_files(job.source) == [job.source / "m.csv"]


def test_a_file_brings_its_sidecar(job, tmp_path):
    write_dataset(tmp_path / "a.csv")
    write(tmp_path / "a.csv.toml", 'study = "GSE1"')
    add(job, tmp_path / "a.csv", kind="intensities")
    ingest(job)
    assert rows(job.home, "SELECT study, kind FROM datasets") == [("GSE1", "intensities")]


def test_only_a_new_edition_from_the_same_path_replaces_a_file(job, tmp_path):
    write_dataset(tmp_path / "a.csv")
    add(job, tmp_path / "a.csv")
    write_dataset(tmp_path / "other" / "a.csv", seed=1)
    with pytest.raises(InputError, match="fsrank remove a"):
        add(job, tmp_path / "other" / "a.csv")
    write_dataset(tmp_path / "a.csv", seed=2)
    add(job, tmp_path / "a.csv")
    assert (job.source / "a.csv").read_text() == (tmp_path / "a.csv").read_text()


@pytest.fixture
def two_outcomes(tmp_path):
    write_dataset(file := tmp_path / "m.csv")
    response = pl.Series(["class_0", "class_1"] * 10)
    write(file, pl.read_csv(file).with_columns(response=response).write_csv())
    return file


@pytest.mark.parametrize("earlier", ["waiting", "stored", "stored, and its file deleted"])
def test_another_outcome_needs_its_own_name_or_leave_to_replace(job, two_outcomes, earlier):
    labels = "SELECT dataset, roles->>'label' FROM datasets ORDER BY ALL"
    add(job, two_outcomes, label="label")
    if earlier != "waiting":
        ingest(job)
    if "deleted" in earlier:
        (job.source / "m.csv").unlink()
    with pytest.raises(InputError, match=r"another outcome.*--name.*--replace"):
        add(job, two_outcomes, label="response")
    add(job, two_outcomes, "m response", label="response")
    ingest(job)
    assert rows(job.home, labels) == [("m", "label"), ("m response", "response")]
    inbox.remove(job.repository, "m response")
    add(job, two_outcomes, label="response", replacing=True)
    ingest(job)
    assert rows(job.home, labels) == [("m", "response")]


def test_a_corrected_label_is_the_same_question_and_another_sheet_is_not(job, tmp_path):
    given = with_sheet(tmp_path, "m.csv", 1)
    add(job, **given)
    sheet = given["sheet"].read_text()
    write(given["sheet"], sheet.replace("class_0", "class_1", 1))
    add(job, **given)
    write(given["sheet"], sheet.replace("class_0", "class_1", 5))
    with pytest.raises(InputError, match="4 samples in another class"):
        add(job, **given)


def test_replacing_another_file_keeps_it_among_the_removed(job, tmp_path):
    write_dataset(job.source / "a.csv")
    only_copy = (job.source / "a.csv").read_text()
    write_dataset(tmp_path / "b.csv", seed=1)
    add(job, tmp_path / "b.csv", "a", replacing=True)
    assert (job.source / "a.csv").read_text() == (tmp_path / "b.csv").read_text()
    assert [file.read_text() for file in job.repository.removed.glob("*/a.csv")] == [only_copy]


@pytest.mark.parametrize("name", ["", "../a", "a/b", "/a", ".a", "a.csv", "a" * 300])
def test_a_name_that_is_no_plain_file_name_is_refused(job, two_outcomes, name):
    with pytest.raises(InputError, match="name"):
        add(job, two_outcomes, name, label="label")
    assert list(job.source.iterdir()) == []


def test_a_copy_of_a_stored_dataset_is_not_added(job, tmp_path):
    write_dataset(job.source / "a.csv")
    ingest(job)
    write_dataset(tmp_path / "b.csv")
    assert "copy of a" in add(job, tmp_path / "b.csv")
    assert not (job.source / "b.csv").exists()


def test_a_file_that_the_inbox_would_pass_over_is_refused(job, tmp_path):
    write_dataset(tmp_path / ".hidden.csv")
    with pytest.raises(InputError, match="Rename"):
        add(job, tmp_path / ".hidden.csv")


def test_remove_takes_out_every_row_and_copy_and_keeps_the_files(job, tmp_path):
    add(job, **with_sheet(tmp_path, "m.csv", 1))
    write_dataset(job.source / "a.csv")
    write_dataset(job.source / "copy.csv")
    score(job)
    moved = [inbox.remove(job.repository, name).moved_to for name in ("a", "m")]
    assert {file.name for file in moved[0].iterdir()} == {"a.csv", "copy.csv"}
    assert len(list(moved[1].iterdir())) == 3
    assert list(job.source.iterdir()) == list(job.repository.arrays.iterdir()) == []
    filled = "SELECT table_name FROM duckdb_tables()"
    filled = [name for name in column(job.home, filled) if rows(job.home, f"FROM store.{name}")]
    assert sorted(filled) == ["link", "method", "migration"]


def test_remove_leaves_files_outside_the_inbox_and_frees_the_name(job, tmp_path):
    write_dataset(tmp_path / "study" / "a.csv")
    ingest(quick_request(job.home, folder=tmp_path / "study"))
    write_dataset(job.source / "a.csv", seed=1)
    ingest(job)
    assert inbox.remove(job.repository, "a").left == [tmp_path / "study" / "a.csv"]
    ingest(job)
    assert rows(job.home, "SELECT path FROM datasets") == [("inbox/a.csv",)]


def test_remove_takes_a_failed_or_waiting_file_and_names_an_unknown_one(job):
    write(job.source / "bad.csv", "")
    ingest(job)
    write_dataset(job.source / "waiting.csv")
    with pytest.raises(InputError, match="bad, waiting"):
        inbox.remove(job.repository, "other")
    for name in ("bad", "waiting.csv"):
        inbox.remove(job.repository, name)
    assert list(job.source.iterdir()) == rows(job.home, "FROM failures") == []
