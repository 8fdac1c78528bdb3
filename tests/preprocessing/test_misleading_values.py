import subprocess
import sys

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import RidgeClassifier

from fsrank._runtime.stored import decode, encode
from fsrank.data.kinds import Kind, kind_of
from fsrank.data.problem import prepare
from fsrank.preprocessing.depth import log_depths
from fsrank.preprocessing.pipeline import describe, describe_values, fit_preprocessor
from fsrank.preprocessing.step import Context
from fsrank.synthetic import planted

Y = np.arange(600) % 2


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def context(X, kind=None, **settings):
    return Context(kind or kind_of(X), Y[: len(X)], True, logs_too=True, **settings)


def fitted(X, kind=None, **settings):
    return fit_preprocessor(X, context(X, kind, **settings))


def accuracy(X, **settings):
    """The better of a linear model and a forest, trained on 100 samples and tested on the rest."""
    preprocessor, training = fitted(X[:100], **settings)
    models = RidgeClassifier(), ExtraTreesClassifier(40, random_state=0)
    return max(m.fit(training, Y[:100]).score(preprocessor(X[100:]), Y[100:]) for m in models)


def loaded_noise(name, rng):
    """Noise, in which the second class has twice the depth."""
    depths = ((1 + Y) * rng.lognormal(0, 0.15, 600))[:, None]
    reads = rng.negative_binomial(10, 10 / (10 + depths * rng.lognormal(4, 2, 600))).astype(float)
    taxa = rng.poisson(depths * rng.lognormal(rng.normal(-1, 1.5, 600), 1.5, (600, 600))) * 1.0
    areas = depths * np.exp2(rng.normal(rng.normal(22, 2, 600), 0.5, (600, 600)))
    is_seen = np.log2(areas) + rng.normal(0, 0.5, areas.shape) > 20.5
    return np.log2(depths[:, 0]), {
        "counts": reads,
        "fractional counts": reads
        * np.where(np.arange(600) % 3, 1, rng.normal(1, 0.05, (600, 600))),
        "scaled counts": reads * rng.uniform(0.9, 1.1, 600),
        "sparse counts": taxa,
        "shares": taxa / taxa.sum(axis=1, keepdims=True),
        "intensities": areas,
        "intensities with zeros": areas * is_seen,
        "floored intensities": np.maximum(areas, 2**20),
        "logs": np.log2(areas),
        "logs with gaps": np.where(is_seen, np.log2(areas), np.nan),
    }[name]


@pytest.mark.parametrize(
    "name",
    [
        *("counts", "fractional counts", "scaled counts", "sparse counts", "shares"),
        *("intensities", "intensities with zeros", "floored intensities", "logs", "logs with gaps"),
    ],
)
def test_depth_alone_is_measured_and_is_not_signal(name, rng):
    depths, X = loaded_noise(name, rng)
    assert np.corrcoef(log_depths(X, kind_of(X)), depths)[0, 1] > 0.8
    assert accuracy(X) < 0.62
    assert accuracy(X, normalise=False) > 0.75


@pytest.mark.parametrize("kind", ["counts", "intensities"])
def test_features_that_rise_do_not_make_the_others_fall(kind):
    X = planted(60, 600, n_planted=0, kind=kind).X
    X[1::2, :120] *= 16
    logs = fitted(X)[0].logged(X)[:, 120:]
    assert abs(logs[1::2].mean() - logs[::2].mean()) < 0.1


def test_bounded_discrete_and_centred_values_are_left_alone(rng):
    shape, shifts = (60, 300), Y[:60, None]
    betas = rng.beta(0.5 + shifts, 2, shape)
    npx = rng.normal(rng.uniform(0, 12, 300), 1, shape) + shifts
    genotypes = rng.binomial(2, 0.2 + 0.2 * shifts, shape) * 1.0
    for X in (
        betas,
        100 * betas,
        (100 * betas).round(),
        npx,
        genotypes,
        rng.normal(shifts, 1, shape),
    ):
        assert kind_of(X) is Kind.LOG
        assert log_depths(X, Kind.LOG) is None
        assert np.array_equal(fitted(X)[0].logged(X), X)


def test_logs_that_are_level_already_are_left_alone_unless_the_class_shows(rng):
    X = rng.normal(rng.normal(22, 2, 300), 0.5, (60, 300))
    assert np.array_equal(fitted(X)[0].logged(X), X)
    logs = fitted(X + 0.15 * Y[:60, None])[0].logged(X + 0.15 * Y[:60, None])
    assert abs(logs[1::2].mean() - logs[::2].mean()) < 0.05


