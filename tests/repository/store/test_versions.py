import shutil
from dataclasses import replace

import pytest
from repositories import column, ingest, quick_request, rows, run, score, write, write_dataset

from fsrank.errors import RepositoryError
from fsrank.io import files
from fsrank.model_selection.protocols import PROTOCOLS
from fsrank.repository.jobs import backlog, steps
from fsrank.repository.store import snapshot
from fsrank.repository.store.versions import VERSIONS

OUTDATED = "SELECT method FROM method_versions WHERE outdated ORDER BY ALL"


@pytest.fixture
def job(tmp_path):
    """One dataset from a folder that is not the inbox, scored twice over under `paper`."""
    write_dataset(tmp_path / "study" / "m.csv")
    score(quick_request(tmp_path / "home", folder=tmp_path / "study", repeats=2))
    return quick_request(tmp_path / "home")


@pytest.fixture
def raise_version(job, monkeypatch):
    def raised(method):
        monkeypatch.setitem(VERSIONS, method, VERSIONS[method] + 1)
        job.repository.prepare()

    return raised


def test_every_protocol_has_a_version():
    assert {f"scores {name}" for name in PROTOCOLS} <= set(VERSIONS)


def test_outdated_scores_stay_readable_teach_nothing_and_any_sync_computes_them(job, raise_version):
    raise_version("scores paper")
    assert column(job.home, "SELECT outdated FROM pair_scores") == [True] * 12
    assert snapshot.known_datasets(job.home, job.scoring) == backlog.to_retrain(job) == []
    other = quick_request(job.home, protocol="standard")
    _, paper = backlog.to_score(other)
    assert (paper.protocol, paper.repeats, paper.curves) == ("paper", 2, None)
    run(steps.score, other, [paper])
    assert rows(job.home, "SELECT repeats, outdated FROM scorings") == [(2, False)]


def test_a_dataset_that_reads_the_same_again_keeps_its_results_and_its_name(
    job, tmp_path, raise_version
):
    shutil.copy2(tmp_path / "study" / "m.csv", job.source / "a_copy.csv")
    ingest(job)
    raise_version("reading")
    assert column(job.home, OUTDATED) == ["reading"]
    assert backlog.to_renew(job) == []
    assert ingest(job) == ["m", "a_copy"]
    assert score(job) == column(job.home, OUTDATED) == []


def test_a_dataset_that_reads_differently_keeps_its_results_until_they_are_replaced(
    job, raise_version, monkeypatch
):
    def narrower(*arguments, read=files.read_file):
        data = read(*arguments)
        return replace(data, X=data.X[:, 1:], var=data.var[1:])

    monkeypatch.setattr(files, "read_file", narrower)
    raise_version("reading")
    ingest(job)
    assert column(job.home, "SELECT n_features FROM datasets") == [11]
    assert column(job.home, OUTDATED) == ["metafeatures", "scores paper"]
    assert column(job.home, "SELECT count(*) FROM pair_scores") == [12]
    assert score(job) == ["m"]
    assert column(job.home, OUTDATED) == []
    assert column(job.home, "SELECT max(n_features) FROM pair_curves") == [11]


def test_the_stored_matrix_stands_in_for_a_file_that_no_longer_reads(job, tmp_path, raise_version):
    write(tmp_path / "study" / "m.csv", "")
    raise_version("reading")
    assert score(job) == column(job.home, OUTDATED) == []
    assert rows(job.home, "SELECT dataset, step FROM failures") == [("m", "ingest")]


def test_a_release_with_older_methods_changes_nothing(job, monkeypatch):
    monkeypatch.setitem(VERSIONS, "metafeatures", VERSIONS["metafeatures"] - 1)
    with pytest.raises(RepositoryError, match=r"newer than .* in its metafeatures"):
        job.repository.prepare()
