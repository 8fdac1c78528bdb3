"""Sheets whose ids are not the samples' names as they stand."""

import polars as pl
import pytest

from fsrank.errors import InputError
from fsrank.io.sheets.stray_sheets import stray_sheets

Y = ["ill"] * 6 + ["well"] * 6
NUMBERS = range(1, 13)
PATIENTS = [f"TCGA-A{at % 3}-{at:04}" for at in NUMBERS]


@pytest.fixture
def join(study, read):
    def join(samples, options=None, **columns):
        rows = list(zip(*columns.values(), strict=True))[::-1]
        matrix = [["gene", *samples], *study.gene_rows()]
        return read(matrix, sheet=[list(columns), *rows], **options or {})

    return join


def each(pattern):
    return [pattern.format(at, 13 - at, at + 30) for at in NUMBERS]


@pytest.mark.parametrize(
    ("name", "id"),
    [
        ("GSM10{0}_ab_{1}.CEL", "GSM10{0}"),
        ("P{0}_S{2}_L001", "P{0}"),
        ("run7_P{0}.profile", "p{0}"),
        ("P{0}a", "P{0}"),
        ("P{0}", "2024_P{0}_plasma"),
        ("Sample_{0}", "{0}"),
        (r"D:\raw\P{0}.d", "P{0}"),
    ],
)
def test_a_prefix_or_suffix_is_seen_through(join, name, id):
    data = join(each(name), sample=each(id), status=Y, age=[13 - at for at in NUMBERS])
    assert (list(data.y), data.subjects) == (Y, None)


def test_the_reading_is_named(join):
    data = join(each("x_P{0}"), id=each("P{0}"), status=Y)
    assert any("x_P1 is P1 in 'id'" in note for note in data.notes)


def test_one_sample_with_a_suffix_takes_the_row_that_is_left(join):
    samples = ["P1_rerun", *each("P{0}")[1:11], "P2_blank"]
    assert list(join(samples, id=each("P{0}"), status=Y).y) == [*Y[:11], None]


def test_a_short_id_does_not_take_a_longer_one(join):
    data = join(each("P{0}_x"), id=each("P{0}")[:9], status=Y[:9])
    assert list(data.y) == [*Y[:9], None, None, None]


@pytest.mark.parametrize(
    ("name", "columns", "readings"),
    [
        ("S{0}_S{1}_L001", {"id": "S{0}"}, "S1_S12_L001 is S1 in 'id', or .* is S12 in"),
        ("A{0}_B{0}", {"tube": "A{0}", "vial": "B{1}"}, "in 'vial', or .* in 'tube'|'tube', or"),
        ("P{0}", {"before": "P{0}", "after": "P{1}"}, "in 'before', or .* in 'after'"),
    ],
)
def test_two_readings_are_both_named(join, name, columns, readings):
    with pytest.raises(InputError, match=f"two ways.*({readings})"):
        join(each(name), **{key: each(id) for key, id in columns.items()}, status=Y)


def test_numbers_within_classes_are_no_ids(join):
    samples = [f"{label}_{at % 6 + 1}" for at, label in enumerate(Y)]
    with pytest.raises(InputError, match="never joined by position"):
        join(samples, id=NUMBERS, outcome=["a", "b"] * 6)


def test_an_id_over_two_columns(join):
    chips, wells = [2001 + at % 2 for at in NUMBERS], [f"R0{(at + 1) // 2}C01" for at in NUMBERS]
    samples = [f"{chip}_{well}" for chip, well in zip(chips, wells, strict=True)]
    data = join(
        samples, Sample_Name=each("n{0}"), status=Y, Sentrix_ID=chips, Sentrix_Position=wells
    )
    assert (list(data.y), data.roles.batch) == (Y, "Sentrix_ID")


@pytest.mark.parametrize("ending", ["", "-01", "-01A"])
def test_tcga_barcodes_join_patients_or_samples(join, ending):
    samples = [
        f"{patient}-01A-11R-A{at:03}-07".replace("-", ".") for at, patient in enumerate(PATIENTS)
    ]
    samples[1] = samples[0].replace("11R", "12R")
    data = join(samples, barcode=[patient + ending for patient in PATIENTS], status=Y)
    assert list(data.y) == Y
    assert (data.subjects[0], len(set(data.subjects))) == (data.subjects[1], 11)


def test_tumours_and_normals_never_share_their_patients_label(join):
    samples = [f"{patient}-01A" for patient in PATIENTS[:11]] + [f"{PATIENTS[0]}-11A"]
    with pytest.raises(InputError, match=r"11 tumour.*1 normal"):
        join(samples, patient=PATIENTS, status=Y)
    assert list(join(samples, {"drop": samples[-1:]}, patient=PATIENTS, status=Y).y) == Y[:11]
    by_sample = join(samples, sample=[name[:-1] for name in samples], status=Y)
    assert (list(by_sample.y), by_sample.subjects[-1]) == (Y, PATIENTS[0])


def test_repeated_rows_are_merged_and_a_batch_that_varies_is_dropped(join):
    columns = {"sample": each("P{0}") * 2, "status": Y + [""] * 12, "batch": [1] * 12 + [2] * 12}
    data = join(each("P{0}"), **columns, fastq=[f"{at}.fq" for at in range(24)])
    assert (list(data.y), data.obs.columns) == (Y, ["sample", "status"])
    with pytest.raises(InputError, match="two rows that differ in 'batch'"):
        join(each("P{0}"), {"batch": "batch"}, **columns)


def test_a_label_that_varies_never_gives_way_to_another_column(join):
    with pytest.raises(InputError, match="P1 has two rows that differ in 'relapsed'"):
        join(each("P{0}"), id=[*each("P{0}"), "P1"], relapsed=[*Y, "well"], smoker=[*"yn" * 6, "y"])


def test_a_cls_on_which_the_conventions_differ_is_settled_by_an_option(study, read, write):
    cls = write("12 2 1\n# ill well\n" + "1 " * 6 + "0 " * 6, "labels.cls")
    with pytest.raises(InputError, match=r"GSEA.*1 is 'ill'.*GenePattern.*'well'.*--cls"):
        read(study.unlabelled(), sheet=cls)
    assert list(read(study.unlabelled(), sheet=cls, cls="GSEA").y) == Y
    assert list(read(study.unlabelled(), sheet=cls, cls="genepattern").y) == Y[::-1]


@pytest.mark.parametrize("form", ["excel", "parquet"])
def test_a_sheet_and_an_annotation_may_be_binary(study, read, tmp_path, form):
    sheet, genes = tmp_path / "sheet.bin", tmp_path / "genes.bin"
    getattr(pl.DataFrame({"id": study.samples, "status": study.y}), f"write_{form}")(sheet)
    getattr(pl.DataFrame({"id": study.genes, "symbol": list("ABCDE")}), f"write_{form}")(genes)
    data = read(study.unlabelled(), sheet=sheet, annotation=genes)
    study.check(data)
    assert data.symbols == list("ABCDE")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_sheet_beside_a_binary_matrix_is_no_dataset(study, write, tmp_path, encoding):
    matrix = tmp_path / "matrix.parquet"
    pl.DataFrame(study.X, schema=study.genes).write_parquet(matrix)
    sheet = write("".join(f"{a},{b}\n" for a, b in study.sheet()).encode(encoding), "samples.csv")
    assert stray_sheets([matrix, sheet], set()) == {sheet}
