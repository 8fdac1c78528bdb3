"""The public exports, against the shapes and sums that were recorded with them."""

import csv
from collections import Counter

import numpy as np
import pytest

import fsrank
from fsrank.data.kinds import kind_of
from fsrank.io.folder import dataset_files

KINDS = {
    "counts": ("rsem", "salmon", "mothur", "qiime2", "biom", "nanostring"),
    "compositions": ("metaphlan", "maaslin2"),
    "log": ("olink", "openarray", "methylation", "perseus", "cbioportal"),
}
KIND_OF_FOLDER = {folder: kind for kind, folders in KINDS.items() for folder in folders}


@pytest.fixture
def records(shared):
    with (shared / "exports/MANIFEST.tsv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file, delimiter="\t"))


@pytest.mark.parametrize("row", range(32))
def test_the_manifest(shared, records, row):
    record, folder = records[row], shared / "exports"
    sheet = folder / record["companion"] if record["companion"] else None
    data = fsrank.read(folder / record["file"], record["label"] or None, sheet)
    assert data.X.shape == (int(record["n_samples"]), int(record["n_features"]))
    assert np.isnan(data.X).sum() == int(record["n_missing"])
    assert np.nansum(data.X) == pytest.approx(float(record["sum_values"]), rel=1e-8)
    assert (data.y is not None) == bool(record["label"])
    kind = KIND_OF_FOLDER.get(record["file"].partition("/")[0], "intensities")
    assert kind_of(data.X, data.options.kind) == kind


@pytest.mark.parametrize(
    ("file", "classes"),
    [
        ("HILIC_neg_sample.xlsx", {"A1": 50, "A2": 50, "B1": 50, "B2": 50, None: 21}),
        ("MSDIAL_Alignment_result_LC-MS.txt", {"1": 2, "2": 2, None: 1}),
    ],
)
def test_pools_and_blanks_are_no_class_unasked(shared, file, classes):
    assert Counter(fsrank.read(shared / "exports/msdial" / file).y) == classes


def test_no_export_is_taken_for_a_sheet(shared, records):
    folders = [folder for folder in (shared / "exports").iterdir() if folder.is_dir()]
    listed = {path for folder in folders for path in dataset_files(folder)}
    assert listed >= {shared / "exports" / record["file"] for record in records}
