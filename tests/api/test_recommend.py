import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal
from repositories import quick_request, score, write_dataset

import fsrank
from fsrank.data.problem import prepare
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.recommendation import probed_ranking, recommend_pairs
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import PROTOCOLS
from fsrank.synthetic import planted

DATA = planted(40, 60, shift=1.5, imbalance=2)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize("model", ["probe", *METAMODELS])
def test_every_metamodel_ranks_every_pair_without_a_repository(protocol, model):
    result = fsrank.recommend(DATA.X, DATA.y, protocol=protocol, model=model)
    ranking, pairs = result.ranking, PROTOCOLS[protocol].pairs
    assert sorted(ranking["selector", "classifier"].rows()) == sorted(pairs)
    assert ranking["rank"].to_list() == list(range(1, len(pairs) + 1))
    assert (result.learned_from, result.left_out) == (114, [])
    assert result.similar["distance"].is_sorted()
    if model in ("probe", "instant"):
        assert ranking["expected_gap"].round(9).is_sorted()
        assert ranking["tied"][0]
        assert ranking["p_best"].sum() == pytest.approx(1)


def test_more_repeats_narrow_the_intervals():
    results = [fsrank.recommend(DATA, protocol="paper", probe_repeats=n) for n in (0, 1, 8)]
    widths = [(each.ranking["gap_high"] - each.ranking["gap_low"]).mean() for each in results]
    assert widths == sorted(widths, reverse=True)
    assert [each.model for each in results] == ["instant", "probe", "probe"]
    assert [each.ranking["repeats"].min() for each in results] == [None, 1, 8]


def test_the_probe_finds_the_classifier_that_sees_a_difference_in_spread():
    random = np.random.default_rng(0)
    y = np.arange(60) % 2
    X = random.normal(size=(60, 20)) * (1 + 2 * y[:, None])
    ranking = fsrank.recommend(X, y, protocol="paper").ranking
    assert set(ranking["classifier"][:4]) == {"naive_bayes"}
    assert not ranking["tied"][4:].any()


def test_threads_change_nothing():
    with ThreadPoolExecutor(2) as pool:
        one, two = pool.map(lambda n: fsrank.recommend(DATA, threads=n).ranking, (1, 2))
    assert_frame_equal(one, two, check_exact=True)


@pytest.mark.parametrize("protocol", PROTOCOLS)
@pytest.mark.parametrize(
    "X",
    [DATA.X[:, :1], np.ones((40, 3)), np.where(DATA.X > 6, DATA.X, np.nan)],
    ids=["one feature", "constant", "missing"],
)
def test_awkward_data_gets_finite_gaps(X, protocol):
    ranking = fsrank.recommend(X, DATA.y, protocol=protocol, probe_repeats=1).ranking
    assert ranking["gap_high"].is_finite().all()


def test_a_repositorys_datasets_are_learned_from_but_never_for_themselves(tmp_path):
    mine = write_dataset(tmp_path / "inbox" / "mine.csv")
    score(quick_request(tmp_path))
    options = {"protocol": "paper", "probe_repeats": 0, "home": tmp_path}
    new = fsrank.recommend(planted(20, 12, n_planted=2, seed=1), **options)
    assert (new.learned_from, new.own_datasets) == (115, 1)
    assert new.similar["dataset", "starter"].row(0) == ("mine", False)
    assert fsrank.recommend(mine.X[2:], mine.y[2:], **options).left_out == ["mine"]
    assert fsrank.recommend(DATA, **options | {"protocol": "standard"}).own_datasets == 0
    assert fsrank.recommend(DATA, **options | {"model": "network"}).learned_from == 114


def test_a_named_study_is_left_out():
    result = fsrank.recommend(DATA, probe_repeats=0, study="Yachida_Erawijantari")
    assert result.left_out == ["mtb_erawijantari", "mtb_yachida"]
    assert result.learned_from == 112


def test_stored_weights_are_not_used_on_a_study_that_they_saw():
    seen, unseen = (
        fsrank.recommend(DATA, protocol="paper", model="lambdarank", study=study).ranking
        for study in (None, "dataset_colon_alon")
    )
    assert not seen.equals(unseen)


def test_a_known_dataset_gets_the_prediction_made_without_its_study(shared, monkeypatch):
    data = fsrank.read(shared / "corpus" / "paper" / "dataset_colon_alon.txt.gz")
    unstored = replace(starter(PROTOCOLS["paper"]), held_out={})
    refitted = recommend_pairs(prepare(data), unstored, "network").ranking
    monkeypatch.setitem(sys.modules, "tensorflow", None)
    assert_frame_equal(fsrank.recommend(data, protocol="paper", model="network").ranking, refitted)
    with pytest.raises(ImportError):  # a further study to leave out calls for a new fit
        fsrank.recommend(data, protocol="paper", model="network", study="dataset_liver_ye")


