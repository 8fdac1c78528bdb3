"""Labels, sheets, subjects, batches and confounders."""

import numpy as np
import pytest
from scipy import stats

import fsrank
from fsrank.data.options import InputOptions
from fsrank.errors import DataWarning, InputError
from fsrank.io.files import read_file
from fsrank.io.tables.screening import link


def sheet_of(study, **columns):
    return [["sample", *columns], *map(list, zip(study.samples, *columns.values(), strict=True))]


def has_note(data, *words):
    return any(all(word in note for word in words) for note in data.notes)


def test_several_candidates_are_listed_with_their_counts(study, write):
    sheet = write(sheet_of(study, status=study.y, drug=["a", "b"] * 6), "sheet.csv")
    path = write(study.unlabelled())
    with pytest.raises(InputError, match=r"status: normal \(8\), tumour \(4\)\n  drug: a \(6\)"):
        read_file(path, InputOptions(sheet=sheet))
    with pytest.warns(DataWarning, match="--label"):
        assert fsrank.read(path, sheet=sheet).y is None
    study.check(fsrank.read(path, " Status", sheet))
    with pytest.raises(InputError, match=r"'stat'.*status, drug"):
        fsrank.read(path, "stat", sheet)


def test_a_column_called_class_is_evident_and_sex_alone_is_not(study, read):
    sex = ["f", "m"] * 6
    study.check(read(study.unlabelled(), sheet=sheet_of(study, sex=sex, Class=study.y)))
    with pytest.warns(DataWarning, match="sex"):
        assert read(study.unlabelled(), sheet=sheet_of(study, sex=sex)).y is None


def test_no_labels_shows_a_sheet(study, write):
    with pytest.raises(InputError, match=r"--sheet samples.csv:\n  sample,class\n  P01,"):
        read_file(write([["gene", *study.samples], *study.gene_rows()]), InputOptions())


@pytest.mark.parametrize(
    ("written", "classes", "expected"),
    [
        (["None", "OUD", "NA", ""], None, ["None", "OUD", None, None]),
        (["NA", "EU", "NA", ""], "na,EU", ["NA", "EU", "NA", None]),
        (["AD x", " ad  X", "AD x", "b"], None, ["AD x", "AD x", "AD x", "b"]),
        (["AA", "Aa", "aa", "AA"], None, ["AA", "Aa", "aa", "AA"]),
        (["Wt", "wt", "ko", "ko"], "Wt,wt", ["Wt", "wt", "ko", "ko"]),
        (["1.0", "1", "-1", "-1.0"], None, ["1", "1", "-1", "-1"]),
        (["+", "-", "+", "-"], None, ["+", "-", "+", "-"]),
    ],
)
def test_spellings_of_labels(study, read, written, classes, expected):
    in_rows, in_columns = study.in_rows(), study.in_columns()
    in_columns[1][1:] = written * 3
    for row, label in zip(in_rows[1:], written * 3, strict=True):
        row[1] = label
    sheet = sheet_of(study, label=written * 3)
    for rows, given in ((in_rows, None), (in_columns, None), (study.unlabelled(), sheet)):
        assert list(read(rows, sheet=given, classes=classes).y) == expected * 3


def test_chosen_classes_take_the_files_spelling_and_drop_nothing(study, read):
    data = read(study.in_rows(), classes=["TUMOUR"])
    study.check(data)
    assert data.options.classes == ("tumour",)
    with pytest.raises(InputError, match=r"no class polyp.*normal \(8\)"):
        read(study.in_rows(), classes="polyp")


def test_a_measurement_is_no_set_of_classes(study, read):
    assert read(study.in_rows(), label="MYC").roles.outcome == "continuous"
    with pytest.raises(InputError, match="holds measurements"):
        read(study.in_rows(), label="MYC", outcome="classes")


SHEETS = {
    "extra rows": lambda rows: [*rows, ["P99", "polyp"], ["P99", "other"]],
    "no header": lambda rows: rows[1:],
    "on its side": lambda rows: list(map(list, zip(*rows, strict=True))),
    "titles and gaps": lambda rows: [["My samples"], [""], rows[0], ["", ""], *rows[1:]],
    "ids last": lambda rows: [row[::-1] for row in rows],
    "R's row numbers": lambda rows: [rows[0], *([at, *row] for at, row in enumerate(rows[1:], 1))],
    "other spelling": lambda rows: [rows[0], *([f" bam/{a.lower()}.bam", b] for a, b in rows[1:])],
    "a title as wide": lambda rows: [["Sample sheet", "March"], *rows],
    "empty columns": lambda rows: [[*rows[0], "a", "b"], *([*row, "", ""] for row in rows[1:])],
    "a row twice": lambda rows: [*rows, rows[1]],
}


@pytest.mark.parametrize("quirk", SHEETS)
@pytest.mark.parametrize("separator", [",", ";", "\t"])
def test_a_sheet_is_joined_by_id(study, write, read, quirk, separator):
    sheet = write(SHEETS[quirk](study.sheet()), "sheet.txt", separator)
    data = read(study.unlabelled(), sheet=sheet)
    study.check(data)
    assert data.roles.label == "condition" or quirk == "no header"


def test_a_sheet_decides_the_orientation(study, read):
    study.check(read(list(map(list, zip(*study.unlabelled(), strict=True))), sheet=study.sheet()))


