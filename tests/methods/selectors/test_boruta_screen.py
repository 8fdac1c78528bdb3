import numpy as np
import pytest
from scipy.stats import rankdata, zscore

from fsrank.methods.forest.growing import Cases, levels
from fsrank.methods.forest.ranks import rank_columns
from fsrank.methods.selectors.boruta import BorutaSettings, run_boruta
from fsrank.methods.selectors.boruta_screen import screen


def plain_scores(X, y):
    level = zscore(rankdata(X, axis=0))
    return sum(
        np.sum(y == label) * values[y == label].mean(axis=0) ** 2
        for values in (level, zscore(np.abs(level)))
        for label in set(y)
    )


def test_features_and_shadows_pass_the_same_screen():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(60, 2500)), np.arange(60) % 3
    cases = Cases(rank_columns(X), y, np.arange(60))
    features, shadows = screen(cases, 50, 8, rng)
    scores = plain_scores(X, y)
    assert features.tolist() == sorted(np.argsort(-scores)[:50])
    of_shadows = np.array([plain_scores(each, y) for each in shadows])
    assert of_shadows.shape == (8, 50)
    assert of_shadows.min(axis=1) == pytest.approx(scores[features].min(), rel=0.1)


def test_noise_that_passed_the_screen_does_not_beat_its_shadows():
    """The best of real noise is the best of all in half of the iterations, as without a screen."""
    settings, wins = BorutaSettings(iterations=4, trees=100, most_features=30), []
    for rng in np.random.default_rng(0).spawn(25):
        cases = Cases(rank_columns(rng.normal(size=(40, 3000))), np.arange(40) % 2, np.arange(40))
        iterations = run_boruta(cases, settings, rng).iterations
        wins += [each.importances.max() > each.shadows[2] for each in iterations]
    assert 0.3 < np.mean(wins) < 0.7


@pytest.mark.parametrize("is_numeric", [False, True])
def test_a_difference_in_level_or_in_spread_is_confirmed(is_numeric):
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(120, 3000)), np.arange(120) % 2
    X[:, 0] = 1
    X[:, 2500] += 2 * y
    X[:, 7] *= 1 + 5 * y
    target = levels(y + 0.1 * rng.normal(size=120)) if is_numeric else y
    cases = Cases(rank_columns(X), target, np.arange(120), is_numeric)
    verdict = run_boruta(cases, BorutaSettings(40, trees=100, most_features=40), rng)
    assert verdict.confirmed[[7, 2500]].all()
    assert sorted(np.argsort(-verdict.scores())[:2]) == [7, 2500]
    unseen = np.isnan(verdict.history(np.arange(3000))[0])
    assert verdict.decisions()[unseen].tolist() == ["rejected"] * 2960
