import os
import subprocess
import sys
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from samples import labelled, problem_of
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.feature_selection import SelectKBest, f_classif
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import fsrank
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PAPER, STANDARD, Pair
from fsrank.model_selection.splitters import seed_for, splits

PROTOCOLS = pytest.mark.parametrize("protocol", [PAPER, STANDARD], ids=lambda each: each.name)


def test_a_paper_curve_equals_a_scikit_learn_pipeline():
    problem = problem_of(*labelled(50, 30, 3))
    ours = score_pairs(problem, PAPER, range(1), pairs=[Pair("fisher", "naive_bayes")])
    folds = splits(problem.y, problem.groups, 5, (*seed_for(problem, "paper", 0), 0))
    for size in (1, 7, 30):
        pipeline = make_pipeline(MinMaxScaler(), SelectKBest(f_classif, k=size), GaussianNB())
        gmeans = []
        for train, test, _ in folds:
            y = problem.y[test]
            right = pipeline.fit(problem.X[train], problem.y[train]).predict(problem.X[test]) == y
            gmeans.append(np.prod([max(right[y == c].mean(), 0.001) for c in range(3)]) ** (1 / 3))
        assert ours.mean_curves[0, size - 1] == pytest.approx(np.mean(gmeans))


@PROTOCOLS
def test_threads_ranges_and_other_pairs_change_nothing(protocol):
    problem = problem_of(*labelled(40, 150, 3))
    whole = score_pairs(problem, protocol, range(2), threads=1)
    parts = [score_pairs(problem, protocol, range(r, r + 1), threads=2) for r in range(2)]
    assert parts[0].extended(parts[1]).scores.equals(whole.scores)
    last = score_pairs(problem, protocol, range(2), pairs=protocol.pairs[-2:])
    assert np.array_equal(last.curves["gmean"], whole.curves["gmean"][:, -2:])
    other_seed = score_pairs(problem, protocol, range(1), seed=1)
    assert not np.array_equal(other_seed.mean_curves, parts[0].mean_curves)


def test_noise_scores_chance_unless_a_subject_is_on_both_sides():
    rng = np.random.default_rng(0)
    subjects = np.repeat(np.arange(40), 3)
    X = rng.normal(size=(40, 300))[subjects] + 0.1 * rng.normal(size=(120, 300))
    named, found, leaking = (
        score_pairs(problem_of(X, subjects % 2, given), STANDARD, range(1)).curves["auc"].mean()
        for given in (subjects, None, "none")
    )
    assert abs(named - 0.5) < 0.12
    assert abs(found - 0.5) < 0.12
    assert leaking > 0.85


@PROTOCOLS
@pytest.mark.parametrize("n_features", [1, 12])
def test_constant_negative_missing_and_few_features(protocol, n_features):
    X, y = labelled(24, n_features)
    X[:, 0] -= 9 * y
    X[:, 5:7], X[3, 0], X[1:, 8:9] = -1, np.nan, np.nan
    scores = score_pairs(problem_of(X, y), protocol, range(1)).scores
    assert scores["gmean"].is_finite().all()
    assert scores["gmean"].max() > 0.85
    assert scores["n_features"].max() <= n_features


def test_a_training_fold_may_lack_a_class():
    X, _ = labelled(12)
    problem = problem_of(X, np.arange(12) % 2)
    problem = replace(problem, outcome=replace(problem.outcome, codes=np.arange(12) // 11))
    scores = score_pairs(problem, STANDARD, range(1)).scores
    assert scores["balanced_accuracy"].max() <= 0.5


def test_users_add_their_own_methods():
    X, y = labelled(40, 60, shift=2)
    own = {"selectors": ["fisher", SelectKBest(), "boruta"], "repeats": 1}
    trees = {"extra": ExtraTreesClassifier(5), "lda": "lda"}
    scores = fsrank.evaluate(X, y, classifiers=trees, **own).scores
    assert scores.equals(fsrank.evaluate(X, y, classifiers=trees, **own).scores)
    assert scores.height == 6
    lda = dict(scores.filter(classifier="lda").select("selector", "auc").rows())
    assert lda["SelectKBest"] == lda["fisher"] > 0.9
    with pytest.raises(fsrank.InputError, match="relieff"):
        fsrank.evaluate(X, y, selectors=["relief"])


def test_python_callers_are_warned_of_what_is_left_out():
    X, y = labelled(30)
    with pytest.warns(UserWarning, match="Left out class 7"):
        fsrank.evaluate(X, np.r_[y[:-2], 7, 7], protocol="paper", repeats=1, outcome="classes")


def test_the_command(cli, tmp_path):
    X, y = labelled(30, 20, shift=3)
    pl.DataFrame(X).with_columns(label=np.array(["a", "b"])[y]).write_csv(tmp_path / "data.csv")
    arguments = ("evaluate", tmp_path / "data.csv", "--protocol", "paper", "--repeats", 2)
    expected = fsrank.evaluate(fsrank.read(tmp_path / "data.csv"), protocol="paper", repeats=2)
    assert cli(*arguments, "--json").json["scores"] == expected.scores.to_dicts()
    assert "overstate" in cli(*arguments).stdout
    assert "standard, paper" in cli(*arguments[:3], "other", ok=False).stderr


def test_a_processor_without_wide_vectors_gives_the_same_scores(tmp_path, cache):
    X, y = labelled(40, 150, 3)
    np.savez(tmp_path / "data.npz", X=X, y=y)
    program = (
        "import fsrank, numpy as np; data = np.load('data.npz');"
        "scores = fsrank.evaluate(**data, protocol='paper', repeats=1, threads=1);"
        "np.save('curves', scores.mean_curves)"
    )
    kernels = str(cache.mkdir("narrow-kernels"))  # compiled again only when their source changes
    plain = {"NUMBA_CPU_NAME": "generic", "NUMBA_CPU_FEATURES": "", "NUMBA_CACHE_DIR": kernels}
    subprocess.run(
        [sys.executable, "-c", program], env=os.environ | plain, cwd=tmp_path, check=True
    )
    ours = fsrank.evaluate(X, y, protocol="paper", repeats=1).mean_curves
    assert np.isclose(np.load(tmp_path / "curves.npy"), ours).mean() > 0.99


def test_scores_agree_with_the_reference(shared):
    name = "dataset_leukemia_armstrong"
    data = fsrank.read(shared / "corpus" / "paper" / f"{name}.txt.gz")
    reference = pl.read_csv(shared / "reference" / "pair_scores.csv").filter(dataset=name)
    both = fsrank.evaluate(data, protocol="paper").scores.join(
        reference, ["selector", "classifier"]
    )
    assert both.height == 12
    assert (both["gmean"] - both["gmean_right"]).abs().mean() < 0.012
