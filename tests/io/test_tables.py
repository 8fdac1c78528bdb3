"""What is a feature, what is a sample, and what is refused."""

import numpy as np
import pytest

import fsrank
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.files import read_file


def with_column(rows, name, cells, at=None):
    at = len(rows[0]) if at is None else at
    return [[*row[:at], cell, *row[at:]] for row, cell in zip(rows, [name, *cells], strict=True)]


@pytest.mark.parametrize(
    ("name", "cells", "at"),
    [
        ("", range(12), 0),
        ("Unnamed: 0", range(12), 0),
        ("X", range(1, 13), 0),
        ("order", range(1, 13), 1),
        ("Patient ID", range(500, 380, -10), 2),
        ("_tau [ng/L]", np.arange(12) * 7.5, None),
        ("_tau [ng/L]", np.arange(12) * 7.5, 4),
        ("Total", np.arange(12) * 7.5, None),
        ("comment", ["haemolysed", *[""] * 11], None),
    ],
)
def test_annotation_of_samples_is_no_feature(study, read, name, cells, at):
    study.check(read(with_column(study.in_rows(), name, cells, at)))


@pytest.mark.parametrize(
    ("name", "cells"),
    [
        ("Length", [900, 31, 52, 4000, 7]),
        ("chr", [1, 2, "X", 7, 22]),
        ("Entrez_Gene_Id", [7157, 1956, 672, 4609, 3845]),
        ("m/z", [101.5, 88.25, 300.1, 77.7, 91.2]),
        ("Class", ["PC", "PC", "TG", "TG", "TG"]),
    ],
)
def test_annotation_of_features_is_no_sample(study, read, name, cells):
    data = read(with_column([["gene", *study.samples], *study.gene_rows()], name, cells, 1))
    np.testing.assert_array_equal(data.X, study.X)
    assert data.y is None
    assert name in data.source.left_out


def test_counts_of_one_sample_with_several_exons_a_gene(read):
    data = read(
        "Geneid\tChr\tStart\tEnd\tStrand\tLength\ta.bam\n"
        "A\t1;1\t5;20\t9;30\t+;+\t14\t3\nB\t2\t5\t9\t-\t5\t0\n__no_feature\t\t\t\t\t\t99\n"
    )
    assert (data.X.tolist(), data.features, data.samples) == ([[3, 0]], ["A", "B"], ["a.bam"])


def test_numeric_ids_are_no_feature_and_keep_their_spelling(study, read):
    rows = study.in_rows()
    for number, row in enumerate(rows[1:]):
        row[0] = f"{37 * number % 100:03}"
    assert read(rows).samples[:3] == ["000", "037", "074"]
    rows[0][0] = "mouse"
    study.check(read(rows), names=False)


def test_genes_that_are_named_like_annotation_stay(read):
    genes = [f"b{number}" for number in range(200)]
    genes[100], genes[101], genes[0] = "gnd", "y", "NO"
    X = np.random.default_rng(0).integers(0, 3, (200, 8)).astype(float)
    X[0] += np.arange(8) / 4
    rows = [[gene, *x] for gene, x in zip(genes, X.tolist(), strict=True)]
    data = read([["gene", *(f"s{at}" for at in range(8))], *rows])
    assert (data.features, data.y) == (genes, None)


def test_drop_takes_features_samples_and_candidates(study, read):
    rows = with_column(study.in_rows(), "age", [60, 30, 31] * 4)
    assert any("age" in note and "--keep" in note for note in read(rows).notes)
    study.check(read(rows, drop="AGE"))
    assert read(study.in_columns(), drop=["P01", "MYC"]).X.shape == (11, 4)
    with pytest.raises(InputError, match=r"no 'EGRF' to drop.*EGFR"):
        read(rows, drop="EGRF")


def test_repeated_feature_names_stay_apart(study, read):
    rows = study.in_rows()
    rows[0][2:] = ["A", "B", "A", "A (2)", "C"]
    data = read(rows)
    assert data.features == ["A", "B", "A (3)", "A (2)", "C"]
    study.check(data, names=False)


@pytest.mark.parametrize("marker", ["", "NA", "nan", "?", "null", "#N/A", "-", " n/a "])
def test_missing_values_stay_missing(study, read, marker):
    rows = study.in_rows()
    rows[3][4] = marker
    assert np.argwhere(np.isnan(read(rows).X)).tolist() == [[2, 2]]


@pytest.mark.parametrize("cells", [["oops"], ["trace"] * 9, ["1,5"], [f"{n}%" for n in range(12)]])
@pytest.mark.parametrize("column", [2, 4, 6])
def test_text_among_the_values_is_named(study, read, cells, column):
    rows = study.in_rows()
    for row, cell in zip(rows[1:], cells, strict=False):
        row[column] = cell
    with pytest.raises(InputError, match=f"text among.*{cells[0]}.*P01.*{rows[0][column]}"):
        read(rows, "\t")


