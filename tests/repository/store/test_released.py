"""A repository of each released format opens whole. `released/make.py` made the archives."""

import json
import tarfile
from pathlib import Path

import pytest
from repositories import column, query, quick_request, score

from fsrank.metamodels.version import ModelVersion
from fsrank.repository.store import snapshot
from fsrank.repository.store.migrations import migrations


@pytest.mark.parametrize("version", range(1, len(migrations()) + 1))
def test_a_released_repository_keeps_every_row_and_can_be_extended(version, tmp_path):
    with tarfile.open(Path(__file__).parent / "released" / f"format-{version}.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    request = quick_request(tmp_path, repeats=3)

    for view, held in json.loads((tmp_path / "views.json").read_text()).items():
        now = json.loads(query(request.repository, f"FROM {view}").select(*held[0]).write_json())
        assert sorted(now, key=str) == sorted(held, key=str), view
    model = ModelVersion.from_bytes(snapshot.latest_model(tmp_path, request.scoring))
    assert {"first", "second"} <= {known.name for known in model.knowledge.datasets}
    assert len(snapshot.known_datasets(tmp_path, request.scoring)) == 2
    assert score(request) == ["first", "second"]
    assert column(tmp_path, "SELECT repeats FROM scorings") == [3, 3]
