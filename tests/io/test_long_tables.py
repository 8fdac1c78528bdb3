"""A line for each sample and feature, and the wide tables that look a little like that."""

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.errors import InputError
from fsrank.io import limits


@pytest.fixture
def lines(study):
    return [
        [sample, label, gene, value]
        for sample, label, row in zip(study.samples, study.y, study.X.tolist(), strict=True)
        for gene, value in zip(study.genes, row, strict=True)
    ]


HEADER = ["sample", "class", "gene", "value"]


@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        ["Patient ID", "Group", "Target", "Ct"],
        ["id", "status", "name", "x"],
        ["Var1", "class", "Var2", "value"],
    ],
)
@pytest.mark.parametrize("order", [(0, 1, 2, 3), (2, 3, 1, 0), (3, 0, 2, 1)])
def test_any_names_and_order_of_columns(study, read, lines, header, order):
    study.check(read([[row[at] for at in order] for row in [header, *lines]]))


def test_shuffled_lines_with_row_numbers_and_annotation(study, read, lines):
    order = np.random.default_rng(0).permutation(len(lines))
    rows = [
        [number, *lines[at], 30 + at // 5 * 1.5, f"about {lines[at][2]}", 1000 + at % 5]
        for number, at in enumerate(order, 1)
    ]
    data = read([["", *HEADER, "score", "description", "size"], *rows])
    samples = [data.samples.index(name) for name in study.samples]
    genes = [data.features.index(name) for name in study.genes]
    np.testing.assert_array_equal(data.X[np.ix_(samples, genes)], study.X)
    assert tuple(data.y[samples]) == study.y
    assert float(data.obs["score"][samples[2]]) == 33


def test_every_format_of_tables(study, write, lines, tmp_path):
    frame = pl.DataFrame(lines, HEADER, orient="row")
    frame.write_parquet(tmp_path / "long.parquet")
    frame.write_excel(tmp_path / "long.xlsx")
    kinds = ["string", "{tumour,normal}", "string", "numeric"]
    attributes = [[f"@attribute {name} {kind}"] for name, kind in zip(HEADER, kinds, strict=True)]
    write([["@relation long"], *attributes, ["@data"], *lines], "long.arff")
    write([HEADER, ["s", "d", "s", "c"], ["meta", "class", "meta", ""], *lines], "long.tab", "\t")
    for ending in ("parquet", "xlsx", "arff", "tab"):
        study.check(fsrank.read(tmp_path / f"long.{ending}"))


def test_numbered_samples_join_a_sheet(study, read, lines):
    rows = [[int(sample[1:]) + 100, gene, value] for sample, _, gene, value in lines]
    sheet = [["id", "condition"], *([101 + at, label] for at, label in enumerate(study.y))]
    study.check(read([["sample", "gene", "value"], *rows], sheet=sheet), names=False)


def test_absent_and_censored_pairs_are_missing(study, read, lines):
    lines[1][3] = "<LOD"
    data = read([HEADER, *lines[:-1]])
    assert np.argwhere(np.isnan(data.X)).tolist() == [[0, 1], [11, 4]]
    assert any("1 pair with no line" in note for note in data.notes)


def test_a_word_among_the_values_is_named(read, lines):
    lines[7][3] = "clotted"
    with pytest.raises(InputError, match="'clotted' for sample P02, feature BRCA1"):
        read([HEADER, *lines])


def test_a_repeated_pair_must_agree(study, read, lines):
    study.check(read([HEADER, *lines, lines[3]]))
    with pytest.raises(InputError, match="P01 has several lines for MYC"):
        read([HEADER, *lines, [*lines[3][:3], 1.5]])
    with pytest.raises(InputError, match="several lines"):
        read([HEADER, *lines, *([*line[:3], line[3] + 1] for line in lines)])


@pytest.mark.parametrize("visits", [("pre", "post"), (1, 2)])
def test_visits_are_samples_of_one_subject(study, read, lines, visits):
    rows = [[*line[:3], line[3] + at, visit] for at, visit in enumerate(visits) for line in lines]
    data = read([["patient", *HEADER[1:], "visit"], *rows])
    np.testing.assert_allclose(data.X, np.vstack([study.X, study.X + 1]))
    assert tuple(data.subjects) == 2 * study.samples


def test_several_columns_of_values_need_a_choice(study, read, lines):
    rows = [
        [*HEADER[:3], "count", "tpm"],
        *([*line[:3], at**2, line[3]] for at, line in enumerate(lines)),
    ]
    with pytest.raises(InputError, match=r"count, tpm\? Name it with --layer"):
        read(rows)
    study.check(read(rows, layer="TPM"))
    assert read(rows, layer="all", label="class").X.shape == (60, 2)


@pytest.mark.parametrize(
    ("second", "n_features"), [("visit", 1), ("visit", 5), ("tissue", 5), ("compound", 30)]
)
def test_subjects_by_occasions_stay_wide(read, second, n_features):
    X = np.random.default_rng(0).normal(size=(24, n_features))
    rows = [[f"P{at // 3}", "abc"[at % 3], "xy"[at // 12], *x] for at, x in enumerate(X.tolist())]
    header = ["patient", second, "class", *(f"G{at}" for at in range(n_features))]
    np.testing.assert_array_equal(read([header, *rows], label="class").X, X)


def test_a_long_table_may_have_more_lines_than_a_matrix_has_features(read, monkeypatch):
    monkeypatch.setattr(limits, "MOST_FEATURES", 100)
    rows = [[f"S{at % 20}", f"G{at // 20}", at + 0.5] for at in range(2000)]
    assert read([["sample", "gene", "value"], *rows]).X.shape == (20, 100)
    monkeypatch.setattr(limits, "MOST_LONG_LINES", 100)
    with pytest.raises(InputError, match="100 lines for a long table"):
        read([["sample", "gene", "value"], *rows])


def test_one_line_may_spell_its_class_otherwise(study, read, lines):
    lines[2][1], lines[3][1] = "Tumour", "NA"
    study.check(read([HEADER, *lines]))
    lines[2][1] = "normal"
    assert any("Left out class" in note for note in read([HEADER, *lines]).notes)


def test_many_lines_with_censored_values(read):
    rows = [[f"S{at % 20}", f"G{at // 20}", at + 0.5 if at % 7 else "<1"] for at in range(8000)]
    data = read([["sample", "gene", "y"], *rows])
    at = np.arange(8000).reshape(400, 20).T
    np.testing.assert_array_equal(data.X, np.where(at % 7, at + 0.5, np.nan))
    np.testing.assert_array_equal(data.censored == -1, at % 7 == 0)