def test_a_sample_of_words_is_left_out_by_name(study, read):
    rows = study.in_rows()
    rows[5][2:] = ["failed"] * 5
    data = read(rows)
    assert "P05" not in data.samples
    assert any("P05" in note for note in data.notes)


@pytest.mark.parametrize("units", [["", "", *["mM"] * 5], ["", "", *["-"] * 5]])
def test_a_row_of_units_and_a_footnote_are_no_samples(study, read, units):
    header, *rows = study.in_rows()
    study.check(read([header, units, *rows, [""], ["Source: our lab", " 2024"]]))


def test_a_title_with_commas_is_not_the_header(study, read):
    study.check(read([["Liver study", " batch A", " by Ann", " final"], *study.in_rows()]))
    study.check(read([["Study:", "Liver"], ["Samples:", 12], *study.in_rows()]))


def test_classes_may_be_the_header(study, read):
    assert tuple(read([["gene", *study.y], *study.gene_rows()]).y) == study.y
    study.check(read([["class", *study.y], ["gene", *study.samples], *study.gene_rows()]))


def test_labels_settle_the_orientation_against_the_shape(read):
    X = np.random.default_rng(0).normal(size=(1200, 3))
    rows = [[at % 2, *x] for at, x in enumerate(X.tolist())]
    np.testing.assert_array_equal(read([["label", "a", "b", "c"], *rows]).X, X)
    np.testing.assert_array_equal(read([["ill", "a", "b", "c"], *rows], label="ill").X, X)


def test_a_guess_from_the_shape_is_noted(study, read):
    assert "by its shape alone" in read(study.unlabelled()).notes[0]


@pytest.mark.parametrize(
    "content",
    [
        "id,MYC,extra,TP53\nP1,2,oops,1.5\n",
        "gene,P1\nMYC,2\nextra,7\nTP53,1.5\n",
        "MYC,TP53\n2,1.5",
    ],
)
def test_known_features_settle_a_single_sample(write, content):
    known = ["TP53", "MYC", "KRAS"]
    data = read_file(write(content), InputOptions(), need_labels=False, known_features=known)
    assert (data.features, data.X.tolist()) == (["MYC", "TP53"], [[2, 1.5]])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("id,class,A\n", "no rows"),
        ("id,class\na,x\nb,y\nc,x\n", "no features"),
        ("a,x,1.5,2.5\nb,y,3.5,4.5\nc,x,1.5,2.5\n", "holds values, not names"),
        ("id,class,A,B\na,x,1,2\nb,y,3\nc,x,5,6\n", r"Line 3 .* 3 cells"),
        ("id,class,A,B\na,x,1,2\nb,y,3,4,5\nc,x,5,6\n", r"Line 3 .* 5 cells"),
        ("id,class,A,B\na,x,1,5,2,5\nb,y,3,5,4,5\n", "header has 4 names"),
        ("gene,s1,s2\nA,1,2,3\nB,4,5,6\n", "header has 3 names"),
        ("s1,s2,s3,\nA,1,2,3\nB,4,5,6\n", "last column has values but no name"),
        ("gene\ts1\ts2\nA\t1,234\t567\nB\t12\t2,345\n", "1,234.*thousands|2,345.*thousands"),
        ("gene;s1;s2\nA;1.234;567\nB;12;2.345\n", "thousands"),
        pytest.param(
            "id,class,β\n".encode() + b"a,x,1\n" * 9000 + b"\xf4,x,1\n", "UTF-8", id="mixed"
        ),
        ("id,class,A\n".encode("utf-16"), "no rows"),
        (b"\x1f\x8b\x08\x00 cut short", "damaged"),
        (b"PAR1 cut short", "as Parquet"),
        (b"PK\x03\x04 cut short", "as a workbook"),
        (b"\x89HDF cut short", "as AnnData"),
        (b"MATLAB 5.0 cut short", "as a MATLAB"),
        ("<!DOCTYPE html><html>", "web page"),
    ],
)
def test_a_bad_file_gets_its_cause(read, content, cause):
    with pytest.raises(InputError, match=f"data.csv.*({cause})"):
        read(content)


def test_a_missing_file_or_a_folder(tmp_path):
    with pytest.raises(InputError, match="no file"):
        fsrank.read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        fsrank.read(tmp_path)


@pytest.mark.parametrize("value", ["8.123456789012345", "123"])
def test_long_lines_of_nothing_but_numbers_and_commas(tmp_path, value):
    header = ",".join([*(f"g{column}" for column in range(6000)), "label"])
    rows = [",".join([value] * 6000 + [label]) for label in "abab"]
    (tmp_path / "wide.csv").write_text("\n".join([header, *rows]))
    data = fsrank.read(tmp_path / "wide.csv")
    assert data.X.shape == (4, 6000)
    assert (float(value) == data.X).all()