def test_a_sample_that_the_sheet_lacks_is_named(study, read):
    data = read(study.unlabelled(), sheet=study.sheet()[:-1])
    assert list(data.y) == [None, *study.y[1:]]
    assert has_note(data, "lacks", "P01")


def test_a_sheet_is_never_joined_by_position(study, read):
    numbered = [["", *study.genes], *([at, *x] for at, x in enumerate(study.X.tolist(), 1))]
    sheet = [["", "id", "class", "score"], *([at, f"S{at}", "a", 13 - at] for at in range(1, 13))]
    with pytest.raises(InputError, match="never joined by position"):
        read(numbered, sheet=sheet)
    with pytest.raises(InputError, match="P03 has two rows"):
        read(study.unlabelled(), sheet=[*study.sheet(), ["P03", "polyp"]])


@pytest.mark.parametrize(
    "cls",
    [
        "12 2 1\n# tumour normal\n" + "0 1 1 " * 4,
        "12 2 1\n#tumour normal\n" + "1 2 2 " * 4,
        "12 2 1\n# normal tumour\n" + "tumour normal normal " * 4,
        "12 2 1\n# tumour normal\n" + "T N N " * 4,
    ],
)
def test_cls_codes(study, write, read, cls):
    study.check(read(study.unlabelled(), sheet=write(cls, "labels.cls")))


def test_a_cls_of_another_length_is_refused(study, write, read):
    with pytest.raises(InputError, match="labels 3 samples"):
        read(study.unlabelled(), sheet=write("3 2 1\n# a b\n0 0 1\n", "labels.cls"))


def test_an_evident_subject_is_used_and_blanks_are_none(study, read):
    donors = ["d1", "D1", "d1", "d2", "d2", "", "NA", "d3", "d4", "d4", "d5", "d6"]
    data = read(study.unlabelled(), sheet=sheet_of(study, status=study.y, Donor_ID=donors))
    assert list(data.subjects[:7]) == ["d1", "d1", "d1", "d2", "d2", None, None]
    assert has_note(data, "Donor_ID", "subject")


def test_a_named_subject_column_of_numbers_is_no_feature(study, read):
    rows = [[*row, at // 2 + 7 if at else "family"] for at, row in enumerate(study.in_rows())]
    data = read(rows, subject="family")
    study.check(data)
    assert list(data.subjects[:3]) == ["7", "8", "8"]


def test_samples_of_one_name_are_one_subject(study, read):
    rows = study.in_rows()
    for at, row in enumerate(rows[1:]):
        row[0] = f"P{at // 2}"
    data = read(rows)
    assert (data.samples[:2], list(data.subjects[:3])) == (["P0", "P0 (2)"], ["P0", "P0", "P1"])
    assert tuple(data.y) == study.y


def test_ids_that_differ_by_a_suffix_are_pointed_out(study, read):
    patients = [f"02-{at // 2}{'AB'[at % 2]}" for at in range(12)]
    data = read(study.unlabelled(), sheet=sheet_of(study, status=study.y, patient=patients))
    assert data.subjects is None
    assert has_note(data, "suffix", "02-0A, 02-0B")
    assert not has_note(read(study.in_rows()), "suffix")
    barcodes = [f"TCGA-A{at // 2}-A0{'FX'[at % 2]}V" for at in range(12)]
    assert not has_note(read([["", *barcodes], *study.gene_rows()]), "suffix")


def test_confounders_are_named_and_other_columns_are_not(study, read):
    sites = ["Kiel" if at in (1, 2, 4) else "Ulm" for at in range(12)]
    kit = ["old" if label == "tumour" else "new" for label in study.y]
    sheet = sheet_of(study, label=study.y, site=sites, kit=kit, sex=["f", "m"] * 6)
    data = read(study.unlabelled(), sheet=sheet)
    assert list(data.batches) == sites
    assert has_note(data, "one class only", "Kiel (3 normal)")
    assert has_note(data, "go with the classes", ": kit (1.00). ")
    assert not has_note(data, "sex")


def test_a_copy_of_the_labels_among_the_features_is_pointed_out(study, read):
    rows = [[*row, {"class": "ill", "tumour": 1, "normal": 0}[row[1]]] for row in study.in_rows()]
    assert has_note(read(rows), "ill", "--drop")


def test_links_equal_scipys():
    random = np.random.default_rng(0)
    y = random.integers(0, 3, 90)
    ages, sites = (random.normal(y) * 3).round(), (y + (random.random(90) < 0.3)) % 3

    def texts(values):
        return values.astype(str).astype(object)

    kruskal = stats.kruskal(*(ages[y == label] for label in range(3))).statistic
    assert link(texts(ages), texts(y)) == pytest.approx(np.sqrt(kruskal / 89))
    cramer = stats.contingency.association(stats.contingency.crosstab(sites, y).count)
    assert link(texts(sites), texts(y)) == pytest.approx(cramer)
    assert sum(link(texts(random.permutation(ages)), texts(y)) > 0 for _ in range(200)) <= 6


def test_codes_under_an_unknown_name_are_suggested_and_not_taken(study, read):
    data = read([["Sample", *study.samples], ["Cachexia", *[0, 1] * 6], *study.gene_rows()])
    assert data.y is None
    assert "If 'Cachexia' holds the classes" in data.source.label_help
