import numpy as np

from fsrank.data.grouping import sample_groups
from fsrank.io.arrays import as_dataset


def test_samples_are_identical_only_if_every_value_is():
    X = np.random.default_rng(0).normal(size=(5, 3000))
    X[3] = X[4] = X[1]
    X[4, 1] += 1
    assert sample_groups(as_dataset(X))[0].tolist() == [0, 1, 2, 1, 3]
