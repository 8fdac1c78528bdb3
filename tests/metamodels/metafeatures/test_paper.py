import tracemalloc

import numpy as np
import polars as pl
import pytest
from scipy import stats

import fsrank
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES, WIDEST, paper_metafeatures


def plain_metafeatures(X, y):
    """The definitions, with whole matrices and library calls."""
    unit = (X - X.min(axis=0)) / np.ptp(X, axis=0)
    views = {"X": X, "X_minmax": unit, "X_std": stats.zscore(X)}
    distinct = np.triu_indices(X.shape[1], 1)
    lists = {
        "X_correlation": np.corrcoef(X.T)[distinct],
        "X_kurtosis": stats.kurtosis(X),
        "X_skewness": stats.skew(X),
    }
    for name, view in views.items():
        variances = np.linalg.svd(view - view.mean(axis=0), compute_uv=False) ** 2
        lists[f"{name}_covariance"] = np.cov(view.T, bias=True)[distinct]
        lists[f"{name}_stand_dev"] = view.std(axis=0)
        lists[f"{name}_var_coef"] = view.std(axis=0) / view.mean() if name != "X_std" else [0]
        lists[f"{name}_exp_var"] = variances / variances.sum()
    return {
        f"{name}_{summary}": getattr(np, summary)(values)
        for name, values in lists.items()
        for summary in ("max", "mean", "min")
    } | {
        "X_exp_var_n_t80_cumsum": np.sum(lists["X_exp_var"].cumsum() <= 0.8),
        "X_num_attrs_none": X.shape[1],
        "X_num_obs_none": len(X),
        "X_ratio_obs_attrs_none": X.shape[1] / len(X),
        "y_norm_class_entropy_none": stats.entropy(np.bincount(y), base=y.max() + 1),
        "y_num_classes_none": y.max() + 1,
    }


@pytest.mark.parametrize("shape", [(20, 2), (40, 129), (25, 300), (200, 30), (150, 170)])
def test_equals_the_plain_definitions(shape, monkeypatch):
    monkeypatch.setattr("fsrank.metamodels.metafeatures.paper._LARGE_GRAM", 100)
    X = np.random.default_rng(0).lognormal(size=shape)
    y = np.arange(len(X)) % 3
    expected = plain_metafeatures(X, y)
    assert fsrank.metafeatures(X, y) == pytest.approx(
        {n: expected[n] for n in PAPER_NAMES}, rel=1e-9
    )


@pytest.mark.filterwarnings("ignore::fsrank.errors.DataWarning")
def test_reproduces_the_published_values(shared):
    published = pl.read_csv(shared / "reference" / "published_metafeatures.csv")
    files = sorted((shared / "corpus" / "paper").iterdir())
    assert len(files) == 59
    for data in map(fsrank.read, files):
        expected = published.filter(dataset=data.name).drop("dataset").row(0, named=True)
        assert fsrank.metafeatures(data) == pytest.approx(expected, rel=1e-9, abs=0)


def test_a_wide_matrix_is_described_by_its_most_variable_features():
    X = np.random.default_rng(0).normal(5, size=(12, 3 * WIDEST))
    X[:, ::3] *= 100
    y = np.arange(12) % 2
    assert paper_metafeatures(X, y) == pytest.approx(paper_metafeatures(X[:, ::3], y))


def test_a_missing_value_counts_as_the_median():
    X = np.random.default_rng(0).normal(5, size=(11, 6))
    gappy, y = X.copy(), np.arange(11) % 2
    gappy[0, 0] = gappy[1:3, 1] = np.nan
    filled = np.where(np.isnan(gappy), np.nanmedian(gappy, axis=0), X)
    assert paper_metafeatures(gappy, y) == pytest.approx(paper_metafeatures(filled, y))


def test_constant_features_have_no_correlation_or_shape():
    X = np.random.default_rng(0).normal(size=(30, 5))
    y = np.arange(30) % 2
    alone = paper_metafeatures(X, y)
    padded = paper_metafeatures(np.hstack([X, np.full((30, 2), 0.1)]), y)
    for name in ("X_correlation_max", "X_correlation_mean", "X_kurtosis_min", "X_std_exp_var_max"):
        assert padded[name] == pytest.approx(alone[name])
    assert padded["X_stand_dev_min"] == 0


def test_a_wide_matrix_is_never_copied_whole():
    X = np.random.default_rng(0).normal(size=(100, 60_000))
    X[::7, ::5] = np.nan
    tracemalloc.start()
    paper_metafeatures(X, np.arange(100) % 2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < X.nbytes / 2
