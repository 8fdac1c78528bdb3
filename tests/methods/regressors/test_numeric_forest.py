import numpy as np
import pytest
from outcome_samples import drawn, numeric_training
from sklearn.ensemble import RandomForestRegressor

from fsrank.methods.forest.growing import LEAF, ForestSettings, grow
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.regressors.forest import forest
from fsrank.methods.selectors.boruta import BorutaSettings, run_boruta


def trees_of(cases, settings):
    (trees,) = grow(cases, settings, np.random.default_rng(0), lambda trees, _: trees)
    return trees


def squares(y, weights):
    return weights @ (y - np.average(y, weights=weights)) ** 2


def test_each_split_is_the_best_one_and_each_leaf_a_mean():
    X, y, batches = drawn("continuous", 50, 35)
    cases = numeric_training(X.round(), y, batches).cases
    trees = trees_of(cases, ForestSettings(trees=3, candidates=35))

    def check(index, rows, draws):
        node, ranks, y, weights = trees.nodes[index], cases.ranks[rows], cases.y[rows], draws[rows]
        if node["feature"] == LEAF:
            assert weights.sum() < 6 or len(set(y)) == 1
            assert node["child"] == pytest.approx(np.average(y, weights=weights), abs=0.51)
            return

        def gain(left):
            return squares(y, weights) - sum(squares(y[s], weights[s]) for s in (left, ~left))

        best = max(gain(column <= cut) for column in ranks.T for cut in np.unique(column)[:-1])
        left = ranks[:, node["feature"]] <= node["low"]
        assert weights.sum() >= 6
        assert [gain(left), node["gain"]] == pytest.approx([best, best], rel=1e-4)
        check(node["child"], rows[left], draws)
        check(node["child"] + 1, rows[~left], draws)

    for root, draws in zip(trees.roots, trees.draws, strict=False):
        check(root, np.flatnonzero(draws), draws.astype(float))


def test_predictions_are_as_close_to_scikit_learn_as_another_seed():
    X, y, batches = drawn("continuous", 400, 12)
    ours = forest(numeric_training(X[:200], y[:200], batches[:200]), np.array([12]))
    first, second = (
        RandomForestRegressor(max_features=4, min_samples_split=4, random_state=seed)
        .fit(X[:200], y[:200])
        .predict(X[200:])
        for seed in (0, 1)
    )
    distance = np.abs(ours.scores(X[200:])[0, :, 0] - first).mean()
    assert distance < 1.2 * np.abs(second - first).mean()


def test_permutation_importance_matches_a_plain_one():
    cases, settings = numeric_training(*drawn("continuous", 50, 8)).cases, ForestSettings(1000, 3)
    trees, rng = trees_of(cases, settings), np.random.default_rng(1)
    gained = np.zeros((settings.trees, 8))
    for tree, draws in enumerate(trees.draws):
        variants = np.repeat(cases.ranks[None, draws == 0], 9, axis=0)
        for feature in range(8):
            rng.shuffle(variants[feature, :, feature])
        ranks = variants.reshape(-1, 8)
        nodes = trees.nodes[np.full(len(ranks), trees.roots[tree])]
        while (inner := np.flatnonzero(nodes["feature"] != LEAF)).size:
            at = nodes[inner]
            right = ranks[inner, at["feature"]] > (at["low"] + at["high"]) / 2
            nodes[inner] = trees.nodes[at["child"] + right]
        errors = ((nodes["child"].reshape(9, -1) - cases.y[draws == 0]) ** 2).mean(axis=1)
        gained[tree] = errors[:-1] - errors[-1]
    plain = gained.mean(axis=0) / gained.std(axis=0) * np.sqrt(settings.trees)
    ours = permutation_importance(cases, settings, np.random.default_rng(0))
    assert plain.max() > 15
    assert np.abs(ours - plain).max() < 3


@pytest.mark.parametrize("kind", ["continuous", "survival"])
def test_boruta_confirms_what_matters_and_not_the_batch(kind):
    X, y, batches = drawn(kind, 400, 20, effect=1.5, n_batches=3)
    X[:, 5] += 3 * batches
    cases = numeric_training(X, y, batches).cases
    verdict = run_boruta(cases, BorutaSettings(iterations=25, trees=100), np.random.default_rng(0))
    assert np.flatnonzero(verdict.confirmed).tolist() == [0, 1, 2]
