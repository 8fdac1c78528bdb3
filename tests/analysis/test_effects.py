import numpy as np
import pytest
from scipy import optimize, special, stats

from fsrank.analysis.effects import feature_effects
from fsrank.data.problem import prepare
from fsrank.io.arrays import as_dataset


def plain_limma(X, design, tested):
    """Smyth (2004): the first tested coefficient with its interval, and the p of all of them."""
    coefficients, squares, rank, _ = np.linalg.lstsq(design, X)
    freedom = len(X) - rank
    logs = np.log(squares / freedom) - special.digamma(freedom / 2) + np.log(freedom / 2)
    excess = logs.var(ddof=1) - special.polygamma(1, freedom / 2)
    prior = 2 * optimize.brentq(lambda half: special.polygamma(1, half) - excess, 0.01, 1e6)
    usual = np.exp(logs.mean() + special.digamma(prior / 2) - np.log(prior / 2))
    variances = (prior * usual + squares) / (prior + freedom)
    covariance = np.linalg.inv(design.T @ design)[np.ix_(tested, tested)]
    effects = coefficients[tested]
    f = np.einsum("af,ab,bf->f", effects, np.linalg.inv(covariance), effects) / len(tested)
    reach = stats.t.ppf(0.975, prior + freedom) * np.sqrt(variances * covariance[0, 0])
    return effects[0], reach, stats.f.sf(f / variances, len(tested), prior + freedom)


@pytest.mark.parametrize("design", ["plain", "batch and age", "pairs", "three classes"])
def test_effects_are_limmas(design):
    rng, n = np.random.default_rng(0), 36
    y = np.arange(n) % (3 if design == "three classes" else 2)
    X = rng.normal(size=(n, 80)) * rng.lognormal(0, 0.4, 80)
    X[:, :5] += 1.5 * (y == 1)[:, None]
    classes = [(y == 1) - (y != 1) / 2, 1.0 * (y == 2) - (y == 0)][: y.max()]
    terms, roles = [np.ones(n)], {}
    if design == "batch and age":
        batches, age = rng.integers(0, 3, n), rng.normal(size=n) + y
        terms, roles = [np.eye(3)[batches], age], {"batches": batches, "covariates": {"age": age}}
    elif design == "pairs":
        terms, roles = [np.eye(n // 2)[np.arange(n) // 2]], {"subjects": np.arange(n) // 2}
    classes[0] = classes[0] / 1.5  # so that its coefficient is class 1 less the mean of the others
    effects, reach, p = plain_limma(X, np.column_stack(classes + terms), range(y.max()))
    table = feature_effects(prepare(as_dataset(X, y, **roles)), positive=1)
    assert table["effect"].to_numpy() == pytest.approx(effects, abs=1e-5)
    assert (table["high"] - table["effect"]).to_numpy() == pytest.approx(reach, rel=1e-4)
    assert table["p"].to_numpy() == pytest.approx(p, rel=1e-3)
    assert table["fdr"].to_numpy() == pytest.approx(stats.false_discovery_control(p), rel=1e-3)


def test_replicates_do_not_count_as_subjects_and_a_constant_feature_has_no_effect():
    rng, subjects = np.random.default_rng(0), np.repeat(np.arange(16), 4)
    X = rng.normal(size=(16, 400))[subjects] + 0.2 * rng.normal(size=(64, 400))
    X[:, 0] = 1
    table = feature_effects(prepare(as_dataset(X, subjects % 2, subjects=subjects)), 1)
    assert table.row(0, named=True)["p"] is None
    assert 0.02 < (table["p"] < 0.05).mean() < 0.09
