"""A repository of each released format opens whole. `released/make.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest
from repositories import column, ingest, query, quick_request, rows, run, score, write_dataset

from fsrank.repository.jobs import backlog, steps
from fsrank.repository.jobs.status import repository_status
from fsrank.repository.store import snapshot
from fsrank.repository.store.layout import Layout

RELEASED = sorted((Path(__file__).parent / "released").glob("format-*.tar.xz"))


@pytest.fixture(params=RELEASED, ids=lambda file: file.name)
def home(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return tmp_path


def test_every_row_is_kept_and_what_newer_methods_would_change_is_outdated(home):
    before = repository_status(Layout(home))
    request = quick_request(home)
    for view, held in json.loads((home / "views.json").read_text()).items():
        now = json.loads(query(request.repository, f"FROM {view}").select(*held[0]).write_json())
        assert sorted(now, key=str) == sorted(held, key=str), view
    outdated = {"reading": 2, "metafeatures": 2, "key features": 2, "metamodels": 1}
    assert before["outdated"] == repository_status(request.repository)["outdated"] == outdated
    intervals = rows(home, "SELECT DISTINCT verdict, level, outdated FROM key_feature_accuracy")
    assert intervals == [("signal", 0.9, True)]
    assert snapshot.latest_model(home, request.scoring) is None
    assert snapshot.known_datasets(home, request.scoring) == []


def test_a_sync_renews_it_from_files_or_matrices_and_keeps_the_papers_scores(home):
    request, scores = quick_request(home, repeats=2), "FROM pair_scores ORDER BY ALL"
    before = rows(home, scores)
    write_dataset(request.source / "first.csv", 0, shift=3)
    assert ingest(request) == ["first"]
    assert [work.name for work in backlog.to_renew(request)] == ["second"]
    assert score(request) == []
    assert rows(home, scores) == before
    assert run(steps.find_key_features, request, backlog.to_search(request)) == ["first", "second"]
    assert column(home, "SELECT method FROM method_versions WHERE outdated") == ["metamodels"]
    assert len(snapshot.known_datasets(home, request.scoring)) == 2
    assert len(backlog.to_retrain(request)) == 1

    assert score(quick_request(home, repeats=3)) == ["first", "second"]
    assert column(home, "SELECT repeats FROM scorings") == [3, 3]
