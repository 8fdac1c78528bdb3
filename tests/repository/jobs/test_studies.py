"""Stored analyses, and the studies of one question."""

import shutil
from dataclasses import fields, replace

import duckdb
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from repositories import (
    analyse,
    column,
    ingest,
    pool,
    query,
    quick_request,
    results,
    rows,
    run,
    score,
    transfer,
    write,
    write_data,
    write_studies,
)

import fsrank
from fsrank.analysis import study
from fsrank.analysis.key_feature_result import Evidence
from fsrank.analysis.signal import SignalTest
from fsrank.cli.commands.report import report
from fsrank.data.options import InputOptions
from fsrank.errors import InputError, RepositoryError
from fsrank.models.model_file import model_bytes
from fsrank.report.analysis import tables
from fsrank.repository.jobs import backlog, inbox, steps
from fsrank.repository.jobs.export import stored_analysis
from fsrank.repository.store import analyses
from fsrank.repository.store.layout import Layout
from fsrank.synthetic import cohorts

STUDIES = cohorts((16, 16, 16, 16), n_features=24, n_planted=2, shift=4, seed=1)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    """Three studies of one question, of which the first has been through every step."""
    request = quick_request(tmp_path_factory.mktemp("finished"))
    write_studies(request.source, STUDIES[:1])
    score(request)
    run(steps.find_key_features, request, backlog.to_search(request))
    analyse(request)
    write_studies(request.source, STUDIES[1:3])
    assert len(transfer(request)) == 9
    assert rows(request.home, "FROM failures") == []
    return request.home


@pytest.fixture
def job(finished, tmp_path):
    """A copy of it in another place, whose name DuckDB could take for a pattern."""
    request = quick_request(shutil.copytree(finished, tmp_path / "lab [it's]=*"))
    ingest(request)
    return request


def read(job, number):
    return fsrank.read(job.source / f"cohort_{number}.csv")


@pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
def test_what_is_stored_is_what_analyze_gives_and_export_fits_no_model_again(job, monkeypatch):
    fresh = fsrank.analyze(read(job, 1))
    for view, table in {
        "performance": fresh.performance,
        "signatures": fresh.signature["feature", "role", "coefficient", "selection_share"],
        "feature_effects": fresh.features,
    }.items():
        assert table.height
        assert_frame_equal(
            query(job.repository, f"FROM {view}")[table.columns], table, check_row_order=False
        )

    expected = tables.frames(fresh)
    for name in ("analyse", "score_pairs", "find_key_features"):
        monkeypatch.delattr(study, name)
    stored = stored_analysis(job.repository, "cohort_1.csv")
    assert model_bytes(stored.model) == model_bytes(fresh.model)
    found = tables.frames(stored)
    assert found.keys() == expected.keys()
    for name in found:
        assert_frame_equal(found[name], expected[name])


def test_no_field_is_missing_from_the_stored_forms():
    assert set(analyses.TEST) == {field.name for field in fields(SignalTest)}
    evidence = {*analyses.EVIDENCE_LISTS, *analyses.EVIDENCE_ARRAYS}
    assert evidence == {field.name for field in fields(Evidence)}


def test_export_writes_a_report_and_a_model_that_predicts(job, cli, tmp_path):
    written = cli("export", "cohort_1", "--out", tmp_path / "out", "--home", job.home, "--json")
    assert "planted_" in (tmp_path / "out" / "report.html").read_text()
    assert fsrank.load(written.json["model"]).score(STUDIES[0].X, STUDIES[0].y) > 0.9
    for name, message in {"cohort_2": "not been made yet", "other": "no dataset 'other'"}.items():
        with pytest.raises(InputError, match=message):
            stored_analysis(job.repository, name)


@pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
def test_a_transfer_is_what_validating_gives(job):
    fresh = fsrank.analyze(read(job, 2), validation=read(job, 3)).performance
    figures = ["metric", "estimate", "low", "high"]
    stored = query(job.repository, "FROM transfers").filter(
        trained_on="cohort_2", tested_on="cohort_3"
    )
    assert_frame_equal(
        stored[figures], fresh.filter(model="ensemble", tested_on="validation")[figures]
    )


def test_a_new_study_adds_only_its_own_transfers_and_those_of_the_rest(job):
    assert transfer(job) == []
    write_studies(job.source, STUDIES[3:])
    ingest(job)
    assert column(job.home, "SELECT DISTINCT outdated FROM pooled_effects") == [True]
    done = transfer(job)
    assert len(done) == 10
    assert all("cohort_4" in name or name.startswith("the rest") for name in done)
    counts = "SELECT n_trained_on, count(*) FROM transfers WHERE metric = 'auc' AND NOT outdated"
    assert rows(job.home, f"{counts} GROUP BY 1 ORDER BY 1") == [(1, 12), (3, 4)]
    assert sorted(row[:2] for row in rows(job.home, "recurring_genes")[:2]) == [
        ("planted_0", 4),
        ("planted_1", 4),
    ]


