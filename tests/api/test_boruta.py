import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import binom
from sklearn.ensemble import RandomForestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

import fsrank
from fsrank.methods.selectors.shadows import with_shadows
from fsrank.synthetic import planted

DATA = planted(80, 60, 2, 6, 2.5)
IS_PLANTED = np.char.startswith(DATA.features, "planted")


@pytest.mark.filterwarnings("ignore")
def test_it_is_a_scikit_learn_selector():
    check_estimator(fsrank.Boruta(n_estimators=50, max_runs=20))


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_masks_ranks_and_names_agree(frame):
    X = frame(dict(zip(DATA.features, DATA.X.T, strict=True)))
    pipeline = make_pipeline(fsrank.Boruta(random_state=0), GaussianNB()).fit(X, DATA.y)
    boruta = pipeline[0]
    support = boruta.get_support()
    assert support[IS_PLANTED].all()
    assert support.sum() <= 8
    assert boruta.get_feature_names_out().tolist() == np.array(DATA.features)[support].tolist()
    assert np.array_equal(boruta.transform(X), DATA.X[:, support])
    assert np.array_equal(boruta.decisions_ == "confirmed", support)
    by_importance = np.argsort(-boruta.importances_[support])
    assert boruta.ranking_[support][by_importance].tolist() == list(range(1, support.sum() + 1))


def test_decisions_follow_plain_binomial_tests_of_the_history():
    data = planted(50, 80, 2, 12, 0.9)
    boruta = fsrank.Boruta(random_state=0, n_estimators=100).fit(data.X, data.y)
    history, decisions = boruta.importance_history_, np.full(80, "tentative", object)
    hits = np.cumsum(history > boruta.shadow_history_[:, 2:], axis=0)
    for runs, (importances, so_far) in enumerate(zip(history, hits, strict=True), start=1):
        assert np.array_equal(np.isnan(importances), decisions == "rejected")
        undecided = decisions == "tentative"
        decisions[undecided & (80 * binom.sf(so_far - 1, runs, 0.5) < 0.01)] = "confirmed"
        decisions[undecided & (80 * binom.cdf(so_far, runs, 0.5) < 0.01)] = "rejected"
    assert boruta.n_iter_ == 99
    assert set(decisions) == {"confirmed", "tentative", "rejected"}
    assert np.array_equal(boruta.decisions_, decisions)

    fixed = fsrank.Boruta(random_state=0, n_estimators=100, rough_fix=True).fit(data.X, data.y)
    beats = np.nanmedian(history, axis=0) > np.median(boruta.shadow_history_[:, 2])
    assert np.array_equal(fixed.support_, boruta.support_ | (boruta.tentative_ & beats))
    assert not fixed.tentative_.any()


@pytest.mark.parametrize("estimator", [None, RandomForestClassifier(10)])
def test_tentative_features_are_not_selected_when_nothing_is_rejected(estimator):
    boruta = fsrank.Boruta(estimator, max_runs=4, random_state=0).fit(DATA.X, DATA.y)
    assert boruta.tentative_.all()
    assert not boruta.get_support().any()


def test_all_confirmed_and_none_confirmed():
    assert fsrank.Boruta(random_state=0).fit(DATA.X[:, IS_PLANTED][:, :2], DATA.y).support_.all()
    nothing = fsrank.Boruta(random_state=0).fit(np.ones((80, 3)), DATA.y)
    assert (nothing.decisions_ == "rejected").all()


def test_the_boruta_package_agrees():
    settings = {"max_runs": 22, "random_state": 0}
    theirs = fsrank.Boruta(RandomForestClassifier(40), **settings).fit(DATA.X, DATA.y)
    ours = fsrank.Boruta(importance="gini", **settings).fit(DATA.X, DATA.y)
    assert theirs.support_.sum() >= 5
    assert np.count_nonzero(ours.support_ != theirs.support_) <= 1
    assert np.corrcoef(ours.importances_, theirs.importances_)[0, 1] > 0.95


def test_threads_change_nothing():
    one, two = (fsrank.Boruta(random_state=3, n_jobs=n).fit(DATA.X, DATA.y) for n in (1, 2))
    assert np.array_equal(one.importance_history_, two.importance_history_, equal_nan=True)


def test_misaligned_pandas_labels_are_refused():
    with pytest.raises(fsrank.InputError, match="different indexes"):
        fsrank.Boruta().fit(pd.DataFrame(DATA.X), pd.Series(DATA.y)[::-1])


def test_shadows_are_fresh_permutations_that_keep_subjects_whole():
    groups = np.tile(np.arange(10), 3)
    ranks = np.column_stack([groups, np.arange(30)]).astype(np.uint16)
    shadows = with_shadows(ranks, groups, np.random.default_rng(0))[:, 2:]
    assert np.array_equal(np.sort(shadows, axis=0), np.tile(np.sort(ranks, axis=0), 4))
    assert len(np.unique(shadows, axis=1).T) == 8
    assert np.array_equal(shadows[:10, ::2], shadows[10:20, ::2])


def test_decisions_agree_with_r(shared):
    name = "dataset_leukemia_golub"
    data = fsrank.read(shared / "corpus" / "paper" / f"{name}.txt.gz")
    fits = [fsrank.Boruta(random_state=seed).fit(data.X, data.y) for seed in range(3)]
    ours = [set(np.flatnonzero(fit.support_)) for fit in fits]
    runs = pl.read_csv(shared / "reference" / "r_boruta_decisions.csv")
    runs = runs.filter(dataset=name, decision="confirmed").partition_by("seed")
    sets = [set(run["feature_index"]) for run in runs]
    assert np.mean([len(a & b) / len(a | b) for a in ours for b in sets]) > 0.85
