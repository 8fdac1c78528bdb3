from dataclasses import replace
from math import log2

import numpy as np
import polars as pl
import pytest
from outcome_samples import BATCH, EVENT, TIME, X_R
from scipy import stats

import fsrank
from fsrank.analysis.effects import feature_effects
from fsrank.analysis.signal import signal_test
from fsrank.api.inputs import as_problem
from fsrank.errors import InputError
from fsrank.models.model_file import model_bytes
from fsrank.synthetic import continuous, survival

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
STUDIES = {"r2": continuous, "concordance": survival}


def events(event, time):
    return np.rec.fromarrays([np.asarray(event, bool), np.asarray(time, float)], names="event,time")


def rows_of(data, rows, name):
    return replace(data, X=data.X[rows], obs=data.obs[rows], name=name)


@pytest.fixture(scope="module", params=STUDIES)
def analysed(request):
    data = STUDIES[request.param](500, 40, n_planted=3, effect=2)
    noise = np.random.default_rng(0).normal(size=500)
    data = replace(data, obs=data.obs.with_columns(age=60 + 10 * noise))
    new = rows_of(data, slice(100, None), "new")
    result = fsrank.analyze(rows_of(data, slice(100), "old"), covariates="age", validation=new)
    return request.param, result, new


def test_the_estimate_holds_on_new_samples(analysed):
    metric, result, _ = analysed
    table = result.performance
    assert result.verdict == "signal"
    assert set(table["metric"]) == {metric}
    for model in ("signature", "combined"):
        own, new = table.filter(model=model).to_dicts()
        assert own["low"] < new["high"] and new["low"] < own["high"]  # noqa: PT018
        assert new["estimate"] > 0.7
    assert result.added_value.low > 0.1
    assert result.other_figures["estimate"].is_finite().all()


def test_the_planted_features_lead(analysed):
    _, result, _ = analysed
    for names in (result.signature["feature"], result.features.sort("p")["feature"]):
        assert sorted(names[:3]) == ["planted_0", "planted_1", "planted_2"]
    assert (result.features.filter(pl.col("fdr") < 0.001)["effect"] > 0).all()
    assert result.validations["signature"].validation.markers["agrees"][:3].all()


def test_the_model_file_and_the_formula_give_the_same_predictions(analysed, tmp_path):
    _, result, new = analysed
    (path := tmp_path / "model.fsrank").write_bytes(model_bytes(result.model))
    assert fsrank.predict(path, new).predictions.equals(result.validations["combined"].predictions)
    x = dict(zip(new.features, new.X[0], strict=True))
    by_formula = eval(result.formula, {"x": x, "log2": log2})
    assert fsrank.load(path, signature=True).predict(new)[0] == pytest.approx(by_formula)
    assert fsrank.predict(path, new, signature=True).predictions[0, 1] == pytest.approx(by_formula)


def test_predictions_mean_what_they_say(analysed):
    metric, result, new = analysed
    table = fsrank.predict(result.model, new, times=[12] * (metric != "r2")).predictions
    if metric == "r2":
        low, high = table["low", "high"].to_numpy().T
        assert 0.88 < np.mean((low < new.y) & (new.y < high)) < 1
        return
    chances = table.group_by("risk_group").agg(pl.col("survival_12").mean())
    for group, chance in chances.rows():
        y = new.y[(table["risk_group"] == group).to_numpy()]
        curve = stats.ecdf(stats.CensoredData.right_censored(y["time"], ~y["event"])).sf
        assert chance == pytest.approx(curve.evaluate(12), abs=0.12)
    assert result.hazard_ratios["low"][0] > 2


@pytest.mark.parametrize("signature", [False, True])
def test_risk_groups_are_thirds_though_the_batches_are_shifted(signature):
    data, batches = survival(180, 30, effect=1), np.arange(180) % 3
    X = data.X + np.random.default_rng(1).normal(0, 1.5, (3, 30))[batches]
    model = fsrank.AutoSurvival(signature=signature, random_state=0).fit(X, data.y, batches=batches)
    groups = fsrank.predict(model, X).predictions["risk_group"].value_counts()
    assert groups["count"].is_between(45, 75).sum() == 3


def test_hazard_ratios_of_features_are_those_of_each_alone():
    problem = as_problem(X_R + 10, events(EVENT, TIME), batches=BATCH, kind="log")
    table = feature_effects(problem, 0)
    # coxph(Surv(time, event) ~ x + strata(batch), ties = "breslow") in R
    assert table["effect"].to_list() == pytest.approx([0.844727, 0.103534, -0.207165], abs=1e-5)
    errors = (table["high"] - table["effect"]) / 1.959964
    assert errors.to_list() == pytest.approx([0.27215, 0.221604, 0.120069], abs=1e-5)