@pytest.mark.parametrize("how", ["removed", "given no question"])
def test_a_study_that_leaves_takes_its_part_in_every_result_with_it(job, how):
    if how == "removed":
        inbox.remove(job.repository, "cohort_1")
    else:
        (job.source / "cohort_1.csv.toml").unlink()
        ingest(job)
        assert [work.name for work in backlog.to_analyse(job)] == ["cohort_2", "cohort_3"]
    assert rows(job.home, "FROM pooled_effects") == []
    assert transfer(job) == []
    assert rows(job.home, "SELECT DISTINCT trained_on, tested_on FROM transfers ORDER BY 1") == [
        ("cohort_2", "cohort_3"),
        ("cohort_3", "cohort_2"),
    ]
    assert column(job.home, "SELECT DISTINCT datasets FROM pooled_effects") == [
        ["cohort_2", "cohort_3"]
    ]
    job.repository.sweep()
    assert len(list(job.repository.arrays.glob("*.parquet"))) == 1 + (how != "removed")


def test_nothing_is_pooled_unasked_and_such_genes_are_only_counted(tmp_path):
    job = quick_request(tmp_path / "home")
    files = [tmp_path / f"{data.name}.csv" for data in STUDIES[:2]]
    for file, data in zip(files, STUDIES, strict=False):
        write_data(file, data)
        inbox.add(job.repository, file, InputOptions())
    settle(job)
    assert len(analyse(job)) == 2
    assert pool(job) == []
    counted = query(job.repository, "recurring_genes")
    assert counted["feature", "effect"].rows() == [("planted_0", None), ("planted_1", None)]
    for file in files:
        inbox.add(job.repository, file, InputOptions(question="q"))
    settle(job)
    assert (analyse(job), pool(job)) == ([], ["q"])


def settle(job):
    for file in job.source.iterdir():
        write(file, file.read_text())


def test_a_study_with_other_classes_is_one_failure_until_it_goes(job):
    before = rows(job.home, "SELECT feature, effect FROM pooled_effects")
    other = STUDIES[3].obs.with_columns(pl.col("label").str.replace("class", "type"))
    write_studies(job.source, [replace(STUDIES[3], obs=other)])
    assert (transfer(job), pool(job)) == ([], [])
    [(question, step, cause)] = rows(job.home, "SELECT question, step, cause FROM failures")
    assert (question, step) == ("q", "pool")
    assert "cohort_4 has type_0, type_1" in cause
    assert rows(job.home, "SELECT feature, effect FROM pooled_effects") == before
    inbox.remove(job.repository, "cohort_4")
    assert (transfer(job), rows(job.home, "FROM failures")) == ([], [])


def test_new_symbols_outdate_what_names_genes_and_no_score(job):
    genes = pl.DataFrame({"id": STUDIES[0].features}).with_columns(symbol="S" + pl.col("id"))
    write(job.home / "genes.csv", genes.write_csv())
    write(job.source / "cohort_1.csv.toml", 'question = "q"\nannotation = "../genes.csv"')
    ingest(job)
    outdated = "SELECT DISTINCT method FROM method_versions WHERE outdated ORDER BY 1"
    assert column(job.home, outdated) == ["analysis", "pooling", "transfers"]
    with pytest.raises(InputError, match="is outdated"):
        stored_analysis(job.repository, "cohort_1")


def test_bulk_rows_open_in_a_plain_client_right_after_a_move(finished, job, tmp_path, monkeypatch):
    count = "SELECT (SELECT count(*) FROM feature_effects), (SELECT count(*) FROM pooled_effects)"
    moved = job.home.rename(tmp_path / "moved [again]")
    assert results(moved) == results(finished)
    monkeypatch.chdir(moved)
    for path in (Layout(moved).snapshot, "fsrank.duckdb"):
        with duckdb.connect(path, read_only=True) as client:
            assert client.sql(count).fetchall() == [(24, 24)]

    def attached(setting=""):
        with duckdb.connect() as client:
            client.execute(f"ATTACH 'fsrank.duckdb' AS lab (READ_ONLY); USE lab; {setting}")
            return client.sql(count).fetchall()

    assert attached("SET VARIABLE fsrank_home = '.'") == [(24, 24)]
    quick_request(moved)
    assert attached() == [(24, 24)]


@pytest.mark.parametrize("ending", ["parquet", "fsrank"])
def test_a_damaged_file_is_named_and_made_again(job, ending):
    before = results(job.home)
    for file in job.repository.arrays.glob(f"*.{ending}"):
        file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises((InputError, RepositoryError), match=rf"\.{ending} is missing or damaged"):
        (results(job.home), stored_analysis(job.repository, "cohort_1"))
    backlog.recover(job.repository)
    due = [work for work in backlog.to_analyse(job) if work.name == "cohort_1"]
    assert run(steps.analyse, job, due) == ["cohort_1"]
    assert transfer(job) == []
    assert results(job.home) == before


def test_the_report_draws_each_question_and_keeps_names_as_text(job, tmp_path):
    write_studies(job.source, STUDIES[3:], question="<b>alone</b>")
    ingest(job)
    for _ in range(2):  # it replaces its own page
        report(tmp_path / "page.html", home=job.home)
    page = (tmp_path / "page.html").read_text()
    assert "&lt;b&gt;alone" in page
    assert "<b>" not in page
    assert "A second study of this question is needed" in page
    assert (page.count("<img"), page.count(">planted_")) == (3, 2)
