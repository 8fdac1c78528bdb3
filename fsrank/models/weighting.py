"""Ridge regression on the classes, and the scores by which an ensemble weighs features for it.

Weighing features loses less than keeping some and dropping the rest, and needs no size.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.methods.classifiers.model import LinearModel
from fsrank.methods.selectors.ranking import Selector
from fsrank.methods.selectors.relieff import relieff
from fsrank.methods.training import Training

# Near even odds, the log-odds change four times as fast as the probability.
_TO_LOG_ODDS = 4


def ridge(training: Training, _sizes: Integers | None = None) -> LinearModel:
    """Least squares on centred features, with their total variance as the penalty."""
    priors, roots = training.priors, np.sqrt(training.sample_weights, dtype=np.float32)[:, None]
    X, targets = training.X * roots, np.float32(np.eye(len(priors))[training.y] - priors) * roots
    is_wide = X.shape[1] > len(X)
    gram = X @ X.T if is_wide else X.T @ X
    gram[np.diag_indices_from(gram)] += np.trace(gram) / len(X) + 1e-6
    solution = np.linalg.solve(gram, targets if is_wide else X.T @ targets).T
    weights = _TO_LOG_ODDS * (solution @ X if is_wide else solution)
    return LinearModel(weights[None], np.zeros((1, len(priors)), np.float32))


def spread(training: Training, _count: int = 0) -> Floats:
    """The standard deviation before scaling. On a log scale, what varies little is mostly noise."""
    deviations = np.sqrt(np.add(*training.scatter())) * np.nan_to_num(training.units, posinf=0)
    return deviations / max(deviations.max(), 1e-300)


def _difference(training: Training, _count: int) -> Floats:
    """High for a feature that both parts the classes and varies much."""
    between, within = training.scatter()
    return (between / np.maximum(between + within, 1e-30)) ** 2 * spread(training) ** 2


def _ridge_coefficients(training: Training, _count: int) -> Floats:
    """High too for a feature that tells little alone, and much beside others."""
    spreads, standardised = spread(training), training.standardised
    model = ridge(standardised.with_values(standardised.X * np.sqrt(spreads, dtype=np.float32)))
    return np.sum(model.weights[0] ** 2, axis=0, dtype=float) ** 2


def _squared_relieff(training: Training, count: int) -> Floats:
    return np.maximum(relieff(training, count), 0) ** 2


WEIGHTINGS: dict[str, Selector] = {
    "spread": spread,
    "difference": _difference,
    "ridge": _ridge_coefficients,
    "squared_relieff": _squared_relieff,
}
