import numpy as np
import pytest

from fsrank.metamodels.metafeatures.sample_hashes import hash_samples
from fsrank.synthetic import planted

X = planted(30, 400, kind="intensities").X
COPIES = {
    "reordered samples": X[::-1],
    "reordered features": X[:, ::-1],
    "single precision": X.astype(np.float32).astype(float),
    "logarithms": np.log2(X),
    "scaled by depth": X / X.sum(axis=1, keepdims=True),
    "faint features dropped": X[:, X.max(axis=0) > np.median(X.max(axis=0))],
}


@pytest.mark.parametrize("copy", COPIES.values(), ids=COPIES)
def test_every_sample_is_recognised(copy):
    assert len(np.intersect1d(hash_samples(X), hash_samples(copy))) >= len(X)


@pytest.mark.parametrize(
    "make",
    [
        lambda random: random.normal(size=(200, 300)),
        lambda random: random.integers(0, 3, (200, 300)),
        lambda random: random.integers(0, 5, (200, 4)),
        lambda random: random.poisson(0.02, (200, 300)),
        lambda random: random.random((200, 300)).argsort(axis=1),
    ],
    ids=["normal", "genotypes", "few features", "sparse", "quantile normalised"],
)
def test_unrelated_matrices_share_no_hash(make):
    first, second = (hash_samples(make(np.random.default_rng(s)).astype(float)) for s in (0, 1))
    assert not np.intersect1d(first, second).size
