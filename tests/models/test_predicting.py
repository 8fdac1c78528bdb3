import json
import pickle
from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.data.dataset import names_frame
from fsrank.models.model_file import load_model
from fsrank.synthetic import planted

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
RELEASED = Path(__file__).parent / "released"


def rows(data, chosen):
    return replace(data, X=data.X[chosen].copy(), obs=data.obs[chosen])


def trained(kind, folder):
    data = planted(120, 80, 2, 10, 2.0, kind)
    model = fsrank.AutoClassifier(random_state=0).fit(rows(data, slice(60)))
    model.save(folder / "model.fsrank")
    return model, folder / "model.fsrank", data


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    return trained("counts", tmp_path_factory.mktemp("model"))


@pytest.fixture
def path(saved):
    return saved[1]


@pytest.fixture
def new(saved):
    return rows(saved[2], slice(60, None))


def test_a_new_process_predicts_the_same_with_columns_in_any_order(cli, saved, new, tmp_path):
    model, path, _ = saved
    frame = pl.DataFrame(new.X, schema=new.features).with_columns(extra=10**6)
    frame = frame.select(frame.columns[::-1]).insert_column(0, pl.Series("sample", new.samples))
    frame.write_csv(tmp_path / "rows.csv")
    flipped = frame.transpose(include_header=True, header_name="gene", column_names="sample")
    flipped.select("gene", new.samples[0]).write_csv(tmp_path / "one.tsv", separator="\t")
    expected = model.predict_proba(new)[:, 1]
    for name, count in (("rows.csv", 60), ("one.tsv", 1)):
        result = cli("predict", path, tmp_path / name, "--json").json
        assert [row["sample"] for row in result["predictions"]] == new.samples[:count]
        assert [row["p_class_1"] for row in result["predictions"]] == pytest.approx(
            expected[:count]
        )
        assert result["validation"] is None
    assert "--force" in cli("predict", path, tmp_path / "one.tsv", "--out", path, ok=False).stderr


def test_a_prediction_does_not_depend_on_the_other_samples(path, new):
    new.X[0, :5] = np.nan
    together = fsrank.predict(path, new).predictions
    alone = fsrank.predict(path, rows(new, slice(1))).predictions
    assert alone["p_class_0"][0] == pytest.approx(together["p_class_0"][0], abs=1e-12)


def test_validation_leaves_out_training_samples_even_renamed_and_rounded(tmp_path):
    _, path, data = trained("log", tmp_path)
    disguised = replace(
        data, X=data.X.round(2), obs=data.obs.with_columns(sample="new_" + pl.col("sample"))
    )
    result = fsrank.predict(path, disguised)
    assert result.predictions["in_training"].to_list() == [True] * 60 + [False] * 60
    right = result.predictions["predicted"].to_numpy()[60:] == data.y[60:]
    assert result.validation.n_samples == 60
    assert result.validation.recalls["class_1"] == right[data.y[60:] == "class_1"].mean()
    assert result.drift.is_empty()


@pytest.mark.parametrize("are_the_same", [True, False])
def test_a_subject_id_counts_only_if_the_values_bear_it_out(are_the_same):
    rng, y = np.random.default_rng(0), np.arange(40) % 2
    own = rng.normal(size=(3, 40, 200)) + 1.5 * np.outer(y, np.arange(200) < 20)
    visits = own[[0, 0 if are_the_same else 1]] + rng.normal(size=(2, 40, 200))
    model = fsrank.AutoClassifier(random_state=0).fit(visits[0], y, subjects=np.arange(40))
    ids = np.where(np.arange(40) < 20, np.arange(40), np.arange(100, 140))
    result = fsrank.predict(model, visits[1], y, subjects=ids)
    assert result.validation.n_samples == (20 if are_the_same else 40)
    assert any("do not show the same subjects" in note for note in result.notes) != are_the_same


def test_adapting_aligns_a_cohort_of_another_scale(tmp_path):
    _, path, data = trained("log", tmp_path)
    new = rows(data, slice(60, None))
    new = replace(new, X=np.exp2(new.X * np.linspace(0.5, 2, 80) + np.linspace(3, -3, 80)))
    result = fsrank.predict(path, new, adapt=True)
    assert result.validation.estimate.balanced_accuracy > 0.9
    assert "same mix of classes" in result.notes[0]


def test_features_are_found_in_another_case_and_by_symbol(path, new):
    expected = fsrank.predict(path, new).predictions
    shouted = replace(new, var=names_frame("feature", [name.upper() for name in new.features]))
    probes = pl.DataFrame({"feature": [f"{i}_at" for i in range(80)], "symbol": new.features})
    for other in (shouted, replace(new, var=probes)):
        assert fsrank.predict(path, other).predictions.equals(expected)


