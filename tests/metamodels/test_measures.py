import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fsrank.metamodels.base import ranks
from fsrank.metamodels.measures import loss_curve, plc, spearman

varied = st.lists(st.integers(0, 5), min_size=8, max_size=8).filter(lambda v: len(set(v)) > 1)


@given(varied, varied)
def test_ranks_and_spearman_equal_scipys_with_ties(first, second):
    first, second = np.array(first, float), np.array(second, float)
    assert ranks(first) == pytest.approx((stats.rankdata(first) - 1) / 7)
    assert spearman(first, second) == pytest.approx(stats.spearmanr(first, second).statistic)


def test_spearman_is_undefined_only_when_the_true_scores_all_tie():
    assert np.isnan(spearman(np.arange(3.0), np.array([0.3, 0.1 + 0.2, 0.3])))
    assert spearman(np.ones(3), np.arange(3.0)) == 0


def test_plc_by_hand():
    losses = loss_curve(np.array([4.0, 3, 2, 1]), np.array([0.7, 0.6, 0.8, 0.9]))
    assert losses == pytest.approx([0.2, 0.2, 0.1, 0])
    assert plc(losses) == pytest.approx(0.2 + 0.15 + 0.05)
