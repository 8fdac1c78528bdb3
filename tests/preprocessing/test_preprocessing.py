import numpy as np
import pytest
from scipy.stats import rankdata

from fsrank.data.kinds import Kind, kind_of
from fsrank.errors import InputError
from fsrank.preprocessing.imputing import fill_values
from fsrank.preprocessing.pipeline import fit_preprocessor
from fsrank.preprocessing.quantiles import fit_knots, quantiles
from fsrank.preprocessing.step import Context
from fsrank.preprocessing.transforming import fit_transform
from fsrank.synthetic import planted

Y = np.arange(60) % 2


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("missing", [0, 0.001])
def test_kinds_are_recognised(kind, missing):
    assert kind_of(planted(kind=kind, missing=missing).X) is kind


def test_less_plain_kinds():
    rng = np.random.default_rng(0)
    raw = rng.lognormal(5, 1.5, (40, 300))
    assert kind_of(raw - rng.normal(60, 40, raw.shape)) is Kind.INTENSITIES
    assert kind_of(np.round(raw + 100)) is Kind.INTENSITIES
    assert kind_of(np.log2(np.round(raw / 100) + 1)) is Kind.LOG
    assert kind_of(100 * raw / raw.sum(axis=1, keepdims=True)) is Kind.COMPOSITIONS
    assert kind_of(rng.integers(0, 3, raw.shape).astype(float)) is Kind.LOG
    assert kind_of(rng.beta(0.3, 2, raw.shape)) is Kind.LOG


def test_a_stated_kind_wins():
    assert kind_of(planted().X, " Counts") is Kind.COUNTS
    with pytest.raises(InputError, match="compositions"):
        kind_of(planted().X, "reads")


def test_sparse_counts_become_log_counts_per_million_without_rare_features():
    X = planted(kind="counts").X * (np.random.default_rng(0).random((60, 500)) < 0.5)
    X[1:, 0] = 0
    transform, totals = (
        fit_transform(X, Context(Kind.COUNTS, Y, False)),
        X.sum(axis=1, keepdims=True),
    )
    assert np.allclose(transform(X), np.log2(1e6 * X[:, 1:] / totals + np.median(1e6 / totals)))
    assert np.allclose(transform(7 * X), transform(X))


def test_compositions_become_centred_log_ratios():
    X = planted(kind="compositions").X
    logs = np.log2(X + np.median(X.min(axis=1)) / 2)
    assert np.allclose(
        fit_transform(X, Context(Kind.COMPOSITIONS, Y, False))(X), logs - logs.mean(axis=1)[:, None]
    )


def test_intensities_become_logs():
    X = planted(kind="intensities").X
    assert np.allclose(fit_transform(X, Context(Kind.INTENSITIES, Y, False))(X), np.log2(X))


def test_values_missing_at_random_get_the_median():
    X = planted(missing=0.2).X
    assert np.allclose(fill_values(X), np.nanmedian(X, axis=0))


def test_values_below_a_detection_limit_get_low_values():
    X = planted().X
    X[X < 5] = np.nan
    X = X[:, ~np.isnan(X).all(axis=0)]
    assert (fill_values(X) <= np.nanmin(X, axis=0)).all()


@pytest.mark.parametrize("kind", Kind)
def test_a_sample_is_treated_alike_alone_and_in_company(kind):
    X = planted(kind=kind, missing=0.1).X
    X[:40, 3], X[:, 4], X[50] = np.nan, 1, 0
    preprocessor, training = fit_preprocessor(X[:40], Context(kind, Y[:40], may_have_gaps=True))
    together = preprocessor(X)
    assert np.isfinite(together).all()
    assert np.array_equal(together[:40], training)
    assert (training.min(), training.max()) == (0, 1)
    assert np.array_equal(together[45:46], preprocessor(X[45:46]))


def test_quantiles_follow_the_ranks_and_share_ties():
    X = np.random.default_rng(0).lognormal(size=(200, 5)).astype(np.float32)
    X[:100, 0] = 0
    assert np.abs(quantiles(X, fit_knots(X)) - rankdata(X, axis=0) / 200).max() < 0.07