def test_a_few_absent_taxa_are_zeros_but_a_panels_marker_is_not():
    data = planted(80, 150, 2, 6, 3.0, "counts")
    data.X[np.random.default_rng(0).random(data.X.shape) < 0.5] = 0
    frame = pl.DataFrame(data.X, data.features)
    wide, panel = (
        kind(random_state=0).fit(frame[:50], data.y[:50])
        for kind in (fsrank.AutoClassifier, fsrank.Signature)
    )
    absent = data.features[:5]
    result = fsrank.predict(wide, frame[50:].drop(absent))
    zeros = frame[50:].with_columns(pl.col(absent) * 0)
    assert result.predictions.equals(fsrank.predict(wide, zeros).predictions)
    assert "5 absent features as zero" in result.notes[0]
    with pytest.raises(fsrank.InputError, match="lacks 1 of"):
        panel.predict(frame[50:].drop(panel.features_[0]))


def test_unknown_classes_and_missing_features_are_refused_by_name(path, new):
    assert fsrank.predict(path, new.with_role("label", np.char.upper(new.y.astype(str)))).validation
    with pytest.raises(fsrank.InputError, match="does not know the class other"):
        fsrank.predict(path, new.with_role("label", np.r_[new.y[:-1], ["other"]]))
    with pytest.raises(fsrank.InputError, match=f"lacks 1 of .*{new.features[0]}"):
        fsrank.predict(
            path, replace(new, var=names_frame("feature", ["renamed", *new.features[1:]]))
        )


@pytest.mark.parametrize(
    ("kind", "change"),
    [
        ("counts", lambda X: np.log2(X + 1)),
        ("compositions", np.log),
        ("intensities", np.log2),
        ("intensities", lambda X: X * 1000),
        ("log", np.exp2),
        ("log", lambda X: X * np.log10(2)),
        ("log", lambda X: (X - X.mean(axis=0)) / X.std(axis=0)),
    ],
)
def test_another_scale_is_refused(kind, change, tmp_path):
    _, path, data = trained(kind, tmp_path)
    new = rows(data, slice(60, None))
    assert fsrank.predict(path, new).predictions["predicted"].null_count() == 0
    with pytest.raises(fsrank.InputError, match="different scale"):
        fsrank.predict(path, replace(new, X=change(new.X)))


def test_drift_is_reported_by_feature_and_a_broken_sample_gets_no_prediction(path, new):
    gene = next(name for name in new.features if name.startswith("gene"))
    new.X[:, new.features.index(gene)] *= 6
    new.X[0], new.X[1] = np.nan, np.log2(new.X[1] + 1)
    result = fsrank.predict(path, new)
    assert result.drift["feature"].to_list() == [gene]
    assert result.predictions["predicted"].is_null().arg_true().to_list() == [0, 1]
    assert result.validation.n_samples == 58


def rewritten(path, target, change):
    with np.load(path) as archive:
        arrays = dict(archive)
    header = json.loads(arrays["header"].tobytes())
    change(header, arrays)
    arrays["header"] = np.frombuffer(json.dumps(header).encode(), np.uint8)
    np.savez(target, **arrays)
    return target


def test_other_damaged_and_newer_files_are_refused(path, tmp_path):
    (tmp_path / "pickled").write_bytes(pickle.dumps({"a": 1}))
    (tmp_path / "cut").write_bytes(path.read_bytes()[:5000])

    def scramble(_, arrays):
        arrays.update({name: 9 * each for name, each in arrays.items() if each.dtype == np.int32})

    for file in ("pickled", "cut", rewritten(path, tmp_path / "scrambled.npz", scramble)):
        with pytest.raises(fsrank.InputError, match="not an fsrank model"):
            load_model(tmp_path / file)
    newer = rewritten(path, tmp_path / "newer.npz", lambda h, _: h.update(format=99, fsrank="9.0"))
    with pytest.raises(fsrank.InputError, match=r"needs fsrank 9\.0"):
        load_model(newer)


@pytest.mark.parametrize("number", [1, 2])
def test_a_model_of_each_released_format_predicts_as_it_did(number):
    samples = pl.read_csv(RELEASED / f"format_{number}.csv")
    result = fsrank.predict(RELEASED / f"format_{number}.fsrank", samples.drop("p_class_0"))
    assert result.predictions["p_class_0"].to_numpy() == pytest.approx(
        samples["p_class_0"], abs=1e-5
    )
