"""A repository of each released format opens whole. `released/make.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest
from repositories import column, query, quick_request, score, write_dataset

from fsrank.metamodels.version import ModelVersion
from fsrank.repository.jobs import backlog
from fsrank.repository.store import snapshot

RELEASED = sorted((Path(__file__).parent / "released").glob("format-*.tar.xz"))


@pytest.mark.parametrize("released", RELEASED, ids=lambda file: file.name)
def test_a_released_repository_keeps_every_row_and_can_be_extended(released, tmp_path):
    with tarfile.open(released) as archive:
        archive.extractall(tmp_path, filter="data")
    request = quick_request(tmp_path, repeats=3)

    for view, held in json.loads((tmp_path / "views.json").read_text()).items():
        now = json.loads(query(request.repository, f"FROM {view}").select(*held[0]).write_json())
        assert sorted(now, key=str) == sorted(held, key=str), view
    model = ModelVersion.from_bytes(snapshot.latest_model(tmp_path, request.scoring))
    assert {"first", "second"} <= {known.name for known in model.knowledge.datasets}
    assert len(snapshot.known_datasets(tmp_path, request.scoring)) == 2
    for seed, name in enumerate(("first", "second")):
        write_dataset(request.source / f"{name}.csv", seed, shift=3)
    stored = quick_request(tmp_path, repeats=2)
    assert score(stored) == backlog.to_retrain(stored) == backlog.to_search(stored) == []
    assert score(request) == ["first", "second"]
    assert column(tmp_path, "SELECT repeats FROM scorings") == [3, 3]
