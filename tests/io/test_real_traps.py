"""The small files that stand with the public data, each after a fault that users have met."""

import json
import runpy

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.errors import InputError

STATUS = ["ill"] * 6 + ["well"] * 6


@pytest.fixture
def traps(shared):
    return runpy.run_path(str(shared / "traps/files.py"))


def read_case(folder, **options):
    sheet = next(folder.glob("sheet.*"), None)
    return fsrank.read(next(folder.glob("data.*")), sheet=sheet, **options)


@pytest.mark.parametrize(
    ("name", "sides"),
    [
        ("excel_unicode_text", []),
        ("windows_csv", []),
        ("undetermined_ct", [1, 1]),
        ("below_detection", [-1, -1, -1]),
        ("log_of_zero", [-1]),
        ("placeholders_in_labels", []),
        ("old_htseq_counters", []),
        ("long_format", []),
        ("barcodes", []),
        ("sequencer_suffixes", []),
        ("repeated_sheet_rows", []),
    ],
)
def test_a_case_reads_as_stated(traps, tmp_path, name, sides):
    traps[name](tmp_path)
    data = read_case(tmp_path)
    values = traps["VALUES"].astype(float)
    values[: len(sides), 0] = np.nan
    np.testing.assert_array_equal(data.X, values)
    assert ([] if data.censored is None else data.censored[data.censored != 0].tolist()) == sides
    assert list(data.y) == ([*STATUS[:9], *[None] * 3] if "labels" in name else STATUS)
    assert data.features[-1] == ("Créatinine (µmol/L)" if name == "windows_csv" else "PTEN")


def test_a_parquet_index(traps, tmp_path):
    # What pandas writes, without the pyarrow that it needs for it.
    index = {"kind": "range", "name": None, "start": 12, "stop": 0, "step": -1}
    pl.DataFrame(traps["VALUES"], traps["GENES"], orient="row").write_parquet(
        tmp_path / "data.parquet", metadata={"pandas": json.dumps({"index_columns": [index]})}
    )
    traps["sheet"](range(12, 0, -1)).to_csv(tmp_path / "sheet.csv", index=False)
    data = read_case(tmp_path)
    np.testing.assert_array_equal(data.X, traps["VALUES"])
    assert list(data.y) == STATUS


def test_a_cls_file_with_two_readings(traps, tmp_path):
    traps["cls_that_starts_at_one"](tmp_path)
    with pytest.raises(InputError, match=r"GSEA.*GenePattern"):
        read_case(tmp_path)


def test_counts_in_a_layer(traps, tmp_path):
    traps["counts_in_a_layer"](tmp_path)
    assert "counts" in " ".join(read_case(tmp_path).notes)
    np.testing.assert_array_equal(read_case(tmp_path, layer="counts").X, traps["VALUES"])