def test_a_subjects_samples_do_not_count_as_independent():
    rng, subjects = np.random.default_rng(0), np.arange(90) // 6
    X = rng.normal(size=(15, 300))[subjects] + 0.5 * rng.normal(size=(90, 300))
    y = rng.normal(size=15)[subjects] + 0.1 * rng.normal(size=90)
    shares = [
        (feature_effects(as_problem(X, y, subjects=ids), 0)["p"] < 0.05).mean()
        for ids in (subjects, "none")
    ]
    assert shares[0] < 0.1 < 0.25 < shares[1]
    assert signal_test(
        as_problem(X + 2 * np.outer(y, np.arange(300) < 30), y, subjects=subjects)
    ).signal


@pytest.mark.parametrize("trap", ["follow-up", "batch"])
def test_what_goes_with_follow_up_or_the_batch_is_no_signal(trap):
    called = 0
    for rng in map(np.random.default_rng, range(20)):
        group = np.arange(60) < 15
        X = rng.normal(size=(60, 50)) + 3 * group[:, None] * (np.arange(50) < 20)
        time = rng.exponential(np.exp(-2.0 * group * (trap == "batch")))
        end = rng.uniform(0, np.where(group, 5, 0.3))
        y, batches = events(time < end, np.minimum(time, end)), group if trap == "batch" else None
        called += signal_test(as_problem(X, y, batches=batches)).signal
    assert called <= 3


@pytest.mark.parametrize("metric", STUDIES)
def test_cohorts_are_left_out_in_turn(metric):
    data = STUDIES[metric](120, 12, n_planted=2, effect=2.5)
    cohorts = [rows_of(data, slice(at, at + 40), f"site {at}") for at in (0, 40, 80)]
    result = fsrank.analyze(cohorts)
    elsewhere = result.performance.row(
        by_predicate=(pl.col("tested_on") == "new_batch") & (pl.col("model") == "ensemble"),
        named=True,
    )
    assert elsewhere["low"] < elsewhere["estimate"] < elsewhere["high"] <= 1
    assert elsewhere["estimate"] > 0.6
    assert result.by_batch["batch"].n_unique() == 3


def test_an_outcome_that_is_the_batch_cannot_be_told_from_it():
    batches = np.arange(48) // 4
    result = fsrank.analyze(continuous(48, 10).X, batches * 1.5, batches=batches)
    assert (result.verdict, result.performance.height) == ("cannot tell", 0)


@pytest.mark.parametrize("metric", STUDIES)
def test_pairs_and_key_features(metric):
    data = STUDIES[metric](60, 15, n_planted=2, effect=3)
    evaluation, advice = fsrank.evaluate(data, repeats=1), fsrank.recommend(data)
    assert evaluation.scores[metric].is_sorted(descending=True)
    assert evaluation.scores[metric][0] > 0.8
    assert (advice.learned_from, advice.protocol) == (0, data.roles.outcome)
    assert advice.estimator().fit(data).score(data, data.y) > 0.8
    found = fsrank.key_features(data)
    assert (found.metric, found.accuracy["nested"].min() > 0.6) == (metric, True)
    assert set(found.features.filter("confirmed")["feature"]) >= {"planted_0", "planted_1"}
    for refused in ({"protocol": "paper"}, {"model": "instant"}):
        with pytest.raises(InputError, match=data.roles.outcome):
            fsrank.recommend(data, **refused)


@pytest.mark.parametrize(
    ("event", "time", "message"),
    [
        (EVENT, TIME - 2, "cannot be negative"),
        (np.arange(60) < 3, TIME, "too few events: 3"),
        (EVENT, 0 * TIME + 5, "Every time is 5"),
        (EVENT, np.where(EVENT, TIME, np.nan), "None of the samples that are censored"),
    ],
)
def test_unusable_survival_is_refused(event, time, message):
    with pytest.raises(InputError, match=message):
        as_problem(X_R, events(event, time))


def test_samples_without_an_outcome_are_named_and_left_out():
    problem = as_problem(X_R, events(EVENT, np.where(np.arange(60) == 7, np.nan, TIME)))
    assert (problem.left_out, len(problem.X)) == ({"no outcome": ["7"]}, 59)
