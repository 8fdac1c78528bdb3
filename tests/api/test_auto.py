from dataclasses import replace

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.utils.estimator_checks import check_estimator

import fsrank
from fsrank.analysis.performance import nested, outer_splitters
from fsrank.analysis.study import AnalysisSettings, learners_for
from fsrank.api.analysis import ensemble_settings
from fsrank.data.problem import prepare
from fsrank.metamodels import recommendation
from fsrank.model_selection.splitters import LeaveBatchesOut
from fsrank.synthetic import planted


def nested_estimate(problem, max_features=None):
    settings = AnalysisSettings(ensemble_settings(0, max_features, None))
    model = "ensemble", learners_for(problem, settings.ensemble)["ensemble"]
    (test,) = outer_splitters(problem, 0).items()
    return nested(problem, model, test, settings.target(problem))[0].estimate


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_classifier():
    check_estimator(fsrank.AutoClassifier())


@pytest.mark.parametrize("kind", ["log", "counts", "compositions", "intensities"])
def test_it_learns_uneven_classes_of_every_kind(kind):
    data = planted(400, 300, 3, 15, 1.8, kind, imbalance=4, missing=0.001)
    model = fsrank.AutoClassifier(random_state=0).fit(data.X[:80], data.y[:80])
    right = model.predict(data.X[80:]) == data.y[80:]
    assert min(right[data.y[80:] == name].mean() for name in model.classes_) > 0.75
    assert model.members_["weight"].sum() == pytest.approx(1)


def test_on_noise_it_claims_no_certainty():
    data = planted(300, 500, 2, 0)
    model = fsrank.AutoClassifier(random_state=0).fit(data.X[:60], data.y[:60])
    assert np.abs(model.predict_proba(data.X[60:]) - 0.5).mean() < 0.15


@pytest.mark.parametrize("kind", ["log", "counts", "compositions"])
@pytest.mark.parametrize("most", [1, 6])
def test_a_panel_needs_no_other_feature_even_to_normalise(kind, most):
    data = planted(200, 300, 2, 8, 3.0, kind)
    X = pl.DataFrame(data.X, schema=data.features)
    model = fsrank.AutoClassifier(max_features=most, random_state=0).fit(X[:60], data.y[:60])
    assert len(model.features_) == model.get_support().sum() == most
    probabilities = model.predict_proba(X[60:])
    assert np.array_equal(model.predict_proba(X[60:, model.features_[::-1]]), probabilities)
    assert model.score(X[60:], data.y[60:]) > (0.9 if most > 1 else 0.75)
    if kind == "counts" and most > 1:
        assert np.allclose(model.predict_proba(X[60:] * 10), probabilities, atol=1e-4)


def test_a_class_of_one_sample_stays():
    data = planted(30, 50)
    y = np.r_[data.y[:-1], ["rare"]]
    assert "rare" in fsrank.AutoClassifier().fit(data.X, y).classes_


def test_threads_change_nothing():
    data = planted(40, 100)
    one, two = (fsrank.AutoClassifier(random_state=1, n_jobs=n).fit(data.X, data.y) for n in (1, 2))
    assert np.array_equal(one.predict_proba(data.X), two.predict_proba(data.X))


def test_bad_input_is_refused():
    data = planted(20, 10, n_planted=2)
    with pytest.raises(ValueError, match="different indexes"):
        fsrank.AutoClassifier().fit(pd.DataFrame(data.X), pd.Series(data.y)[::-1])
    with pytest.raises(ValueError, match="max_features"):
        fsrank.AutoClassifier(max_features=0).fit(data.X, data.y)


@pytest.mark.parametrize("max_features", [None, 5])
def test_the_nested_figure_is_at_chance_on_replicated_noise(max_features):
    rng, subjects, figures = np.random.default_rng(0), np.repeat(np.arange(24), 2), []
    for _ in range(3):
        X = rng.normal(size=(24, 200))[subjects] + 0.1 * rng.normal(size=(48, 200))
        data = replace(planted(48, 200), X=X).with_role(
            "label", (subjects % 2).astype(str).astype(object)
        )
        problem = prepare(data.with_role("subject", subjects.astype(str).astype(object)))
        figures.append(nested_estimate(problem, max_features).balanced_accuracy)
    assert np.mean(figures) < 0.62


def test_no_fold_learns_from_its_own_study(shared, monkeypatch):
    data = fsrank.read(shared / "corpus" / "paper" / "dataset_glioma_rickman.txt.gz")
    shuffled = replace(data, name="mine").with_role(
        "label", np.random.default_rng(0).permutation(data.y)
    )
    left_out, prior = [], recommendation._prior

    def spy(knowledge, others, described):
        left_out.append([knowledge.datasets[row].name for row in np.flatnonzero(~others)])
        return prior(knowledge, others, described)

    monkeypatch.setattr(recommendation, "_prior", spy)
    result = nested_estimate(prepare(shuffled))
    assert result.low < 0.5 < result.high
    assert len(left_out) == 20
    assert all("dataset_glioma_rickman" in names for names in left_out)


def test_a_batch_that_goes_with_the_class_is_not_learned():
    rng, y = np.random.default_rng(0), np.arange(400) % 2
    batches = np.where(rng.random(400) < 0.85, y, 1 - y)
    X = rng.normal(size=(400, 100)) + np.outer(batches, rng.normal(size=100))
    blind, told = (
        fsrank.AutoClassifier(random_state=0).fit(X[:100], y[:100], batches=given)
        for given in (None, batches[:100])
    )
    assert np.mean(blind.predict(X[100:]) == batches[100:]) > 0.9
    chances = told.predict_proba(X[100:])[:, 1]
    assert abs(chances[batches[100:] == 1].mean() - chances[batches[100:] == 0].mean()) < 0.15


def test_a_subject_leaves_with_each_of_its_batches():
    names = np.array(list("abc") * 20, object)
    subjects = (np.arange(60) // 2).astype(str).astype(object)
    problem = prepare(planted().with_role("batch", names).with_role("subject", subjects))
    (folds,) = LeaveBatchesOut(names).split(problem)
    assert [set(names[split.test]) for split in folds] == [{"a"}, {"b"}, {"c"}]
    assert not any(set(subjects[split.train]) & set(subjects[split.test]) for split in folds)
