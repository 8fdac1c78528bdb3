from dataclasses import replace
from statistics import NormalDist

import numpy as np
import polars as pl
import pytest

from fsrank.analysis.effects import feature_effects
from fsrank.analysis.pooling import pool, random_effects
from fsrank.data.dataset import names_frame
from fsrank.data.problem import prepare
from fsrank.errors import InputError
from fsrank.synthetic import cohorts


def dersimonian_laird(effects, errors):
    weights = [1 / error**2 for error in errors]
    fixed = np.average(effects, weights=weights)
    q = sum(w * (effect - fixed) ** 2 for w, effect in zip(weights, effects, strict=True))
    freedom = len(effects) - 1
    tau2 = max(0, (q - freedom) / (sum(weights) - sum(w * w for w in weights) / sum(weights)))
    weights = [1 / (error**2 + tau2) for error in errors]
    pooled = NormalDist(np.average(effects, weights=weights), sum(weights) ** -0.5)
    return {
        "effect": pooled.mean,
        "low": pooled.inv_cdf(0.025),
        "high": pooled.inv_cdf(0.975),
        "i2": max(0, (q - freedom) / q),
        "p": 2 * min(pooled.cdf(0), 1 - pooled.cdf(0)),
        "tau2": tau2,
    }


def pooled(studies):
    return pool(studies, 1, None)


def relabelled(data, labels):
    return replace(data, obs=data.obs.with_columns(label=pl.Series(list(labels))))


@pytest.fixture
def studies():
    return cohorts((30, 30, 30), n_features=40, n_planted=2, shift=2.5)


def test_the_estimate_matches_a_plain_reference_where_studies_lack_features():
    random = np.random.default_rng(0)
    effects, errors = random.normal(0, 0.4, (5, 50)), random.uniform(0.1, 0.6, (5, 50))
    effects[2:][random.random((3, 50)) < 0.4] = np.nan
    found = random_effects(effects, errors)
    assert 0 < np.mean(found["tau2"] > 0) < 1
    for feature, is_known in enumerate(~np.isnan(effects).T):
        expected = dersimonian_laird(effects[is_known, feature], errors[is_known, feature])
        assert {name: found[name][feature] for name in expected} == pytest.approx(expected)


def test_studies_whose_own_positive_classes_differ_are_pooled_for_one():
    studies = cohorts((40, 40), n_features=30, n_planted=2, shift=2.5)
    for place, rare in enumerate(("class_0", "class_1")):
        data = studies[place]
        studies[place] = relabelled(
            data, np.where((data.y == rare) & (np.arange(40) < 20), None, data.y)
        )
    problems = [prepare(data) for data in studies]
    assert [problem.outcome.positive() for problem in problems] == [0, 1]

    found = pooled(studies)
    positive = problems[0].classes.index(found.positive)
    own = pl.concat(feature_effects(p, positive) for p in problems).filter(feature="planted_0")
    row = found.effects.filter(feature="planted_0").row(0, named=True)
    expected = dersimonian_laird(own["standardised"].to_list(), own["standardised_se"].to_list())
    assert {name: row[name] for name in expected} == pytest.approx(expected)
    assert row["effect"] * (1, -1)[positive] > 1.5


def test_features_are_matched_by_symbol_and_in_any_letter_case(studies):
    genes = studies[0].features
    probes = names_frame("feature", [f"probe_{n}" for n in range(80)])
    twice = np.repeat(studies[0].X, 2, axis=1)
    annotated = probes.with_columns(symbol=pl.Series(np.repeat(genes, 2)))
    platforms = [
        replace(studies[0], X=twice, var=annotated),
        replace(studies[1], X=np.repeat(studies[1].X, 2, axis=1), var=probes),
        replace(studies[2], var=names_frame("feature", [name.upper() for name in genes])),
    ]
    found, plain = (pooled(each).effects.sort("feature") for each in (platforms, studies))
    assert found["feature"].equals(plain["feature"])
    np.testing.assert_allclose(found["effect"], plain["effect"], atol=1e-4)


def test_a_study_without_signal_counts_and_one_that_cannot_tell_does_not(studies):
    studies[1] = relabelled(studies[1], np.random.default_rng(0).permutation(studies[1].y))
    studies[2] = studies[2].with_role("batch", studies[2].y)
    found = pooled(studies)
    assert found.included == [True, True, False]
    row = found.effects.filter(feature="planted_0").row(0, named=True)
    assert row["datasets"] == ["cohort_1", "cohort_2"]
    assert row["i2"] > 0.8
    assert pooled(studies[1:]).effects is None


def test_studies_that_cannot_be_compared_are_refused(studies):
    renamed = relabelled(studies[1], [name.replace("class", "type") for name in studies[1].y])
    with pytest.raises(InputError, match=r"classes do not match.*cohort_2 has type_0"):
        pooled([studies[0], renamed])
    studies[1].X[3] = 2 * studies[0].X[5]
    with pytest.raises(InputError, match="sample_5 of cohort_1 is sample_33 of cohort_2"):
        pooled(studies)
