"""Small generated studies with a known truth, each of a shape that its seed decides."""

import numpy as np
import polars as pl

from fsrank.data.dataset import Dataset
from fsrank.io.arrays import as_dataset

Random = np.random.Generator


def _classes(rng: Random, n_samples: int) -> np.ndarray:
    n_classes = rng.choice([2, 2, 2, 3])
    shares = np.cumsum(np.geomspace(rng.uniform(1, 2), 1, n_classes))
    return np.searchsorted(shares / shares[-1], (np.arange(n_samples) + 0.5) / n_samples)


def _noise(rng: Random, n_samples: int, n_features: int | None = None) -> np.ndarray:
    """With a few hidden factors, heavy tails and noisy samples, as real data has."""
    n_features = n_features or int(rng.integers(100, 800))
    factors = rng.normal(size=(n_samples, 4)) @ rng.normal(size=(4, n_features))
    own = rng.standard_t(8, (n_samples, n_features)) * rng.lognormal(0, 0.15, (n_samples, 1))
    return own + rng.choice([0, 0.2, 0.4]) * factors


def plain_null(rng: Random) -> Dataset:
    y = _classes(rng, int(rng.integers(24, 80)))
    return as_dataset(_noise(rng, len(y)), y)


def batch_null(rng: Random) -> Dataset:
    """Batches differ in level and spread, and each class favours one of them."""
    y, n_batches = _classes(rng, int(rng.integers(40, 100))), int(rng.integers(2, 5))
    is_loyal = rng.random(len(y)) < rng.uniform(0.3, 0.7)
    batches = np.where(is_loyal, y % n_batches, rng.integers(0, n_batches, len(y)))
    X = _noise(rng, len(y)) * rng.lognormal(0, 0.2, n_batches)[batches, None]
    X += rng.normal(0, rng.uniform(0.3, 2), (n_batches, X.shape[1]))[batches]
    return as_dataset(X, y, batches=batches)


def depth_null(rng: Random) -> Dataset:
    """Whole or fractional counts, or intensities with a detection limit. One class is deeper."""
    y = _classes(rng, int(rng.integers(30, 80)))
    depths = rng.uniform(1.2, 2.5) ** (y == 0) * rng.lognormal(0, rng.uniform(0.15, 0.6), len(y))
    levels = rng.lognormal(rng.uniform(1, 4), 2, int(rng.integers(300, 1200)))
    means, kind = depths[:, None] * levels, rng.integers(3)
    if kind == 2:
        X = 1e5 * means * rng.lognormal(0, 0.4, means.shape)
        return as_dataset(np.where(np.quantile(X, rng.uniform(0, 0.25)) < X, X, 0), y)
    X = rng.negative_binomial(8, 8 / (8 + means)).astype(float)
    X[:, ::2] = (X[:, ::2] * rng.uniform(1 - kind / 10, 1 + kind / 10, X[:, ::2].shape)).round(2)
    return as_dataset(X, y)


def replicate_null(rng: Random) -> Dataset:
    """Two to five samples of each subject, whose column has an unusual name, or is absent."""
    y = _classes(rng, int(rng.integers(14, 30)))
    subjects = np.repeat(np.arange(len(y)), rng.integers(2, 6, len(y)))
    X = _noise(rng, len(y))[subjects]
    is_named = rng.random() < 0.5
    X += rng.normal(0, rng.uniform(0.2, 1.0 if is_named else 0.6), X.shape)
    frame = pl.DataFrame(X, [f"g{column}" for column in range(X.shape[1])], orient="row")
    if is_named:
        frame = frame.with_columns(cage=pl.Series([f"K{subject}" for subject in subjects]))
    return as_dataset(frame, y[subjects])


def covariate_null(rng: Random) -> Dataset:
    """The class and some features follow age and sex, the features not always in a line."""
    n_samples = int(rng.integers(60, 160))
    age, is_male = rng.normal(size=n_samples), rng.random(n_samples) < 0.5
    risk = rng.uniform(0.5, 2) * age + is_male + rng.logistic(size=n_samples)
    X = _noise(rng, n_samples)
    X[:, :40] += rng.uniform(0.5, 1.5) * (age + rng.choice([0, 0.3]) * age**2)[:, None]
    X[:, 40:45] += 3 * is_male[:, None]
    years = np.where(rng.random(n_samples) < rng.choice([0, 0, 0.05]), np.nan, 55 + 10 * age)
    covariates = {"age": years, "sex": np.where(is_male, "m", "f")}
    return as_dataset(X, risk > np.quantile(risk, rng.uniform(0.5, 0.7)), covariates=covariates)


def lone_marker(rng: Random) -> Dataset:
    X, y = rng.normal(7, 1, (40, 2000)), np.arange(40) % 2
    X[:, 0] += 4 * y
    return as_dataset(X, y)


def dense_signal(rng: Random) -> Dataset:
    """From a twentieth to a third of the features, each shifted by little."""
    y = _classes(rng, int(rng.integers(30, 80)))
    X = _noise(rng, len(y), int(rng.integers(500, 2000)))
    count = int(X.shape[1] * rng.choice([0.05, 0.1, 0.33]))
    shift = rng.uniform(2.5, 5) * X.shape[1] ** 0.25 / np.sqrt(count * len(y))
    X[:, :count] += shift * rng.choice([-1, 1], (y.max() + 1, count))[y]
    return as_dataset(X, y)


NULLS = (plain_null, batch_null, depth_null, replicate_null, covariate_null)
