from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from samples import labelled, training_of

import fsrank
from fsrank.data.dataset import names_frame
from fsrank.synthetic import planted
from fsrank.wrapper.reduction import wrap
from fsrank.wrapper.settings import Settings
from fsrank.wrapper.stability import selection_shares, stability_index


@pytest.fixture(scope="module")
def counts():
    data = planted(45, 300, 3, 6, 4.0, kind="counts")
    X, marker = data.X.copy(), data.features.index("planted_0")
    X[:, :2] = 0  # rare features, whose removal must not shift the names
    X[:, -1] = X[:, marker] + 1
    return replace(data, X=X, var=names_frame("feature", [*data.features[:-1], "planted_0_twin"]))


@pytest.fixture(scope="module")
def found(counts):
    return fsrank.key_features(counts, threads=2)


def test_planted_features_are_found_by_name(found):
    assert found.signal
    assert found.kind == "counts"
    assert found.accuracy["nested"].min() > 0.85
    assert found.accuracy["n_features"].sum() == found.features.height
    for feature, direction in found.features.select("feature", "direction").rows():
        assert direction.startswith(f"high in class_{int(feature.split('_')[1]) % 3}")
    assert found.features["selection_share"].max() > 0.5


def test_stand_ins_are_named(counts):
    X = counts.X.copy()
    for name in ("planted_2", "planted_3", "planted_5"):  # so that no set can do without a twin
        X[:, counts.features.index(name)] = 5
    features = fsrank.key_features(replace(counts, X=X)).features
    twins = features.filter(pl.col("feature").str.starts_with("planted_0"))
    assert twins.height
    assert twins["correlates"].str.starts_with("planted_0").all()
    assert twins["n_about_as_good"].min() >= 1


def test_threads_change_nothing(counts, found):
    again = fsrank.key_features(counts, threads=1)
    assert again.features.equals(found.features)
    assert again.accuracy.equals(found.accuracy)


def test_noise_has_no_key_features_though_it_looks_accurate():
    result = fsrank.key_features(planted(30, 2000, 3, 0))
    assert result.headline.startswith("no signal detected in 30 subjects")
    assert result.features.is_empty()
    assert result.by_class.is_empty()
    assert result.accuracy["apparent"].mean() > 0.7
    assert result.accuracy["nested"].max() < 0.55


@pytest.mark.parametrize("classifier", ["naive_bayes", "lda", "forest"])
@pytest.mark.parametrize("search", ["forward", "random"])
def test_the_wrapper_drops_what_is_not_needed(classifier, search):
    training = training_of(*labelled(24, 30, shift=4), balanced=True)
    wrapped = wrap(
        training, np.arange(30), classifier, Settings(search=search), Settings().budget(24)
    )
    assert wrapped.reached_threshold
    assert len(wrapped.curve) == 30
    assert len(wrapped.features) <= 5
    assert wrapped.features.min() < 10


def test_below_the_threshold_the_smallest_set_within_a_standard_error_is_kept():
    training = training_of(*labelled(90, 20, shift=0.4), balanced=True)
    wrapped = wrap(training, np.arange(20), "lda", Settings(threshold=0.99), Settings().budget(90))
    best = wrapped.curve.max()
    first_within = np.argmax(wrapped.curve >= best - np.sqrt(best * (1 - best) / 80)) + 1
    assert not wrapped.reached_threshold
    assert len(wrapped.features) <= first_within <= wrapped.curve.argmax() + 1


def test_stability_is_one_for_equal_sets_and_zero_for_random_ones():
    rng = np.random.default_rng(0)
    random = [rng.choice(200, 10, replace=False) for _ in range(100)]
    assert stability_index(selection_shares([random[0]] * 5, 200), 5) == 1
    assert abs(stability_index(selection_shares(random, 200), 100)) < 0.01


@pytest.mark.parametrize("bad", [{"threshold": 90}, {"search": "backward"}, {"seed": -1}])
def test_bad_settings_are_refused(counts, bad):
    with pytest.raises(fsrank.InputError):
        fsrank.key_features(counts, **bad)


def test_the_command(cli, tmp_path):
    for name, shift in (("signal", 4.0), ("noise", 0.0)):
        data = planted(24, 40, 2, 4, shift)
        frame = pl.DataFrame(data.X, schema=data.features).with_columns(label=data.y.astype(str))
        frame.write_csv(tmp_path / f"{name}.csv")
    out = ("--out", tmp_path / "out")
    result = cli("keygenes", tmp_path / "signal.csv", "--json", *out).json
    assert result["features"][0]["feature"].startswith("planted")
    assert len(list((tmp_path / "out" / "figures").iterdir())) == 6
    assert "--force" in cli("keygenes", tmp_path / "noise.csv", *out, ok=False).stderr
    printed = cli("keygenes", tmp_path / "noise.csv", *out, "--force").stdout
    assert printed.startswith("no signal detected in 24 subjects")
    assert "gene_" not in printed
    assert not list((tmp_path / "out" / "figures").iterdir())


def test_the_papers_budget_does_not_shrink_with_the_samples():
    assert Settings(paper_budget=True).budget(5000) == (None, 3000, 500, 100)