def test_logs_are_taken_as_given_unless_asked(rng):
    X = loaded_noise("logs", rng)[1]
    assert np.array_equal(fit_preprocessor(X, Context(Kind.LOG, Y, False))[0].logged(X), X)


@pytest.mark.parametrize("stated", [None, Kind.COUNTS])
def test_a_small_panel_is_not_divided_by_its_total(stated, rng):
    X = (np.geomspace(8, 300, 12) * rng.lognormal(0, 0.4, (600, 12)) * 1.5 ** Y[:, None]).round()
    assert log_depths(X, stated or kind_of(X)) is None
    assert accuracy(X, kind=stated) > 0.9


@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize(("mean", "deviation"), [(70, 8), (-4, 1), (1e6, 1e5), (0.5, 0.1)])
def test_no_one_column_decides_the_kind(kind, mean, deviation, rng):
    X = planted(n_features=120, kind=kind).X
    assert kind_of(np.c_[X, rng.normal(mean, deviation, 60)]) is kind


def test_delta_cts_stay_logs_beside_a_weight(rng):
    assert kind_of(np.c_[rng.normal(-4, 1, (80, 20)), rng.normal(80, 15, 80)]) is Kind.LOG


def test_logs_of_cohorts_on_two_scales_stay_logs(rng):
    assert kind_of(np.r_[rng.uniform(0.3, 1, (50, 200)), rng.normal(9, 2, (30, 200))]) is Kind.LOG


@pytest.mark.parametrize("whole", [1, 100])
def test_filtered_compositions_are_compositions(whole, rng):
    parts = rng.lognormal(0, 2, (60, 120)) * (rng.random((60, 120)) < 0.4)
    assert kind_of((whole * parts / parts.sum(axis=1, keepdims=True))[:, :87]) is Kind.COMPOSITIONS


@pytest.mark.parametrize("scale", [np.exp2, np.positive])
def test_zeros_far_below_the_rest_are_blanks_and_absence_is_signal(scale, rng):
    X = scale(rng.normal(rng.normal(26, 2.5, 200), 0.4, (60, 200)))
    X[rng.random(X.shape) < 0.15] = X[::2, 0] = np.nan
    result = fitted(np.nan_to_num(X))[1]
    assert np.array_equal(result, fitted(X)[1])
    assert result[::2, 0].max() < result[1::2, 0].mean() / 2


@pytest.mark.parametrize("kind", [Kind.LOG, Kind.INTENSITIES])
@pytest.mark.parametrize("in_training", [False, True])
def test_censored_values_lie_just_beyond_the_range(kind, in_training):
    X = planted(n_features=20, kind=kind).X
    X[0, :2] = -np.inf, np.inf
    preprocessor = fitted(X if in_training else X[1:], kind)[0]
    scaled = preprocessor(X)
    spans = np.ptp(scaled[1:, :2], axis=0)
    assert np.allclose(scaled[0, 0], scaled[1:, 0].min() - spans[0] / 10, atol=1e-6)
    assert np.allclose(scaled[0, 1], scaled[1:, 1].max() + spans[1] / 10, atol=1e-6)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", Kind)
@pytest.mark.parametrize("value", [1e39, 1e300, 1.7e308, -1.7e308, 1e-320, np.inf, -np.inf])
def test_extreme_values_come_out_finite(kind, value):
    X = planted(n_features=120, kind=kind).X
    cell, row, column = X.copy(), X.copy(), X.copy()
    cell[0, 0] = row[0] = column[::2, 0] = value
    scaled = X / X.max() * value if np.isfinite(value) else X
    for odd in (cell, row, column, scaled):
        kind_of(odd), log_depths(odd, kind)
        for training in (X, odd):
            assert np.isfinite(fitted(training, kind)[0](odd)).all()


@pytest.mark.parametrize("name", ["counts", "shares", "intensities with zeros"])
def test_steps_are_stored_whole_and_treat_each_sample_alone(name, rng):
    X, arrays = loaded_noise(name, rng)[1], {}
    preprocessor, training = fitted(X[:60])
    loaded = decode(encode(preprocessor, arrays), arrays)
    assert loaded.is_sound()
    assert np.array_equal(loaded(X[7:8]), training[7:8])


def test_the_description_is_of_these_values(rng):
    X = loaded_noise("intensities with zeros", rng)[1]
    said = " ".join(describe_values(X, context(X)))
    assert f"Zeros ({np.mean(X == 0):.0%} of the values)" in said
    assert "Loading differs with the outcome" in said
    assert "not normalised, as asked" in describe_values(X, context(X, normalise=False))[-1]
    assert "counts per million" in describe(prepare(planted(kind="counts")))[0]


def test_describing_needs_no_compiler():
    code = "import sys, fsrank.preprocessing.pipeline; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
