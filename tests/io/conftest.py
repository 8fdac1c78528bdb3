import gzip

import numpy as np
import pytest

import fsrank


class Study:
    """Twelve samples by five genes, and the ways of writing them down."""

    samples = tuple(f"P{number:02}" for number in range(1, 13))
    genes = ("TP53", "EGFR", "BRCA1", "MYC", "KRAS")
    y = ("tumour", "normal", "normal") * 4
    X = np.random.default_rng(0).normal(900, 700, (12, 5)).round(2)

    def in_rows(self):
        rows = zip(self.samples, self.y, self.X.tolist(), strict=True)
        return [["sample", "class", *self.genes], *([name, label, *x] for name, label, x in rows)]

    def in_columns(self):
        return [["gene", *self.samples], ["class", *self.y], *self.gene_rows()]

    def unlabelled(self):
        return [["", *self.samples], *self.gene_rows()]

    def gene_rows(self):
        return [[gene, *x] for gene, x in zip(self.genes, self.X.T.tolist(), strict=True)]

    def sheet(self):
        return [
            ["id", "condition"],
            *reversed(list(map(list, zip(self.samples, self.y, strict=True)))),
        ]

    def check(self, data, names=True):
        np.testing.assert_array_equal(data.X, self.X)
        assert tuple(data.y) == self.y
        if names:
            assert tuple(data.samples) == self.samples
            assert tuple(data.features) == self.genes


@pytest.fixture
def study():
    return Study()


@pytest.fixture
def write(tmp_path):
    """Write rows, text or bytes to a file, gzipped if its name says so."""

    def write(content, name="data.csv", separator=","):
        if isinstance(content, list):
            content = "".join(separator.join(map(str, row)) + "\n" for row in content)
        data = content.encode() if isinstance(content, str) else content
        path = tmp_path / name
        path.write_bytes(gzip.compress(data) if name.endswith(".gz") else data)
        return path

    return write


@pytest.fixture
def read(write):
    """Read rows or text as a file. A `sheet` may be rows or text too."""

    def read(content, separator=",", sheet=None, **options):
        if isinstance(sheet, list | str):
            sheet = write(sheet, "sheet.csv")
        return fsrank.read(write(content, separator=separator), sheet=sheet, **options)

    return read
