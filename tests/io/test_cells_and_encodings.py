"""Cells beyond an assay's range, the encodings of text, and file names that are not UTF-8."""

import os

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.errors import InputError
from fsrank.io.text import lines

LOW = ["<LOD", "< LLOQ", "< 0.5", "<=1e-3", "≤2", "n.d.", "ND", "Not detected", "BLQ", "-Inf"]
LOW += ["-Infinity", "below LOD", "OOR <", "Below detection limit"]
HIGH = ["Undetermined", "No Ct", ">ULOQ", "> 1000", "OOR >", "Inf"]


def with_cells(study, *cells):
    rows = study.in_rows()
    for row, cell in zip(rows[1:], cells, strict=False):
        row[3] = cell
    return rows


@pytest.mark.parametrize(("cell", "side"), [*((c, -1) for c in LOW), *((c, 1) for c in HIGH)])
@pytest.mark.parametrize("n_cells", [1, 12])
def test_a_cell_beyond_the_range_is_missing_on_its_side(study, read, cell, side, n_cells):
    data = read(with_cells(study, *[cell] * n_cells))
    sides = np.zeros((12, 5))
    sides[:n_cells, 1] = side
    np.testing.assert_array_equal(data.censored, sides)
    np.testing.assert_array_equal(data.X, np.where(sides, np.nan, study.X))


def test_censored_cells_in_other_formats_and_on_their_side(study, write, tmp_path):
    rows = [list(map(str, row)) for row in with_cells(study, "<LOD", "NA", ">ULOQ")]
    frame = pl.DataFrame(rows[1:], rows[0], orient="row")
    frame.write_parquet(tmp_path / "a.parquet")
    frame.write_excel(tmp_path / "a.xlsx")
    write(list(zip(*rows, strict=True)), "a.csv")
    for ending in ("parquet", "xlsx", "csv"):
        data = fsrank.read(tmp_path / f"a.{ending}")
        assert data.censored[:4, 1].tolist() == [-1, 0, 1, 0]
        assert np.isnan(data.X).sum() == 3


def test_undetected_is_high_among_threshold_cycles(study, read):
    assert read(with_cells(study, "Undetermined", "n.d.")).censored[:3, 1].tolist() == [1, 1, 0]


@pytest.mark.parametrize("groups", [("<50", ">=50"), ("ND", "T2D"), ("<50", "50-60", ">60")])
def test_groups_that_look_like_bounds_stay_groups(study, read, groups):
    labels = list(groups * 6)[:12]
    rows = [[*row, cell] for row, cell in zip(study.in_rows(), ["band", *labels], strict=True)]
    data = read(rows, label="class")
    study.check(data)
    assert (data.obs["band"].to_list(), data.censored) == (labels, None)


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("word", ["Créatinine (µmol/L)", "°C ±", "µ"])
def test_encodings_of_matrix_and_sheet(study, write, codec, word):
    def saved(rows, name):
        text = write(rows, separator="\t").read_text()
        return write(text.replace("KRAS", word).replace("tumour", "tumör").encode(codec), name)

    data = fsrank.read(saved(study.unlabelled(), "a.gz"), sheet=saved(study.sheet(), "b.txt"))
    np.testing.assert_array_equal(data.X, study.X)
    assert (data.features[-1], data.y[0]) == (word, "tumör")


@pytest.mark.parametrize("codec", ["utf-8", "utf-16", "cp1252"])
@pytest.mark.parametrize("chunk", range(60, 64))
def test_a_late_accent_across_chunks(write, monkeypatch, codec, chunk):
    monkeypatch.setattr(lines, "_SAMPLE_SIZE", chunk)
    genes = [f"G{at}" + "é€" * (at > 50) for at in range(99)]
    text = "gene,a,b\n" + "".join(f"{gene},1.5,2\n" for gene in genes)
    assert fsrank.read(write(text.encode(codec))).features == genes


def test_a_decimal_comma_is_seen_where_every_value_has_spaced_thousands(read):
    data = read("gene\ta\tb\nTP53\t380\xa0503,5\t1\xa0200,0\nMYC\t4\xa0524\xa0910,0\t82\xa0923,7\n")
    assert data.X.tolist() == [[380503.5, 4524910], [1200, 82923.7]]


def test_a_little_greek_in_utf_8_is_not_taken_for_windows_1252(write):
    assert fsrank.read(write("gene,a,b\nTP53,1.5,2\nNF-κB,3,4\n")).features[1] == "NF-κB"


def test_bytes_that_are_no_text_are_refused(write):
    with pytest.raises(InputError, match="UTF-8"):
        fsrank.read(write(b"gene,a,b\n\x81\x8d,1,2\n"))


@pytest.mark.parametrize("ending", ["csv", "csv.gz", "parquet", "xlsx", "h5ad", "mat"])
def test_a_file_name_in_latin_1(study, write, tmp_path, ending):
    rows, path = study.in_rows(), tmp_path / f"a.{ending}"
    frame = pl.DataFrame(rows[1:], rows[0], orient="row")
    if ending == "h5ad":
        import anndata

        anndata.AnnData(study.X, obs={"class": list(study.y)}).write_h5ad(path)
    elif ending == "mat":
        import scipy.io

        scipy.io.savemat(path, {"X": study.X, "Y": np.array(study.y, dtype=object)})
    else:
        writers = {"parquet": frame.write_parquet, "xlsx": frame.write_excel}
        writers.get(ending, lambda path: write(rows, path.name))(path)
    path = path.rename(tmp_path / os.fsdecode(b"donn\xe9es." + ending.encode()))
    study.check(fsrank.read(path), names=False)
