import numpy as np
import pytest
from samples import labelled
from sklearn.ensemble import RandomForestClassifier

from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import LEAF, Cases, ForestSettings, grow
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.forest.ranks import rank_columns, values_by_rank
from fsrank.methods.forest.voting import fit_forest


def cases_of(X, y, groups=None):
    return Cases(rank_columns(X), y, np.arange(len(y)) if groups is None else groups)


def trees_of(cases, settings, seed=0):
    (trees,) = grow(cases, settings, np.random.default_rng(seed), lambda trees, _: trees)
    return trees


def impurity(y, weights):
    totals = np.bincount(y, weights)
    return totals.sum() - (totals**2).sum() / totals.sum()


def plain_gain(y, weights, left):
    return impurity(y, weights) - sum(impurity(y[side], weights[side]) for side in (left, ~left))


def plain_best_gain(ranks, y, weights):
    cuts = ((column <= cut) for column in ranks.T for cut in np.unique(column)[:-1])
    return max((plain_gain(y, weights, left) for left in cuts), default=None)


@pytest.mark.parametrize(
    ("n_samples", "n_features", "n_classes", "sparse", "group_size"),
    [(40, 37, 2, False, 1), (45, 5, 3, True, 1), (60, 3, 10, False, 3), (300, 2, 70, True, 1)],
)
def test_each_split_is_the_best_one(n_samples, n_features, n_classes, sparse, group_size):
    X, y = labelled(n_samples, n_features, n_classes, sparse=sparse)
    cases = cases_of(X, y, np.arange(n_samples) // group_size)
    trees = trees_of(cases, ForestSettings(trees=4, candidates=n_features))

    def check(index, rows, weights):
        node, ranks = trees.nodes[index], cases.ranks[rows]
        best = plain_best_gain(ranks, y[rows], weights[rows])
        if node["feature"] == LEAF:
            assert node["child"] in y[rows]
            assert len(set(y[rows])) == 1 or best is None
            return
        column = ranks[:, node["feature"]]
        left = column <= node["low"]
        assert (node["low"], node["high"]) == (column[left].max(), column[~left].min())
        assert plain_gain(y[rows], weights[rows], left) == pytest.approx(best, rel=1e-5, abs=1e-6)
        assert node["gain"] == pytest.approx(best, rel=1e-5, abs=1e-6)
        check(node["child"], rows[left], weights)
        check(node["child"] + 1, rows[~left], weights)

    for root, draws in zip(trees.roots, trees.draws, strict=False):
        assert draws.sum() == len(draws)
        weights = draws[cases.groups].astype(float)
        check(root, np.flatnonzero(weights), weights)


def test_a_sample_drawn_many_times_keeps_its_weight():
    X, y = labelled(12, 4)
    cases = cases_of(X, y)
    trees = trees_of(cases, ForestSettings(trees=3000, candidates=4))
    heavy = [tree for tree, draws in enumerate(trees.draws) if draws.max() > 4]
    assert heavy
    for tree in heavy:
        nodes = trees.nodes[trees.roots[tree] : trees.roots[tree + 1]]
        assert nodes["gain"].sum() == pytest.approx(impurity(y, trees.draws[tree]), abs=1e-4)


@pytest.mark.parametrize(("n_classes", "sparse"), [(2, False), (4, True)])
def test_gini_importance_is_as_close_to_scikit_learn_as_another_seed(n_classes, sparse):
    X, y = labelled(60, 400, n_classes, sparse=sparse)
    theirs = [
        RandomForestClassifier(400, max_features=50, random_state=seed)
        .fit(X, y)
        .feature_importances_
        for seed in (0, 1)
    ]
    ours = gini_importance(cases_of(X, y), ForestSettings(400, 50), np.random.default_rng(0))
    correlations = np.corrcoef([ours, *theirs])
    assert correlations[0, 1:].mean() > correlations[1, 2] - 0.02


def test_column_position_gives_no_advantage():
    rng = np.random.default_rng(0)
    y = np.arange(40) % 2
    on_noise, on_copies = np.zeros(300), np.zeros(300)
    for _ in range(30):
        X = rng.normal(size=(40, 300))
        on_noise += gini_importance(cases_of(X, y), ForestSettings(200, 100), rng)
        copies = np.repeat(X[:, :1] + y[:, None], 300, axis=1)
        on_copies += gini_importance(cases_of(copies, y), ForestSettings(200, 100), rng)
    for importance, tolerance in ((on_noise, 0.2), (on_copies, 0.1)):
        by_third = importance.reshape(3, -1).mean(axis=1)
        assert by_third == pytest.approx(importance.mean(), rel=tolerance)


@pytest.mark.parametrize(("n_samples", "n_features", "n_trees"), [(50, 14, 1500), (200, 3, 400)])
def test_permutation_importance_matches_a_plain_one(n_samples, n_features, n_trees):
    """With few features, each splits many times on one way down a tree."""
    X, y = labelled(n_samples, n_features, 3)
    cases, settings = cases_of(X, y), ForestSettings(n_trees, 3)
    trees, rng = trees_of(cases, settings), np.random.default_rng(1)

    def predict(root, ranks):
        nodes = trees.nodes[np.full(len(ranks), root)]
        while (inner := np.flatnonzero(nodes["feature"] != LEAF)).size:
            at = nodes[inner]
            right = ranks[inner, at["feature"]] > (at["low"] + at["high"]) / 2
            nodes[inner] = trees.nodes[at["child"] + right]
        return nodes["child"]

    lost = np.zeros((settings.trees, n_features))
    for tree, draws in enumerate(trees.draws):
        ranks, labels = cases.ranks[draws == 0], y[draws == 0]
        variants = np.repeat(ranks[None], n_features + 1, axis=0)
        for feature in range(n_features):
            variants[feature, :, feature] = rng.permutation(ranks[:, feature])
        guesses = predict(trees.roots[tree], variants.reshape(-1, n_features))
        accuracy = (guesses.reshape(n_features + 1, -1) == labels).mean(axis=1)
        lost[tree] = accuracy[-1] - accuracy[:-1]
    plain = lost.mean(axis=0) / lost.std(axis=0) * np.sqrt(settings.trees)
    ours = permutation_importance(cases, settings, np.random.default_rng(0))
    assert plain.max() > 15
    assert ours == pytest.approx(plain, abs=3, rel=0.1)


def test_replicates_of_a_subject_do_not_vouch_for_noise():
    rng = np.random.default_rng(0)
    groups = np.repeat(np.arange(20), 4)
    X = rng.normal(size=(20, 50))[groups] + 0.01 * rng.normal(size=(80, 50))
    settings = ForestSettings(500, 7)
    assert permutation_importance(cases_of(X, groups % 2), settings, rng).mean() > 3
    assert permutation_importance(cases_of(X, groups % 2, groups), settings, rng).mean() < 0.5


def test_votes_match_scikit_learn():
    X, y = labelled(500, 12, 3)
    cases = cases_of(X[:300], y[:300])
    values = values_by_rank(X[:300], cases.ranks)
    forest = fit_forest(cases, values, ForestSettings(500, 3), np.random.default_rng(0))
    theirs = RandomForestClassifier(500, max_features=3, random_state=0).fit(X[:300], y[:300])
    assert np.abs(forest.votes(X[300:], 3) - theirs.predict_proba(X[300:])).mean() < 0.02


def test_threads_change_nothing():
    cases = cases_of(*labelled(400, 40))
    one, two = (
        permutation_importance(cases, ForestSettings(600, 6, threads), np.random.default_rng(0))
        for threads in (1, 2)
    )
    assert np.array_equal(one, two)


def test_constant_candidates_end_a_tree_only_as_ranger_grows_it():
    y = (np.arange(60) < 6).astype(int)
    cases = cases_of(np.column_stack([y, np.zeros((60, 19))]), y)
    persistent, ranger = (
        trees_of(cases, ForestSettings(200, 1, as_ranger=r)) for r in (False, True)
    )
    assert (persistent.nodes[persistent.roots[:-1]]["feature"] == 0).mean() > 0.98
    roots = ranger.nodes[ranger.roots[:-1]]
    assert (roots["feature"] == LEAF).mean() > 0.85
    assert not roots["child"][roots["feature"] == LEAF].any()
