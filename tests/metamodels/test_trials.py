from dataclasses import replace

import lightgbm
import numpy as np
import pytest
from metamodel_fixtures import knowledge

from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter
from fsrank.metamodels.trees import sum_of_trees, tree_arrays
from fsrank.metamodels.trials import fit_and_try
from fsrank.model_selection.protocols import PAPER

LEARNERS = ["knn", "lambdarank", "lambdarank_tuned", "network", "instant", "probe"]


def tried(base, evaluated, names=METAMODELS, threads=None):
    trials = fit_and_try(base, evaluated, [METAMODELS[name] for name in names], threads)[1]
    return {trial.metamodel: trial for trial in trials if trial.scheme == "leave_one_out"}


@pytest.fixture(scope="module")
def base():
    """The first dataset and the last are of one study."""
    made = knowledge(40)
    first, *middle, last = made.datasets
    return replace(made, datasets=(replace(first, study="s"), *middle, replace(last, study="s")))


@pytest.fixture(scope="module")
def trials(base):
    return tried(base, 8, threads=2)


@pytest.mark.parametrize("name", LEARNERS)
def test_each_classifier_finds_a_pattern_that_the_baselines_miss(trials, name):
    learned, average = trials[name].figures, trials["average_rank"].figures
    assert learned["spearman"].mean() > max(0.5, average["spearman"].mean() + 0.2)
    assert learned["plc"].mean() < average["plc"].mean() / 2


def test_the_random_order_measures_chance(trials):
    assert abs(trials["random"].figures["spearman"].mean()) < 0.05


def test_neither_the_held_out_studys_scores_nor_the_threads_change_its_recommendation(base, trials):
    changed = tuple(
        replace(known, scores=1 - known.scores) if known.study else known for known in base.datasets
    )
    again = tried(replace(base, datasets=changed), 8, threads=1)
    assert set(again) == {*METAMODELS, "probe"}
    for name, trial in again.items():
        before, after = trials[name].predicted[0], trial.predicted[0]
        assert np.array_equal(before[0], after[0]), name
        assert name == "random" or not np.array_equal(before[1:], after[1:]), name


def test_with_scores_shuffled_across_datasets_no_instant_model_beats_the_average_rank():
    real = starter(PAPER).knowledge
    names = ["average_rank", "knn", "network", "instant"]

    def mean_spearman(scores):
        datasets = (replace(k, scores=s) for k, s in zip(real.datasets, scores, strict=True))
        trials = tried(replace(real, datasets=tuple(datasets)), 19, names)
        return [trials[name].figures["spearman"].mean() for name in names]

    shuffles = [np.random.default_rng(seed).permutation(real.scores) for seed in range(6)]
    average, *learned = np.mean([mean_spearman(scores) for scores in shuffles], axis=0)
    assert max(learned) < average + 0.02
    assert mean_spearman(real.scores)[-1] > average + 0.25


def test_the_probe_is_tried_only_where_repeats_are_left_to_check_it(base):
    first, *others = base.datasets
    single = replace(first.evaluation, curves={"gmean": first.evaluation.curves["gmean"][:1]})
    short = replace(base, datasets=(replace(first, evaluation=single), *others))
    assert tried(short, 3, ["instant"])["probe"].datasets == ["set_1", "set_2"]
    assert "probe" not in tried(short, 1, ["instant"])


@pytest.mark.parametrize("rows", [5, 300], ids=["too few to split", "deep"])
def test_the_tree_arrays_predict_as_lightgbm_does(rows):
    X = np.random.default_rng(0).normal(size=(rows, 4)).round(1)
    settings = {"verbosity": -1, "num_threads": 1}
    booster = lightgbm.train(settings, lightgbm.Dataset(X, X[:, 0] * X[:, 1]), 20)
    assert sum_of_trees(tree_arrays(booster.model_to_string()), X) == pytest.approx(
        booster.predict(X)
    )


def test_a_dataset_that_lacks_metafeatures_spoils_no_prediction_for_another(base):
    *others, last = base.datasets
    partial = replace(base, datasets=(*others, replace(last, metafeatures={})))
    for trial in tried(partial, 3, ["knn", "instant"]).values():
        assert trial.figures["spearman"].min() > 0.5
