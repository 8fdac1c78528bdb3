import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata

from fsrank._runtime.numerics import centred_ranks, column_medians, lowest_ranks

VALUES = st.integers(-3, 3).map(float)
SHAPES = st.tuples(st.integers(1, 6), st.integers(2, 7))


@given(arrays(float, SHAPES, elements=VALUES))
def test_ranks_match_scipy(X):
    assert np.array_equal(lowest_ranks(X), rankdata(X, "min", axis=1) - 1)
    assert np.allclose(centred_ranks(X), (rankdata(X, axis=1) - 1) / (X.shape[1] - 1) - 0.5)


@given(arrays(float, SHAPES, elements=VALUES | st.just(np.nan)))
def test_column_medians_leave_out_gaps(X):
    expected = np.ma.median(np.ma.masked_invalid(X), axis=0).filled(np.nan)
    assert np.array_equal(column_medians(X), expected, equal_nan=True)
