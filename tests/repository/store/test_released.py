"""A repository of each released format opens whole. `released/make.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest
from repositories import column, ingest, query, quick_request, rows, run, score, write_dataset

from fsrank.repository.jobs import backlog, steps
from fsrank.repository.jobs.export import stored_analysis
from fsrank.repository.jobs.status import repository_status
from fsrank.repository.store import snapshot
from fsrank.repository.store.layout import Layout
from fsrank.repository.store.migrations import migrations

RELEASED = Path(__file__).parent / "released"


def unpacked(number, folder):
    with tarfile.open(RELEASED / f"format-{number}.tar.xz") as archive:
        archive.extractall(folder, filter="data")
    return folder


@pytest.fixture
def home(tmp_path):
    return unpacked(1, tmp_path)


@pytest.mark.parametrize("number", range(1, len(migrations()) + 1))
def test_every_row_is_kept(number, tmp_path):
    request = quick_request(unpacked(number, tmp_path))
    for view, held in json.loads((tmp_path / "views.json").read_text()).items():
        names = [name for name in held[0] if name not in ("outdated", "current_version")]
        now = json.loads(query(request.repository, f"FROM {view}").select(names).write_json())
        held = [{name: row[name] for name in names} for row in held]
        assert sorted(now, key=str) == sorted(held, key=str), view


def test_an_analysis_of_format_2_is_exported_with_its_figures(tmp_path):
    stored = stored_analysis(Layout(unpacked(2, tmp_path)), "first")
    held = rows(tmp_path, "SELECT model, metric FROM performance WHERE dataset = 'first'")
    assert stored.performance["model", "metric"].rows() == held
    assert stored.key_features.features["feature"][0].startswith("planted")


def test_what_newer_methods_would_change_in_format_1_is_outdated(home):
    before = repository_status(Layout(home))
    request = quick_request(home)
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
