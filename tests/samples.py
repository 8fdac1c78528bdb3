"""Small generated inputs for the tests of kernels."""

import numpy as np

from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset
from fsrank.methods.training import Training
from fsrank.preprocessing.scaling import fit_min_max


def labelled(n_samples=60, n_features=70, n_classes=2, shift=1.0, sparse=False, seed=0):
    """Uneven classes, told apart by the first ten features."""
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.arange(n_samples) % (n_classes + 1) % n_classes)
    X = rng.normal(size=(n_samples, n_features)) + 0.5 * rng.normal(size=(n_samples, 1))
    X[:, :10] += shift * rng.normal(size=(n_classes, min(10, n_features)))[y]
    return (rng.poisson(np.exp(X - 1.5)).astype(float) if sparse else X), y


def training_of(X, y, balanced=False, seed=0):
    scaling = fit_min_max(X)
    return Training(scaling(X), y, np.arange(len(y)), (seed,), balanced, scaling.unit)


def problem_of(X, y, subjects=None):
    return prepare(as_dataset(X, y, subjects=subjects))
