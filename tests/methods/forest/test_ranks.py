import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

from fsrank.methods.forest.ranks import averaged, rank_columns, values_by_rank


@pytest.mark.parametrize("lengths", [range(1, 140), (255, 256, 257, 1000, 2049)])
def test_every_length_sorts(lengths):
    rng = np.random.default_rng(0)
    for length in lengths:
        X = rng.normal(size=(length, 35)).round(2).astype(np.float32)
        assert np.array_equal(rank_columns(X), rankdata(X, "dense", axis=0) - 1)


@given(arrays(np.float32, (19, 3), elements=st.floats(width=32, allow_nan=False)))
def test_ranks_of_any_floats(X):
    ranks = rank_columns(X)
    assert np.array_equal(np.take_along_axis(values_by_rank(X, ranks), ranks.astype(int), 0), X)
    assert np.allclose(averaged(ranks), (rankdata(X, axis=0) - 0.5) / len(X))


def test_the_network_sorts_any_number_of_rows():
    X = np.random.default_rng(0).normal(size=(1100, 3)).astype(np.float32)
    for count in (*range(1, 140), 255, 257, 520, 1100):
        assert np.array_equal(rank_columns(X[:count]), X[:count].argsort(axis=0).argsort(axis=0))
