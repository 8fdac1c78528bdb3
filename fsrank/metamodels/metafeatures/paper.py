"""The 39 metafeatures of Aduviri, Matos and Villanueva, under their published names."""

from collections.abc import Iterator

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio
from fsrank.metamodels.metafeatures.columns import centred, filled, filled_blocks, largest

WIDEST = 2000
_BLOCK = 128
_LARGE_GRAM = 1200
"""From this size, Lanczos iteration repays importing SciPy."""
_SUMMARIES = ("max", "mean", "min")


def paper_metafeatures(X: Floats, y: Integers) -> dict[str, float]:
    """Describe the `WIDEST` features of largest variance. Moments are population figures."""
    if X.shape[1] > WIDEST:
        variances = np.concatenate([_bounded(block).var(axis=0) for block in filled_blocks(X)])
        X = X[:, largest(variances, WIDEST)]
    X = _bounded(filled(X))
    samples, features = X.shape
    deviations = centred(X)
    spread = np.sqrt(np.mean(deviations**2, axis=0))
    span = np.ptp(X, axis=0)
    unit_spread = ratio(spread, span)
    unit_mean = ratio(X.mean(axis=0) - X.min(axis=0), span).mean()
    varying = spread > 0
    standard = deviations[:, varying] / spread[varying]
    squares = standard**2

    spreads = [spread[varying], unit_spread[varying], np.ones(varying.sum())]
    covariance, unit_covariance, correlation = _pairwise_products(standard, spreads)
    grams = _gram_matrices(standard, spreads)
    explained = _explained_variance(next(grams))
    unit_explained, standard_explained = map(_first_explained_variance, grams)
    shares = np.unique(y, return_counts=True)[1] / samples
    summarised = {
        "X_correlation": correlation,
        "X_covariance": covariance,
        "X_kurtosis": _summary(np.mean(squares**2, axis=0) - 3),
        "X_minmax_covariance": unit_covariance,
        "X_minmax_stand_dev": _summary(unit_spread),
        "X_minmax_var_coef": _summary(ratio(unit_spread, unit_mean)),
        "X_skewness": _summary(np.mean(squares * standard, axis=0)),
        "X_stand_dev": _summary(spread),
        "X_std_covariance": correlation,
        "X_var_coef": _summary(ratio(spread, X.mean())),
    }
    values = {
        f"{name}_{summary}": value
        for name, figures in summarised.items()
        for summary, value in zip(_SUMMARIES, figures, strict=True)
    } | {
        "X_exp_var_max": explained[0],
        "X_exp_var_n_t80_cumsum": np.sum(explained.cumsum() <= 0.8) if explained.any() else 0,
        "X_minmax_exp_var_max": unit_explained,
        "X_std_exp_var_max": standard_explained,
        "X_num_attrs_none": features,
        "X_num_obs_none": samples,
        "X_ratio_obs_attrs_none": features / samples,
        "y_norm_class_entropy_none": ratio(-shares @ np.log(shares), np.log(len(shares))),
        "y_num_classes_none": len(shares),
    }
    return {name: float(values[name]) for name in sorted(values)}


def _bounded(X: Floats) -> Floats:
    """No measurement is this large, and the squares of larger numbers would overflow."""
    return X.clip(-1e100, 1e100)


def _summary(values: Floats) -> list[float]:
    if not values.size:
        return [0.0, 0.0, 0.0]
    return [float(values.max()), float(values.mean()), float(values.min())]


def _pairwise_products(standard: Floats, spreads: list[Floats]) -> list[list[float]]:
    """For each scaling of the standardised features: the summary of distinct pairs' covariances.

    The correlations are computed once, a block of rows at a time, and rescaled.
    """
    samples, features = standard.shape
    if features < 2:
        return [[0.0, 0.0, 0.0] for _ in spreads]
    extremes: list[list[float]] = [[] for _ in spreads]
    totals = np.zeros(len(spreads))
    for start in range(0, features - 1, _BLOCK):
        rows = slice(start, start + _BLOCK)
        correlations = standard[:, rows].T @ standard[:, start:] / samples
        height = len(correlations)
        above_diagonal = np.triu_indices(height, 1)
        for scaling, spread in enumerate(spreads):
            products = correlations * spread[start:] * spread[rows, None]
            for part in (products[above_diagonal], products[:, height:]):
                if part.size:
                    extremes[scaling] += [part.max(), part.min()]
                    totals[scaling] += part.sum()
    means = totals / (features * (features - 1) / 2)
    return [[max(found), mean, min(found)] for found, mean in zip(extremes, means, strict=True)]


def _gram_matrices(standard: Floats, spreads: list[Floats]) -> Iterator[Floats]:
    """For each scaling: the smaller matrix whose eigenvalues are the principal variances."""
    samples, features = standard.shape
    if features > samples:
        return (scaled @ scaled.T for scaled in (standard * spread for spread in spreads))
    products = standard.T @ standard
    return (products * spread * spread[:, None] for spread in spreads)


def _explained_variance(gram: Floats) -> Floats:
    """The share of the variance on each principal component, the largest first."""
    return ratio(np.linalg.eigvalsh(gram)[::-1], np.trace(gram)) if gram.size else np.zeros(1)


def _first_explained_variance(gram: Floats) -> float:
    if len(gram) < _LARGE_GRAM:
        return _explained_variance(gram)[0]
    from scipy.sparse.linalg import eigsh

    start = np.random.default_rng(0).normal(size=len(gram))
    # The eigenvalue's error is about the square of this tolerance.
    return eigsh(gram, 1, v0=start, tol=1e-7, return_eigenvectors=False)[0] / np.trace(gram)


PAPER_NAMES = tuple(paper_metafeatures(np.eye(2), np.arange(2)))