def test_a_known_dataset_is_recognised_in_part_and_with_shuffled_labels(shared):
    data = fsrank.read(shared / "corpus" / "paper" / "dataset_colon_alon.txt.gz")
    y = np.random.default_rng(0).permutation(data.y)
    for X in (data.X[::2], np.log(data.X[::2]), data.X[::2, ::-1]):
        result = fsrank.recommend(X, y[::2], probe_repeats=0)
        assert result.left_out == ["dataset_colon_alon"]
        assert "dataset_colon_alon" not in result.similar["dataset"]


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_the_starter_is_what_this_code_computes(shared, protocol):
    """If not, run benchmarks/starter.py again."""
    problem = prepare(fsrank.read(shared / "corpus" / "extra" / "mirna_cervical.parquet"))
    (known,) = (k for k in starter(protocol).knowledge.datasets if k.name == problem.name)
    assert known.fingerprint == problem.fingerprint
    assert known.metafeatures == pytest.approx(describe(problem), rel=0.02)
    quick = [pair for pair in protocol.pairs if pair.selector == "fisher"]
    scores = score_pairs(problem, protocol, range(protocol.repeats), pairs=quick).mean_curves
    expected = known.scores[list(map(protocol.pairs.index, quick))]
    assert scores.max(axis=1) == pytest.approx(expected, abs=0.015)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"model": "oracle"}, "Choose from: probe, random"),
        ({"probe_repeats": -1}, "0 or more"),
        ({"probe_repeats": 1.5}, "0 or more"),
        ({"model": "knn", "probe_repeats": 2}, "runs no probe"),
        ({"protocol": "best"}, "no protocol"),
    ],
)
def test_a_wrong_option_is_named(options, message):
    with pytest.raises(fsrank.InputError, match=message):
        fsrank.recommend(DATA, **options)


def test_recommending_imports_no_heavy_library():
    script = """
import sys, fsrank, fsrank.synthetic
data = fsrank.synthetic.planted(40, 10, n_planted=5, shift=4)
for model in ("instant", "network", "lambdarank_tuned", "probe"):
    assert "numba" not in sys.modules
    fsrank.recommend(data, model=model)
print(*{"sklearn", "lightgbm", "optuna", "tensorflow", "pandas", "scipy.stats"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_command_prints_the_same_ranking_as_text_and_json(cli, tmp_path):
    file = tmp_path / "[bold]mine.csv"
    pl.DataFrame(DATA.X, DATA.features).with_columns(label=pl.Series(DATA.y)).write_csv(file)
    expected = fsrank.recommend(replace(DATA, name="other"), protocol="paper").ranking
    assert_frame_equal(
        pl.DataFrame(cli("recommend", file, "--protocol", "paper", "--json").json["ranking"]),
        expected,
    )
    text = cli("recommend", file, "--protocol", "paper", "--top", 2).stdout
    assert f"[bold]mine: Use {expected['classifier'][0]} on the top " in text
    assert "10 more pairs" in text
    assert "gap" not in cli("recommend", file, "--model", "network").stdout
    assert not (tmp_path / "default-home").exists()


def test_the_pick_is_the_first_pair_and_an_analysis_gets_the_same():
    result = fsrank.recommend(DATA)
    first, pick = result.ranking.row(0, named=True), result.pick
    assert (pick.selector, pick.classifier) == (first["selector"], first["classifier"])
    assert (pick.expected_loss, result.verdict) == (first["expected_gap"], "signal")
    assert f"lose {pick.expected_loss:.3f} in Gmean" in result.advice
    assert f"no proven winner: {result.ranking['tied'].sum() - 1} of" in result.advice
    assert probed_ranking(prepare(DATA), None).pick == pick


@pytest.mark.parametrize("probe_repeats", [None, 0])
def test_without_signal_no_pair_is_advised(probe_repeats):
    result = fsrank.recommend(planted(30, 50, shift=0), probe_repeats=probe_repeats)
    assert (result.pick, result.verdict, len(result.ranking)) == (None, "no signal", 77)
    assert result.advice.startswith("No pair is advised: no signal")
    with pytest.warns(fsrank.DataWarning, match="No pair is advised"):
        result.estimator()


@pytest.mark.filterwarnings("ignore::fsrank.DataWarning")
def test_the_instant_answer_takes_no_batch_for_signal():
    y = np.arange(100) % 2
    batches = np.where(np.arange(100) < 10, 1 - y, y)
    X = np.random.default_rng(0).normal(size=(100, 30)) + 3 * batches[:, None]
    assert fsrank.recommend(X, y, batches="none", probe_repeats=0).pick
    assert fsrank.recommend(X, y, batches=batches, probe_repeats=0).pick is None


def test_a_large_study_tries_every_pair_on_one_fold_and_still_finds_the_best():
    y = np.arange(1000) % 2
    X = np.random.default_rng(0).normal(size=(1000, 4)) * (1 + y[:, None]) + y[:, None] / 3
    result = fsrank.recommend(X, y, protocol="paper")
    assert result.method.startswith("one fold of")
    assert result.pick.classifier == "naive_bayes"
    assert set(result.ranking["repeats"]) == {0, 1}
    assert result.evaluation.scores["classifier"][0] == "naive_bayes"


def test_a_cohort_of_the_starter_takes_its_whole_study_with_it(shared):
    matrix = pl.read_parquet(shared / "studies" / "crc_metagenomes" / "matrix.parquet")
    X = matrix.drop("sample")[-20:].to_numpy()
    left_out = fsrank.recommend(X, np.arange(20) % 2, probe_repeats=0, subjects="none").left_out
    cohorts = [f"crc_metagenomes_{each}" for each in ("at", "cn", "de", "us")]
    assert left_out == ["metaml_colorectal", *cohorts]
