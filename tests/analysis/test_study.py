"""Whole analyses of studies with batches, covariates and cohorts."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

import fsrank
from fsrank.analysis.transfer import prediction_interval
from fsrank.analysis.validation import transfer
from fsrank.data.dataset import names_frame
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.intervals import Interval

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")


def figure(result, model="ensemble", tested_on="new_subjects", metric="auc"):
    rows = result.performance.filter(model=model, tested_on=tested_on, metric=metric)
    return Interval(*rows["estimate", "low", "high"].row(0))


def in_batches(share, effect, n=80):
    """The runs differ from x60 on, and the classes by `effect` in x0 to x7."""
    rng = np.random.default_rng(0)
    y, X = np.repeat(["case", "control"], n // 2), rng.normal(7, 1, (n, 120))
    in_second = np.arange(n) % (n // 2) < np.where(y == "case", share, 1 - share) * (n // 2)
    X[in_second, 60:] += rng.normal(0, 1.5, 60)
    X[y == "case", :8] += effect
    return as_dataset(X, y, batches=np.where(in_second, "run2", "run1"))


def test_noise_with_a_batch_is_at_chance():
    data = in_batches(0.8, 0)
    result = fsrank.analyze(data)
    assert (result.verdict, result.signature.height, result.formula) == ("no signal", 0, None)
    for model in ("ensemble", "signature"):
        assert figure(result, model).low < 0.5
        assert figure(result, model, metric="balanced_accuracy").estimate < 0.65
    assert result.features["fdr"].min() > 0.05
    scores = fsrank.evaluate(data, repeats=1, selectors=["fisher", "none"]).scores
    assert scores["balanced_accuracy"].mean() < 0.62


def test_beside_a_batch_the_features_named_are_the_true_ones():
    result = fsrank.analyze(in_batches(0.8, 1.5))
    assert result.signal
    assert figure(result).low > 0.8
    markers = result.signature.filter(role="marker")["feature"].to_list()
    named = [
        *markers,
        *result.key_features.features["feature"],
        *result.features.sort("p")["feature"][:8],
    ]
    assert all(int(name[1:]) < 60 for name in named)
    assert figure(result, tested_on="new_batch").low is None
    assert set(result.by_batch["batch"]) == {"run1", "run2"}


def test_where_batch_and_class_coincide_nothing_is_claimed():
    data = in_batches(1.0, 0, n=20)
    result = fsrank.analyze(data)
    assert result.verdict == result.key_features.verdict == "cannot tell"
    assert result.performance.height == result.signature.height == result.features.height == 0
    assert result.key_features.accuracy["nested"].is_null().all()
    with pytest.raises(fsrank.InputError, match="class and batch coincide"):
        fsrank.evaluate(data)


def with_age(effect):
    rng = np.random.default_rng(0)
    age, X = rng.normal(size=140), rng.normal(size=(140, 60))
    y = np.where(age + rng.normal(0, 1.2, 140) > 0, "case", "control")
    X[:, 30:] += age[:, None]
    X[y == "case", :4] += effect
    sex = pl.Series("sex", rng.choice(["f", "m", None], 140).tolist())
    return pl.DataFrame(X).with_columns(sex, age=55 + 10 * age), y


def test_features_that_follow_age_add_nothing_to_it():
    X, y = with_age(0)
    result = fsrank.analyze(X, y, covariates=["age", "sex"])
    assert result.verdict == "no signal"
    assert result.added_value.low < 0 < result.added_value.high + 0.02
    assert min(figure(result, "covariates").low, figure(result).low) > 0.5


def test_true_markers_add_to_age_and_predicting_then_needs_it():
    X, y = with_age(1.5)
    result = fsrank.analyze(X, y, covariates=["age", "sex"])
    gain = figure(result, "combined").estimate - figure(result, "covariates").estimate
    assert result.added_value.estimate == pytest.approx(gain)
    assert result.added_value.low > 0
    assert set(result.signature["feature"][:3]) <= set(X.columns[:4])
    with pytest.raises(fsrank.InputError, match=r"needs the covariates age"):
        fsrank.predict(result.model, X.drop("age"))
    chances = [
        fsrank.predict(result.model, X.with_columns(age=age)).predictions["p_case"].mean()
        for age in (40.0, 70.0)
    ]
    assert chances[0] < chances[1]


def test_a_column_that_predicts_the_class_is_pointed_out():
    X, y = with_age(0)
    assert fsrank.analyze(X[:, 55:], y).telling_columns["column"].to_list() == ["age"]


def cohort(name, seed, scale=lambda logs: logs, n=30):
    levels, rng = np.random.default_rng(99).normal(8, 1.5, 80), np.random.default_rng(seed)
    y, logs = np.arange(n) % 2, levels + rng.normal(0, 0.3, 80) + rng.normal(size=(n, 80))
    logs[:, :8] += 2 * y[:, None] * np.tile([1, -1], 4)
    return replace(as_dataset(scale(logs), np.array(["control", "case"])[y]), name=name)


def test_cohorts_on_three_scales_give_a_model_for_a_fourth():
    counts = cohort("b", 2, lambda logs: np.exp2(logs).round())
    short = replace(counts, X=counts.X[:, :70], var=counts.var[:70])
    result = fsrank.analyze([cohort("a", 1), short, cohort("c", 3, lambda logs: logs / 10)])
    assert any("a: Lost 10 of its 80 features" in note for note in result.problem.notes)
    estimate, low, high = figure(result, tested_on="new_batch", metric="balanced_accuracy")
    assert low < estimate <= high
    assert estimate > 0.9
    new = cohort("d", 4, lambda logs: 50 * np.exp2(logs))
    together = fsrank.predict(result.model, new)
    assert together.validation.estimate.balanced_accuracy > 0.9
    alone = fsrank.predict(result.model, replace(new, X=new.X[:1], obs=new.obs[:1]))
    assert alone.predictions["p_case"][0] == pytest.approx(together.predictions["p_case"][0])


def test_cohorts_that_do_not_fit_together_are_refused():
    a, b = cohort("a", 1), cohort("b", 2)
    with pytest.raises(fsrank.InputError, match="classes do not match"):
        fsrank.analyze([a, b.with_role("label", np.array(["ill", "control"] * 15, object))])
    with pytest.raises(fsrank.InputError, match="too few features"):
        fsrank.analyze([a, replace(b, var=names_frame("feature", [f"p{i}" for i in range(80)]))])
    b.X[3] = np.exp2(a.X[5])
    with pytest.raises(fsrank.InputError, match="5 of a is 3 of b"):
        fsrank.analyze([a, b])


def test_shuffling_the_validation_labels_changes_no_prediction():
    training, other = cohort("a", 1), cohort("b", 2, lambda logs: logs / 3 - 2)
    shuffled = other.with_role("label", np.random.default_rng(0).permutation(other.y))
    true, false = (fsrank.analyze(training, validation=each) for each in (other, shuffled))
    for model in ("ensemble", "signature"):
        assert true.validations[model].predictions.equals(false.validations[model].predictions)
        assert figure(true, model, "validation").estimate > 0.9
        assert figure(false, model, "validation").low < 0.5
    markers = true.validations["signature"].validation.markers
    planted = markers.filter(pl.col("feature").is_in([f"x{column}" for column in range(8)]))
    assert planted["agrees"].sum() == planted.height > 3


@pytest.mark.parametrize("centred", ["training", "validation"])
def test_a_model_travels_between_intensities_and_log_ratios(centred):
    rng, y = np.random.default_rng(0), np.arange(60) % 2
    levels, cohorts = rng.normal(8, 2, 200), []
    for name in ("training", "validation"):
        X = rng.normal(0, 0.5, (60, 200)) + np.outer(y - 0.5, np.arange(200) < 12)
        cohorts.append(replace(as_dataset(X + levels * (name != centred), y), name=name))
    figures = transfer(cohorts, 1, None).filter(metric="balanced_accuracy")
    assert figures["estimate"].item() > 0.85


def test_the_interval_for_a_new_batch_includes_the_spread_between_batches():
    alike, apart = (
        prediction_interval([Interval(each, each - 0.02, each + 0.02) for each in figures])
        for figures in ([0.8, 0.8, 0.8, 0.8], [0.7, 0.75, 0.85, 0.9])
    )
    assert [alike.estimate, apart.estimate] == pytest.approx([0.8, 0.8])
    assert apart.low < 0.6 < 0.75 < alike.low
