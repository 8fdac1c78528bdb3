import numpy as np
import polars as pl
import pytest
from scipy.spatial.distance import cdist
from scipy.stats import zscore

from fsrank.data.grouping import sample_groups
from fsrank.data.likeness import neighbours
from fsrank.io.arrays import as_dataset


def groups_of(X, y=None, **design):
    return sample_groups(as_dataset(X, y, **design))[0].tolist()


def clustered(n_sets, size, noise, n_features=400, seed=0):
    random = np.random.default_rng(seed)
    shared = np.repeat(random.normal(size=(n_sets, n_features)), size, axis=0)
    return shared + random.normal(0, noise, shared.shape), np.repeat(np.arange(n_sets), size)


def as_counts(X):
    random = np.random.default_rng(1)
    depth = random.lognormal(0, 0.7, (len(X), 1))
    return random.poisson(depth * random.lognormal(3, 2, X.shape[1]) * np.exp(X / 2))


def with_gaps(X):
    return np.where(np.random.default_rng(1).random(X.shape) < 0.3, np.nan, X)


def test_samples_are_identical_only_if_every_value_is():
    X = np.random.default_rng(0).normal(size=(5, 3000))
    X[3] = X[4] = X[1]
    X[4, 1] += 1
    assert groups_of(X) == [0, 1, 2, 1, 3]


@pytest.mark.parametrize("form", [np.asarray, as_counts, with_gaps, np.exp2, lambda X: X * 1e300])
@pytest.mark.parametrize(("n_sets", "size", "noise"), [(20, 4, 0.4), (30, 2, 0.8), (8, 10, 0.2)])
def test_replicates_are_joined(form, n_sets, size, noise):
    X, subjects = clustered(n_sets, size, noise)
    assert groups_of(form(X), subjects % 2) == subjects.tolist()


def test_replicates_that_share_a_measured_outcome_are_joined():
    X, subjects = clustered(20, 4, 0.4)
    assert groups_of(X, subjects * 3) == subjects.tolist()


def test_one_sample_that_was_run_twice_is_joined_and_named():
    X, _ = clustered(40, 1, 0)
    X[7] = X[3] + np.random.default_rng(1).normal(0, 0.3, X.shape[1])
    groups, notes = sample_groups(as_dataset(X))
    assert (groups[7], len(set(groups))) == (groups[3], 39)
    assert "3 + 7" in notes[0]
    assert len(set(groups_of(X, subjects="none"))) == 40


@pytest.mark.parametrize("form", [np.asarray, as_counts, with_gaps])
@pytest.mark.parametrize(
    ("n_sets", "size", "role"),
    [(4, 15, None), (5, 6, None), (14, 5, "y"), (12, 4, "y"), (12, 6, "batches")],
)
def test_subtypes_classes_and_batches_are_not_joined(form, n_sets, size, role):
    X, sets = clustered(n_sets, size, 0.5)
    assert groups_of(form(X), **({role: [f"c{each}" for each in sets]} if role else {})) == list(
        range(len(X))
    )


@pytest.mark.parametrize(("n_features", "rank"), [(10, 10), (30, 2), (500, 3), (500, 500)])
def test_unrelated_samples_are_not_joined(n_features, rank):
    for seed in range(10):
        random = np.random.default_rng(seed)
        X = random.normal(size=(60, rank)) @ random.normal(size=(rank, n_features))
        X += random.normal(0, 0.3, X.shape)
        assert len(set(groups_of(X))) == 60


def test_thousands_of_samples_on_a_small_panel_are_not_joined_by_chance():
    studies = (np.random.default_rng(seed).normal(size=(2000, 10)) for seed in range(8))
    assert sum(bool(sample_groups(as_dataset(X))[1]) for X in studies) <= 1


def test_a_column_is_known_as_the_subject_by_the_values():
    X, people = clustered(12, 8, 1.5)
    frame = pl.DataFrame(X).with_columns(
        source=pl.Series([f"x{each}" for each in people]),
        drawer=pl.Series([f"d{row % 16}" for row in range(len(X))]),
    )
    groups, notes = sample_groups(as_dataset(frame, people % 2))
    assert groups.tolist() == people.tolist()
    assert "'source'" in notes[0]
    assert len(set(groups_of(frame.drop("source"), people % 2))) == len(X)


def test_neighbours_equal_a_plain_correlation():
    X = np.random.default_rng(0).uniform(-1, 1, (30, 50))
    Z = zscore(X)
    rest = zscore(Z - Z.mean(axis=1, keepdims=True))
    distances = cdist(rest, rest, "cosine") + 9 * np.eye(30)
    near = neighbours(X, [], 5)
    np.testing.assert_array_equal(near.nearest, np.argsort(distances)[:, :5])
    np.testing.assert_allclose(near.distances, np.sort(distances)[:, :5], atol=1e-5)
