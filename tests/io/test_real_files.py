"""The public files, against the shapes, classes and sums that were recorded with them."""

import csv
import json
from collections import Counter

import numpy as np
import pytest

import fsrank
from fsrank.errors import InputError
from fsrank.io.folder import dataset_files

# Files with several candidates, where a user must choose.
LABELS = {
    "test_p100.gct": "pert_type",
    "tb_counts.txt": "status",
    "Alzheimer.xlsx": "_primary biochemical AD classification",
    "pbmc68k_reduced.h5ad": "bulk_labels",
    "GSE225158_transposed.h5ad": "Dx_OUD",
}


def records(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


def check(data, record):
    assert data.X.shape == (int(record["n_samples"]), int(record["n_features"]))
    assert np.isnan(data.X).sum() == int(record["n_missing"])
    if record.get("labels", "").startswith(("only in", "none")):
        assert data.y is None
    else:
        counts = Counter(label or "<missing>" for label in data.y)
        assert counts == json.loads(record["class_counts"])


@pytest.mark.parametrize("row", range(20))
def test_the_manifest(shared, row):
    record = records(shared / "files/MANIFEST.tsv")[row]
    path = shared / "files" / record["file"]
    if record["n_features"] == "0":
        with pytest.raises(InputError, match="table is empty"):
            fsrank.read(path)
        return
    sheet = shared / "files" / record["companion"] if record["companion"] else None
    data = fsrank.read(path, LABELS.get(path.name), sheet)
    check(data, record)
    assert np.nansum(data.X) == pytest.approx(float(record["sum_values"]), rel=1e-7)


def test_the_extra_corpus(shared):
    found = records(shared / "corpus/extra_sources.tsv")
    assert len(found) == len(dataset_files(shared / "corpus/extra")) == 34
    for record in found:
        check(fsrank.read(shared / f"corpus/extra/{record['name']}.parquet"), record)


def test_sheets_are_told_from_their_matrices(shared):
    files = shared / "files"
    listed = {
        path for folder in files.iterdir() if folder.is_dir() for path in dataset_files(folder)
    }
    assert listed == {files / record["file"] for record in records(files / "MANIFEST.tsv")}


def test_the_known_confounders_are_named(shared):
    notes = " ".join(
        fsrank.read(shared / "files/xlsx/Alzheimer.xlsx", LABELS["Alzheimer.xlsx"]).notes
    )
    assert "Kiel (16 biochemical control)" in notes
    assert "_t-tau [ng/L] (0.8" in notes
