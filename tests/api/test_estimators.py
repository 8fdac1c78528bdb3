"""What every estimator shares, and `Signature`, `Pair` and `load`."""

from math import log2

import numpy as np
import polars as pl
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.svm import SVC
from sklearn.utils.estimator_checks import check_estimator

import fsrank
from fsrank.synthetic import planted

pytestmark = pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
ESTIMATORS = [fsrank.AutoClassifier, fsrank.Signature, fsrank.Pair]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("kind", [fsrank.Signature, fsrank.Pair])
def test_it_is_a_scikit_learn_classifier(kind):
    check_estimator(kind())


@pytest.mark.parametrize("kind", ESTIMATORS)
def test_it_refuses_what_the_command_refuses(kind):
    data = planted(90, 60, 2, 4, 3.0)
    model, new = kind(random_state=0).fit(data.X[:60], data.y[:60]), data.X[60:].copy()
    assert model.score(new, data.y[60:]) > 0.85
    with pytest.raises(fsrank.InputError, match=r"different scale.*--adapt"):
        model.predict(np.exp2(new))
    new[:, [data.features.index(f"planted_{number}") for number in range(3)]] = np.nan
    with pytest.raises(fsrank.InputError, match=r"blank in every sample|have no values"):
        model.predict(new)


@pytest.mark.parametrize("kind", ["log", "counts", "intensities", "compositions"])
def test_the_formula_gives_what_predict_does_from_a_file(kind, tmp_path):
    data = planted(50, 150, 2, 6, 2.0, kind)
    model = fsrank.Signature(6, random_state=0).fit(data)
    model.save(tmp_path / "model.fsrank")
    said = fsrank.predict(tmp_path / "model.fsrank", data).predictions[f"p_{model.positive_}"]
    samples = [dict(zip(data.features, values, strict=True)) for values in data.X]
    odds = np.exp([eval(model.formula_, {"log2": log2, "x": x}) for x in samples])
    assert said.to_numpy() == pytest.approx(odds / (1 + odds), abs=1e-6)
    assert fsrank.load(tmp_path / "model.fsrank").formula_ == model.formula_
    assert len(model.features_) <= 6


def test_a_loaded_model_takes_frames_arrays_and_anndata(tmp_path):
    data = planted(40, 30)
    fitted = fsrank.AutoClassifier(random_state=0).fit(data.to_anndata(), "label")
    fitted.save(tmp_path / "model.fsrank")
    model, frame = fsrank.load(tmp_path / "model.fsrank"), pl.DataFrame(data.X, data.features)
    for X in (data.X, frame[:, ::-1], data.to_anndata()):
        assert model.predict_proba(X) == pytest.approx(fitted.predict_proba(data))


def test_covariates_are_given_again_to_predict():
    data, age = planted(120, 20, n_planted=0), np.random.default_rng(0).normal(size=120)
    known, new = ({"age": age[rows]} for rows in (slice(80), slice(80, None)))
    model = fsrank.AutoClassifier(random_state=0).fit(data.X[:80], age[:80] > 0, covariates=known)
    assert np.mean(model.predict(data.X[80:], covariates=new) == (age[80:] > 0)) > 0.85
    with pytest.raises(fsrank.InputError, match="needs the covariate"):
        model.predict(data.X[80:])


def test_a_recommendation_and_any_other_pair_can_be_fitted():
    data = planted(80, 60, shift=3)
    recommendation = fsrank.recommend(data, probe_repeats=0)
    first = recommendation.estimator()
    assert (first.selector, first.classifier) == recommendation.ranking[
        "selector", "classifier"
    ].row(0)
    for pair in (
        first,
        fsrank.Pair(SelectKBest(), SVC(), 5),
        fsrank.Pair("chi2", "knn", 5, protocol="paper"),
    ):
        assert pair.fit(data.X[:50], data.y[:50]).score(data.X[50:], data.y[50:]) > 0.9


def test_the_cutoff_and_a_prevalence_do_what_they_say():
    data = planted(2100, 40, 2, 6, 0.8)
    model = fsrank.Signature(random_state=0).fit(data.X[:300], data.y[:300])
    equal, rare = (
        fsrank.predict(model, data.X[300:], data.y[300:], prevalence=p) for p in (None, 0.1)
    )
    assert equal.validation.assessment.at_cutoff["specificity"].estimate == pytest.approx(
        0.9, abs=0.05
    )
    p, q = (each.predictions[f"p_{model.positive_}"].to_numpy() for each in (equal, rare))
    assert q / (1 - q) == pytest.approx(p / (1 - p) / 9)
    assert equal.predictions["at_cutoff"].equals(rare.predictions["at_cutoff"])
