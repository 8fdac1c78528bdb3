"""BIOM as JSON and HDF5, and inside a QIIME 2 artifact."""

import json
import zipfile

import h5py
import numpy as np
import pytest
from scipy.sparse import csr_array

import fsrank
from fsrank.errors import InputError
from fsrank.io import limits

# Features by samples, as BIOM has them.
COUNTS = np.array([[12, 0, 7, 0], [0, 0, 0, 0], [880, 2, 0, 520]], dtype=float)
OTUS = ["1001", "1002", "1003"]
SAMPLES = ["a1", "a2", "b1", "b2"]
SITES = ["gut", "gut", "skin", "skin"]
LINEAGES = [["k__Bacteria", f"p__{name}"] for name in "ABC"]
UUID = "0c3a5e2a-7f11-4c0e-9d53-5b1c9a6e8f20"


def as_json(**changes):
    listed = [[int(i), int(j), COUNTS[i, j]] for i, j in zip(*COUNTS.nonzero(), strict=True)]
    biom = {
        "id": None,
        "format": "Biological Observation Matrix 1.0.0",
        "matrix_type": "sparse",
        "shape": [3, 4],
        "data": listed,
        "rows": [
            {"id": id, "metadata": {"taxonomy": lineage}}
            for id, lineage in zip(OTUS, LINEAGES, strict=True)
        ],
        "columns": [
            {"id": id, "metadata": {"body": site}} for id, site in zip(SAMPLES, SITES, strict=True)
        ],
    }
    return json.dumps(biom | changes, indent=1)


@pytest.fixture
def hdf5(tmp_path):
    with h5py.File(path := tmp_path / "table.biom", "w") as file:
        file["observation/ids"], file["sample/ids"] = OTUS, SAMPLES
        file["observation/metadata/taxonomy"], file["sample/metadata/body"] = LINEAGES, SITES
        for axis, matrix in (("observation", csr_array(COUNTS)), ("sample", csr_array(COUNTS.T))):
            for part in ("data", "indices", "indptr"):
                file[f"{axis}/matrix/{part}"] = getattr(matrix, part)
    return path


def artifact(path, member, content):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(f"{UUID}/metadata.yaml", "type: FeatureTable[Frequency]\n")
        archive.writestr(f"{UUID}/data/{member}", content)
    return path


def check(data):
    np.testing.assert_array_equal(data.X, COUNTS.T)
    assert (data.samples, data.features, list(data.y)) == (SAMPLES, OTUS, SITES)
    assert data.var["taxonomy"][2] == "k__Bacteria; p__C"


@pytest.mark.parametrize("name", ["table.biom", "table.biom.gz"])
def test_json_sparse_and_dense(write, name):
    check(fsrank.read(write(as_json(), name)))
    check(fsrank.read(write(as_json(matrix_type="dense", data=COUNTS.tolist()), name)))


def test_hdf5_alone_and_in_an_artifact(hdf5, tmp_path):
    check(fsrank.read(hdf5))
    data = fsrank.read(artifact(tmp_path / "table.qza", "feature-table.biom", hdf5.read_bytes()))
    check(data)
    assert (data.name, data.source.format) == ("table", "QIIME 2 artifact")


def test_an_artifact_of_another_type_is_refused(tmp_path):
    with pytest.raises(InputError, match="no feature table"):
        fsrank.read(artifact(tmp_path / "taxonomy.qza", "taxonomy.tsv", "Feature ID\tTaxon\n"))


@pytest.mark.parametrize(
    "changes",
    [
        {"data": [[-1, 0, 5]]},
        {"data": [[0, 4, 5]]},
        {"data": [[0, 1]]},
        {"data": [[0, 1, "many"]]},
        {"shape": [4, 3]},
        {"rows": None},
        {"matrix_type": "dense", "data": COUNTS.T.tolist()},
    ],
)
def test_damaged_json_is_refused(write, changes):
    with pytest.raises(InputError, match="damaged"):
        fsrank.read(write(as_json(**changes), "table.biom"))


def test_cut_files_are_refused(write, hdf5, tmp_path):
    zipped = artifact(tmp_path / "table.qza", "feature-table.biom", hdf5.read_bytes())
    for content in (as_json().encode(), hdf5.read_bytes(), zipped.read_bytes()):
        with pytest.raises(InputError, match="cut short"):
            fsrank.read(write(content[: len(content) // 2], "cut.biom"))


def test_the_limits_hold(write, hdf5, monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 11)
    for path in (hdf5, write(as_json().replace("\n", ""), "one-line.biom")):
        with pytest.raises(InputError, match="the limit is"):
            fsrank.read(path)
