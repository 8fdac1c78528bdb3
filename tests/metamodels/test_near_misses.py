import numpy as np
import pytest

from fsrank.metamodels.near_misses import expected_gmean, hit_chances, margins
from fsrank.model_selection.metrics import gmean


@pytest.mark.parametrize("n_classes", [2, 3])
def test_with_sure_hits_and_misses_it_is_the_plain_gmean(n_classes):
    random = np.random.default_rng(0)
    y, scores = np.arange(30) % n_classes, random.normal(size=(30, 4, 5, n_classes))
    weights = random.random(30)
    expected = gmean(y, np.moveaxis(scores.argmax(axis=-1), 0, -1), weights)
    assert expected_gmean(margins(scores, y) > 0, y, weights) == pytest.approx(expected)


def test_the_chances_vary_less_than_the_hits_around_the_same_mean():
    random = np.random.default_rng(0)
    seen = random.normal(1, 1, (70, 1)) + random.normal(0, 0.4, (70, 500))
    hits, chances = (seen > 0).mean(axis=0), hit_chances(seen, 70).mean(axis=0)
    assert chances.mean() == pytest.approx(hits.mean(), abs=0.02)
    assert chances.var() < 0.6 * hits.var()
