"""Clinical columns, covariates, and the subjects and batches that a file does not call so."""

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset
from fsrank.io.assembly import assemble
from fsrank.io.files import read_file
from fsrank.io.sidecar import read_sidecar, write_sidecar
from fsrank.io.tables.table import Axis, Table

N = 24
Y = ["case"] * 12 + ["control"] * 12
GENES = [f"G{at}" for at in range(8)]
X = np.random.default_rng(0).normal(7, 1, (N, 8)).round(3)
AGES = [40 + 7 * at % 31 for at in range(N)]
LIKE_A_GENE = np.random.default_rng(1).normal(7, 1, N).round(3)


def frame(**columns):
    front = {"sample": [f"s{at}" for at in range(N)], "label": Y, **columns}
    return pl.DataFrame(front).hstack(pl.DataFrame(X, schema=GENES))


@pytest.fixture
def saved(write):
    return lambda **columns: write(frame(**columns).write_csv())


@pytest.mark.parametrize(
    "name",
    [
        *("age", "AGE", "Age (years)", "age_at_diagnosis", "GestationalAge", "BMI", "bmi_kg_m2"),
        *("days_to_last_followup", "OS.time", "os_months", "PFS", "injection order", "Run_Order"),
        *("weight_kg", "RIN", "nCount_RNA", "percent.mt", "library_size", "tumor size", "age:ch1"),
    ],
)
def test_a_column_that_describes_samples_is_no_feature_unless_kept(saved, name):
    path = saved(**{name: AGES})
    for data in (fsrank.read(path), as_dataset(frame(**{name: AGES}), "label")):
        assert (data.features, data.obs[name].to_list()) == (GENES, AGES)
    kept = fsrank.read(path, keep=[name])
    assert (kept.features, kept.X[:, 0].tolist()) == ([name, *GENES], AGES)


@pytest.mark.parametrize("name", ["AGE", "SEX", "TIME", "BMI1", "RIN1", "DBP", "OS9", "MAGEA1"])
def test_a_gene_with_a_clinical_name_stays(saved, name):
    assert fsrank.read(saved(**{name: LIKE_A_GENE})).features == [name, *GENES]


@pytest.mark.parametrize(
    "name",
    ["albumin", "coverage", "Sex hormone-binding globulin", "Macrophage", "alcohol", "Bmi-1", "PT"],
)
def test_scale_alone_removes_nothing(saved, name):
    assert fsrank.read(saved(**{name: LIKE_A_GENE * 1e6})).features == [name, *GENES]


def test_a_short_name_amid_the_genes_of_a_fly_stays():
    names = [*(f"CG{at}" for at in range(60)), "run", *(f"CG{at}" for at in range(60, 120))]
    values = np.random.default_rng(0).poisson(50, (N, len(names)))
    assert as_dataset(pl.DataFrame(values, schema=names), Y).features == names


def test_an_estimator_keeps_every_column():
    data = as_dataset(frame(age=AGES, batch=[1, 2] * 12)[:, 2:], Y, all_features=True)
    assert (data.features, data.batches) == (["age", "batch", *GENES], None)


def test_a_model_finds_its_features_in_obs_and_under_other_spellings(write):
    sheet = write(frame(Age=AGES)[:, :3].write_csv(), "sheet.csv")
    path, known = write(frame().drop("label").write_csv()), ["g1", "age", "g0"]
    direct = read_file(path, InputOptions(sheet=sheet), known_features=known)
    assert (direct.features, direct.X[:, -1].tolist()) == (["G0", "G1", "Age"], AGES)
    later = as_dataset(fsrank.read(path, sheet=sheet), known_features=known)
    assert (later.features[-1], later.X[:, -1].tolist()) == ("Age", AGES)


def test_keep_names_its_mistakes(saved):
    with pytest.raises(InputError, match=r"no column of numbers 'agee'.*age"):
        fsrank.read(saved(age=AGES), keep="agee")
    with pytest.raises(InputError, match="another role"):
        fsrank.read(saved(age=AGES), keep="age", covariates="age")


