import subprocess
import sys

import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.sparse

from fsrank.errors import InputError
from fsrank.io.arrays import as_texts, from_arrays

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
    data = from_arrays(given, Y)
    np.testing.assert_array_equal(data.X, X)
    assert data.X.dtype == np.float64
    assert data.features == (["A", "B"] if hasattr(given, "columns") else ["x0", "x1"])


def test_a_float_array_is_not_copied():
    assert from_arrays(X, Y).X is X


def test_pandas_objects_with_different_indexes_are_refused():
    frame, labels = pd.DataFrame(X, index=list("pqr")), pd.Series(Y, index=list("pqr"))
    assert from_arrays(frame, labels).samples == ["p", "q", "r"]
    for y, subjects in ((labels[::-1], None), (Y, labels.reset_index(drop=True))):
        with pytest.raises(InputError, match="different indexes"):
            from_arrays(frame, y, subjects)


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
        from_arrays(given, y)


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
