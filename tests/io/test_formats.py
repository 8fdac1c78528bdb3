"""What is particular to each format."""

import h5py
import numpy as np
import pandas as pd
import polars as pl
import pytest
import scipy.io
import scipy.sparse
import xlsxwriter

import fsrank
from fsrank.errors import InputError

GEO = """!Series_title\t"A study"
!Sample_title\t"a"\t"b"\t"c"\t"d"
!Sample_geo_accession\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
!Sample_characteristics_ch1\t"age: 50"\t"Tissue: liver"\t"age: 61"\t"age: 70"
!Sample_characteristics_ch1\t"tissue: liver"\t""\t"tissue: lung"\t"tissue: lung"
!series_matrix_table_begin
"ID_REF"\t"GSM1"\t"GSM2"\t"GSM3"\t"GSM4"
{}!series_matrix_table_end
"""


def test_geo_characteristics_are_read_by_key(read):
    data = read(GEO.format("7892501\t1\t2\tnull\t4\n"))
    assert list(data.y) == ["liver", "liver", "lung", "lung"]
    assert data.features == ["7892501"]
    np.testing.assert_array_equal(data.X.T, [[1, 2, np.nan, 4]])


def test_geo_without_a_table_is_refused_but_serves_as_a_sheet(read):
    with pytest.raises(InputError, match="table is empty"):
        read(GEO.format(""))
    data = read("gene,d,c,b,a\nMYC,1,2,3,4\n", sheet=GEO.format(""))
    assert list(data.y) == ["lung", "lung", "liver", "liver"]


def test_geo_and_gct_that_are_cut_short(read):
    with pytest.raises(InputError, match="cut short"):
        read(GEO.format("p1\t1\t2\t3\t4\n").removesuffix("!series_matrix_table_end\n"))
    with pytest.raises(InputError, match="says 3 features"):
        read("#1.2\n3\t2\nName\tDescription\ta\tb\np1\tna\t1\t2\n")


def test_a_gct_takes_the_cls_beside_it(write):
    cls = write("2 2 1\n# x y\n0 1\n", "study.cls")
    data = fsrank.read(write("#1.2\n1\t2\nName\tDescription\ta\tb\np\t5\t1\t2\n", "study.gct"))
    assert (list(data.y), data.X.tolist(), data.options.sheet) == (["x", "y"], [[1], [2]], cls)


@pytest.mark.parametrize(
    "rows", ["1.5,0,'a, b'\n% it's a comment\n?, 2 ,c\n", "{0 1.5}\n{0 ?, 1 2, 2 c}\n"]
)
def test_arff_dense_and_sparse(read, rows):
    data = read(
        "% about\n@RELATION r\n@ATTRIBUTE 'gene one' REAL\n@attribute two integer\n"
        f"@attribute kind {{'a, b', c}}\n\n@DATA\n{rows}"
    )
    np.testing.assert_array_equal(data.X, [[1.5, 0], [np.nan, 2]])
    assert (data.features, list(data.y)) == (["gene one", "two"], ["a, b", "c"])


@pytest.mark.parametrize(
    "header",
    ["A\tage\tw\tkind\nc\tc\tc\t0 1\n\tmeta\tignore\tclass\n", "C#A\tmC#age\ti#w\tcD#kind\n"],
)
def test_orange_keeps_marked_numbers_out(read, header):
    data = read(f"{header}1.5\t50\t1\t0\n?\t60\t2\t1\n")
    np.testing.assert_array_equal(data.X, [[1.5], [np.nan]])
    assert (data.features, list(data.y)) == (["A"], ["0", "1"])


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at + 1, 1, row)
    return path


@pytest.mark.parametrize("layout", ["in_rows", "in_columns"])
@pytest.mark.parametrize(
    "cell", [lambda x: x, lambda x: f" {x} ", lambda x: str(x).replace(".", ",")]
)
def test_excel_with_titles_gaps_and_numbers_as_text(study, tmp_path, layout, cell):
    rows = [[cell(c) if isinstance(c, float) else c for c in r] for r in getattr(study, layout)()]
    rows = [["Table S1"], [], *rows[:4], [], *rows[4:]]
    study.check(fsrank.read(workbook(tmp_path / "a.xlsx", Empty=[], About=[["text"]], Data=rows)))


def test_excel_keeps_every_digit_and_can_be_its_own_sheet(study, tmp_path):
    study.X = study.X * 1e-14
    path = workbook(tmp_path / "a.xlsx", Samples=study.sheet(), Data=study.unlabelled())
    data = fsrank.read(path, sheet=path)
    np.testing.assert_allclose(data.X, study.X, rtol=1e-15)
    assert tuple(data.y) == study.y


def test_parquet_from_pandas_and_as_a_sheet(study, tmp_path, read):
    frame = pl.DataFrame(study.X, schema=list(study.genes)).with_columns(
        label=pl.Series(study.y, dtype=pl.Categorical), __index_level_0__=pl.Series(study.samples)
    )
    frame.write_parquet(path := tmp_path / "a[1].parquet")
    study.check(fsrank.read(path))
    frame.drop(study.genes).reverse().write_parquet(path)
    study.check(read(study.unlabelled(), sheet=path))


@pytest.mark.parametrize("turn", [np.asarray, np.transpose, scipy.sparse.csc_matrix])
def test_matlab(study, tmp_path, turn):
    names = {"genes": np.array(study.genes, dtype=object), "ids": np.array(study.samples)}
    path = tmp_path / "a.mat"
    scipy.io.savemat(path, {"study": {"X": turn(study.X), "Y": np.array(study.y, object)}, **names})
    study.check(fsrank.read(path))


def test_matlab_7_3_with_one_hot_labels(study, tmp_path):
    path = tmp_path / "a.mat"
    with h5py.File(path, "w", userblock_size=512) as file:
        file["X"], file["Y"] = study.X.T, np.eye(2)[[0, 1, 1] * 4].T
    with path.open("r+b") as file:
        file.write(b"MATLAB 7.3 MAT-file".ljust(124) + b"\x00\x02IM")
    data = fsrank.read(path)
    np.testing.assert_array_equal(data.X, study.X)
    assert list(data.y) == ["1", "2", "2"] * 4


@pytest.mark.parametrize("store", [np.asarray, scipy.sparse.csr_matrix, scipy.sparse.csc_matrix])
def test_h5ad_either_way_round(study, tmp_path, store):
    import anndata

    obs = pd.DataFrame({"tissue": pd.Categorical(study.y)}, index=list(study.samples))
    var = pd.DataFrame({"type": ["a", "a", "b", "b", "b"]}, index=list(study.genes))
    data = anndata.AnnData(store(study.X), obs, var)
    data.write_h5ad(path := tmp_path / "a.h5ad")
    study.check(fsrank.read(path))
    data.T.write_h5ad(path)
    study.check(fsrank.read(path, "tissue"))


def test_h5ad_in_the_old_encoding(study, tmp_path):
    with h5py.File(path := tmp_path / "a.h5ad", "w") as file:
        file["X"] = study.X
        codes = [label == "normal" for label in study.y]
        rows = list(zip(study.samples, codes, strict=True))
        file["obs"] = np.array(rows, dtype=[("index", "S5"), ("tissue", "i1")])
        file["var"] = np.array([(gene,) for gene in study.genes], dtype=[("index", "S5")])
        file["uns/tissue_categories"] = np.array(["tumour", "normal"], dtype="S6")
    study.check(fsrank.read(path))