def test_covariates_may_be_text_with_gaps_and_units(saved):
    ages = [">89", "[Not Available]", *(f"{age} years" for age in AGES[2:])]
    path = saved(Age=ages, sex=["f", "F ", "unknown", "m"] * 6)
    data = fsrank.read(path, covariates="age,sex,G0")
    assert (data.roles.covariates, data.features) == (("Age", "sex", "G0"), GENES[1:])
    assert data.covariates["Age"].to_list() == [89, None, *AGES[2:]]
    assert data.covariates["sex"].to_list()[:4] == ["f", "f", None, "m"]
    with pytest.raises(InputError, match="is the label"):
        fsrank.read(path, "label", covariates="label")
    with pytest.raises(InputError, match="text among its numbers: old"):
        as_dataset(frame(age=["old", *map(str, AGES[1:])]), "label", covariates="age")


@pytest.mark.parametrize("ids", ["H{}", "1{:02}"])
@pytest.mark.parametrize(
    "name", ["host_subject_id", "USUBJID", "PTID", "orig.ident", "mouse", "id"]
)
def test_subjects_under_other_names(saved, name, ids):
    path = saved(**{name: [ids.format(at // 3) for at in range(N)]})
    data = fsrank.read(path)
    assert (data.roles.subject, data.features) == (name, GENES)
    assert fsrank.read(path, subject="none").subjects is None


@pytest.mark.parametrize(
    ("name", "values", "is_batch"),
    [
        ("cohort", ["GSE1", "GSE2"] * 12, True),
        ("lane", [1, 2, 3] * 8, True),
        ("Run", [f"SRR{at}" for at in range(N)], False),
        ("processed_in", ["run1", "run2"] * 12, True),
        ("cohort", Y, False),
        ("study", ["CD"] * 6 + ["UC"] * 6 + ["healthy"] * 12, False),
        ("batch", ["b1"] * 12 + ["b2"] * 12, True),
        ("cohort", ["Kiel"] * 12 + ["Ulm"] * 12, True),
        ("mouse", ["C57", "BALB"] * 12, False),
        ("patient", Y, False),
    ],
)
def test_a_batch_is_known_by_its_name_and_its_values(saved, name, values, is_batch):
    path = saved(**{name: values})
    data = fsrank.read(path)
    assert (data.roles.batch, data.subjects, data.features) == (
        name if is_batch else None,
        None,
        GENES,
    )
    assert fsrank.read(path, batch="none").batches is None


def test_of_two_batches_the_one_that_goes_with_the_classes_is_taken(saved):
    path = saved(batch=[1, 2] * 12, run=["r1"] * 11 + ["r2"] * 13)
    assert fsrank.read(path).roles.batch == "run"


def test_the_label_is_never_the_batch(saved):
    data = fsrank.read(saved(site=["a", "b"] * 12))
    assert (data.roles.batch, as_dataset(data, "site").roles.batch) == ("site", None)


def test_placeholders_are_no_class_unless_asked_for(saved):
    labels = ["[Not Available]", "not reported", "'--", "Unknown", "missing: lost", "ND", *Y[6:]]
    assert list(fsrank.read(saved(label=labels)).y[:6]) == [*[None] * 5, "ND"]
    assert fsrank.read(saved(label=labels), classes="unknown,case").y[3] == "Unknown"


def test_technical_samples_are_a_class_only_if_asked_for():
    def read(**options):
        table = Table("export", X, Axis("row", N), Axis("column", 8, GENES), kind="intensities")
        table.rows.add_field("class", ["QC", "Blank", *Y[2:]])
        table.technical = {0: "QC", 1: "Blank"}
        return assemble(table, InputOptions(**options), "export")

    assert (list(read().y[:3]), read().options.kind) == ([None, None, "case"], "intensities")
    assert list(read(classes=("QC", "case")).y[:2]) == ["QC", None]
    assert read(kind="log").options.kind == "log"


def test_a_sidecar_holds_every_option(saved, write):
    path = saved()
    options = InputOptions(
        batch="none", covariates=("a", "b"), annotation=write("", "genes.tsv"), normalise=False
    )
    write_sidecar(path, options)
    assert read_sidecar(path) == options
    write("no-normalise = true", "data.csv.toml")
    assert fsrank.read(path).options.normalise is False
    assert fsrank.read(path, normalise=True).options.normalise is True
    write('normalise = "no"', "data.csv.toml")
    with pytest.raises(InputError, match="true or false"):
        fsrank.read(path)
