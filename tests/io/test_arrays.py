import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

from fsrank.data.dataset import Roles
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset, as_texts

X = np.array([[1, np.nan], [3, 4], [0, 6]])
Y = ["a", "b", "a"]


@pytest.mark.parametrize(
    "given",
    [
        [[1, None], [3, 4], [0, 6]],
        X.astype(np.float32),
        scipy.sparse.csr_array(X),
        np.ma.masked_equal([[1, -9], [3, 4], [0, 6]], -9),
        pl.DataFrame({"A": [1, 3, 0], "B": [None, 4, 6]}),
        pd.DataFrame({"A": [1, 3, 0], "B": pd.array([None, 4, 6], dtype="Int64")}),
    ],
)
def test_every_kind_of_matrix(given):
    data = as_dataset(given, Y)
    np.testing.assert_array_equal(data.X, X)
    assert data.X.dtype == np.float64
    assert data.features == (["A", "B"] if hasattr(given, "columns") else ["x0", "x1"])


def test_a_float_array_is_not_copied():
    assert np.shares_memory(as_dataset(X, Y).X, X)


def test_pandas_objects_with_different_indexes_are_refused():
    frame, labels = pd.DataFrame(X, index=list("pqr")), pd.Series(Y, index=list("pqr"))
    assert as_dataset(frame, labels).samples == ["p", "q", "r"]
    for y, subjects in ((labels[::-1], None), (Y, labels.reset_index(drop=True))):
        with pytest.raises(InputError, match="different indexes"):
            as_dataset(frame, y, subjects=subjects)


@pytest.mark.parametrize(
    ("given", "y", "cause"),
    [
        ([[1, "high"], [3, 4], [0, 6]], Y, "text among.*high"),
        (pd.DataFrame({"A": [1, 2, 3], "id": Y}), Y, "text among.*column id"),
        (pl.DataFrame({"A": [1, 2, 3], "id": Y}), Y, "text among.*id"),
        ([[1], [3, 4], [0, 6]], Y, "differ in length"),
        ("data.csv", Y, "fsrank.read"),
        (X + 1j, Y, "real numbers"),
        (X.T, Y, "2 rows, but y has 3"),
        (X, np.eye(3), "one value for each sample"),
    ],
)
def test_bad_arrays(given, y, cause):
    with pytest.raises(InputError, match=cause):
        as_dataset(given, y, all_features=True)


@pytest.mark.parametrize(
    "values",
    [
        [1.0, None, 2],
        np.array([[1], [np.nan], [2]]),
        pl.Series([1, None, 2]),
        pd.Series([1, None, 2], dtype="Int64"),
        pd.Categorical(["1", None, "2"]),
        [b"1", " ", "2"],
    ],
)
def test_as_texts(values):
    assert list(as_texts(values, "y", 3)) == ["1", None, "2"]


def test_reading_a_small_file_imports_nothing_heavy(study, write):
    code = (
        "import sys, fsrank, fsrank.io.arrays; fsrank.read(sys.argv[1]);"
        "print({'anndata', 'pandas', 'sklearn', 'scipy', 'numba', 'h5py'} & set(sys.modules))"
    )
    command = [sys.executable, "-c", code, write(study.in_rows())]
    assert subprocess.check_output(command, text=True).strip() == "set()"


@pytest.fixture
def described(study, read):
    sheet = [["id", "status", "age", "code", "donor", "arm"]] + [
        [name, label, f"{40 + at}.5" if at else "NA", f"00{at % 5}", at // 2, "AB"[at % 2]]
        for at, (name, label) in enumerate(zip(study.samples, study.y, strict=True))
    ]
    rows = [[*row, 900 + at if at else "Length"] for at, row in enumerate(study.unlabelled())]
    return read(rows, sheet=sheet, label="status")


def test_what_describes_samples_and_features_is_kept(study, described):
    study.check(described)
    assert described.obs.row(1) == ("P02", "normal", 41.5, "001", "0", "B")
    assert described.obs["age"][0] is None
    assert described.var.rows()[:2] == [("TP53", 901), ("EGFR", 902)]


def test_an_anndata_gives_the_dataset_back(study, described, tmp_path):
    annotated = described.to_anndata()
    annotated.write_h5ad(tmp_path / "study.h5ad")
    back = as_dataset(annotated)
    study.check(back)
    assert back.obs.equals(described.obs)
    assert back.var.equals(described.var)
    assert back.roles == described.roles == Roles("status", "donor")


@pytest.mark.parametrize("form", ["dataset", "anndata", "pandas", "polars"])
def test_columns_are_named_alike_in_every_form(study, described, form):
    frame = described.obs.hstack(pl.DataFrame(study.X, schema=study.genes))
    frame = frame.with_columns(code="c" + pl.col("code"))
    given = {
        "dataset": described,
        "anndata": described.to_anndata(),
        "pandas": pd.DataFrame(frame.to_dict(as_series=False)),
        "polars": frame,
    }[form]
    data = as_dataset(given, "arm", subjects="none", batches="code", covariates=["age", "status"])
    np.testing.assert_array_equal(data.X, study.X)
    assert tuple(data.samples) == study.samples
    assert data.roles == Roles("arm", None, "code", ("age", "status"))
    assert data.covariates.row(1) == (41.5, "normal")
    with pytest.raises(InputError, match=r"no column.*'weight'"):
        as_dataset(given, "weight")


@pytest.mark.parametrize("frame", [dict, pl.DataFrame, pd.DataFrame])
def test_values_stay_as_they_are_given(frame):
    covariates = frame({"age": [50.5, None, 61.0], "stage": ["1", "2", None]})
    data = as_dataset(X, ["NA", "a", "A"], batches=[1, 1, 2], covariates=covariates)
    assert (list(data.y), list(data.batches)) == (["NA", "a", "A"], ["1", "1", "2"])
    assert data.covariates.rows() == [(50.5, "1"), (None, "2"), (61.0, None)]
