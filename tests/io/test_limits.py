import gzip

import h5py
import numpy as np
import pytest
import scipy.sparse

import fsrank
from fsrank.errors import InputError
from fsrank.io import limits
from fsrank.io.arrays import as_dataset


def test_the_limits_are_above_what_users_bring():
    limits.check_shape(5000, 50_000)
    limits.check_shape(200, 1_000_000)
    limits.check_classes(50)


@pytest.mark.parametrize(
    ("start", "unit"),
    [
        (b"gene," + b"s," * 5000 + b"s\n", b"g" + b",0" * 5001 + b"\n"),
        (b"", b"0,"),
        (b"gene,a,b\ng,1,2\n", b"\n"),
        (b"!Series_title\n", b"!Sample_title" + b"\tx" * 50_000 + b"\n"),
    ],
    ids=["rows", "one line", "empty lines", "GEO lines"],
)
def test_an_archive_that_expands_without_end(tmp_path, monkeypatch, start, unit):
    monkeypatch.setattr(limits, "MOST_CELLS", 10**7)
    monkeypatch.setattr(limits, "_FREE_TEXT_BYTES", 2 * 10**8 if not start else 10**7)
    path = tmp_path / "endless.csv.gz"
    path.write_bytes(gzip.compress(start) + gzip.compress(unit * (10**6 // len(unit))) * 5000)
    with pytest.raises(InputError, match="limit"):
        fsrank.read(path)


def test_too_many_samples_or_classes(read):
    def rows(n_samples, n_classes):
        return [["class", "A"], *([f"c{at % n_classes}", 0.5] for at in range(n_samples))]

    with pytest.raises(InputError, match="20,001 samples"):
        read(rows(20_001, 2))
    with pytest.raises(InputError, match="limit is 100 classes"):
        read(rows(505, 101))


def test_a_small_file_with_a_huge_shape_is_refused_unread(tmp_path):
    with h5py.File(tmp_path / "a.h5ad", "w") as file:
        file.create_dataset("X", (10**5, 10**5), chunks=True, dtype="f4")
        file["obs"] = file["var"] = [0]
    with pytest.raises(InputError, match="limit"):
        fsrank.read(tmp_path / "a.h5ad")
    with pytest.raises(InputError, match="limit"):
        as_dataset(scipy.sparse.csr_matrix((10**4, 10**6)), np.zeros(10**4))
