import numpy as np
import pytest
from scipy import stats

from fsrank.metamodels import tables
from fsrank.model_selection.protocols import PAPER

RANDOM = np.random.default_rng(0)
SCORES = RANDOM.random((1, 40, 12))
NAMES = [f"set_{number}" for number in range(40)]


def trial(name, noise, scheme="ten_fold"):
    predicted = SCORES + RANDOM.normal(0, noise, (3, 40, 12))
    return tables.Trial(name, scheme, NAMES, predicted, SCORES)


def test_the_tests_are_scipys_with_the_dataset_as_the_unit_and_holms_steps():
    trials = [trial("a", 0.3), trial("b", 0.35), trial("c", 0.5)]
    tests = tables.paired_tests([*trials, trial("a", 0.3, "leave_one_out")])
    assert set(tests["n_datasets"]) == {40}
    a, b = trials[0].figures, trials[1].figures
    by_t, by_signs = tests.filter(metamodel_a="a", metamodel_b="b")["p_value"]
    assert by_t == pytest.approx(stats.ttest_rel(a["spearman"], b["spearman"]).pvalue)
    assert by_signs == pytest.approx(stats.wilcoxon(a["plc"], b["plc"], method="approx").pvalue)
    for metric in ("spearman", "plc"):
        raw, holm = tests.filter(metric=metric).sort("p_value")["p_value", "p_holm"]
        assert holm.to_list() == pytest.approx(np.maximum.accumulate(raw.to_numpy() * [3, 2, 1]))


def test_equal_metamodels_do_not_differ():
    assert tables.paired_tests([trial("a", 0), trial("b", 0)])["p_holm"].to_list() == [1, 1]


def test_the_summary_passes_over_datasets_whose_pairs_all_tie():
    scores = SCORES.copy()
    scores[0, 0] = 1
    figures = tables.Trial("a", "ten_fold", NAMES, trial("a", 0.3).predicted, scores).figures
    summary = tables.summary(figures).row(0, named=True)
    assert figures["spearman"][0] is None
    assert summary["n_datasets"] == 40
    assert summary["spearman_se"] == pytest.approx(stats.sem(figures["spearman"][1:]))


def test_recommendations_list_each_datasets_pairs_best_first():
    rows = tables.recommendations(trial("a", 0), PAPER.pairs).filter(dataset="set_7")
    assert rows["rank"].to_list() == list(range(1, 13))
    expected = [PAPER.pairs[index] for index in np.argsort(-SCORES[0, 7])]
    assert rows["selector", "classifier"].rows() == expected
