import numpy as np
import pytest
from sklearn.linear_model import Ridge

from fsrank._runtime.blocks import by_blocks
from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.folds import prepare_all
from fsrank.models.members import Recipe, fit_members
from fsrank.models.weighting import WEIGHTINGS, ridge
from fsrank.synthetic import planted


def training_of(data):
    return prepare_all(prepare(data), (0,)).training


@pytest.mark.parametrize("n_features", [8, 200])
def test_ridge_equals_scikit_learns(n_features):
    training = training_of(planted(45, n_features, 3, 4, imbalance=2)).standardised
    X, weights = training.X.astype(float), training.sample_weights
    penalty = np.mean(weights * np.sum(X**2, axis=1))
    plain = Ridge(alpha=penalty).fit(X, np.eye(3)[training.y], sample_weight=weights)
    np.testing.assert_allclose(
        ridge(training).scores(X)[0] / 4, plain.predict(X) - 1 / 3, atol=1e-4
    )


@pytest.mark.parametrize("name", ["difference", "ridge", "squared_relieff"])
def test_weightings_favour_the_planted_features(name):
    data = planted(60, 300, n_planted=5, shift=3)
    best = np.argsort(-WEIGHTINGS[name](training_of(data), 5))[:5]
    assert all(data.features[column].startswith("planted") for column in best)


def test_spread_is_on_the_scale_that_the_values_had():
    X = np.random.default_rng(0).normal(size=(20, 3)) * [1, 4, 0]
    spreads = WEIGHTINGS["spread"](training_of(as_dataset(X, np.arange(20) % 2, kind="log")), 3)
    np.testing.assert_allclose(spreads, X.std(axis=0) / X.std(axis=0).max(), rtol=1e-5)


def test_a_clipped_member_is_not_swayed_further_by_an_outlier():
    training = training_of(planted(40, 20, shift=2))
    (member,) = fit_members(training, [Recipe("spread", "ridge", weighted=True, clipped=True)])
    far, further = (member.scores(np.full((1, 20), value, np.float32)) for value in (5, 500))
    np.testing.assert_array_equal(far, further)


def test_members_of_a_wide_study_still_name_its_own_columns():
    data = planted(30, 6000, n_planted=3, shift=6)
    (member,) = fit_members(training_of(data), [Recipe("kruskal", "logistic", 3)])
    assert all(data.features[column].startswith("planted") for column in member.columns)


def test_blocks_give_what_the_whole_matrix_gives():
    X = np.random.default_rng(0).normal(size=(300, 4000))
    np.testing.assert_array_equal(by_blocks(lambda block: np.sort(block, axis=0), X), np.sort(X, 0))
