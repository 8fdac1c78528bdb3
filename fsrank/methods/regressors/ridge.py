"""Ridge regression, by least squares or Cox's model, on the first k features for several k.

Conjugate gradients minimise loss + penalty * |weights|^2 / 2, each size starting from the last.
A step costs two passes over the values, and wide data is first turned to its principal axes, so
nothing grows with the square of the features.
"""

from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel, step
from fsrank.methods.classifiers.model import LinearModel, fit_sizes
from fsrank.methods.loops import add_scaled, inner_product, squared_length
from fsrank.methods.regressors.losses import Loss, curvature, evaluate, new_slopes
from fsrank.methods.training import Training

_TOLERANCE = 1e-7
_MOST_STEPS = 500


def ridge(training: Training, sizes: Integers, spread: float = 2.0) -> LinearModel:
    """`spread` is the variance that the predictor is expected to have before any outcome is seen.

    It is measured against the outcome's variance, or in squared log hazard ratios. Unlike the
    penalty that follows from it, it means the same for any number and scale of features.
    """
    loss = training.loss

    def fit(view: Training, widths: Integers, _n_features: int) -> LinearModel:
        X = view.X - view.X.mean(axis=0)
        variances = np.einsum("sf,sf->f", X, X).cumsum(dtype=float)[widths - 1] / len(X)
        weights = ridge_path(X, loss, widths, np.maximum(variances, 1e-12) / spread)
        return linear_model(weights, view.X, loss)

    return fit_sizes(training, sizes, fit)


def linear_model(weights: Floats, X: Floats, loss: Loss) -> LinearModel:
    """From sizes by features. The mean sample gets the mean outcome, or a log hazard ratio of 0."""
    weights = weights * loss.unit
    intercepts = loss.origin - weights @ X.mean(axis=0, dtype=float)
    return LinearModel(weights[:, None], intercepts[:, None])


def ridge_path(X: Floats, loss: Loss, sizes: Integers, penalties: Floats) -> Floats:
    """A row of weights for each pair of a size and a penalty. Sizes do not fall."""
    path, weights = np.zeros((len(sizes), X.shape[1])), np.zeros(X.shape[1])
    squares = np.einsum("sf,sf->f", X, X).astype(float)
    descend = partial(_descend, np.ascontiguousarray(X, np.float32), squares, loss)
    for row, size, penalty in zip(path, sizes, penalties, strict=True):
        descend(float(penalty), weights[:size])
        row[:] = weights
    return path


@kernel
def _descend(X: Floats, squares: Floats, loss: Loss, penalty: float, weights: Floats) -> None:
    n_samples, size = len(X), len(weights)
    slopes, predictor, change = new_slopes(n_samples), np.zeros(n_samples), np.zeros(n_samples)
    direction, gradient = np.zeros(size, np.float32), np.zeros(size, np.float32)
    scaled = np.zeros(size)
    for feature in range(size):
        direction[feature] = weights[feature]
    _multiply(X, direction, predictor)
    value = evaluate(loss, predictor, slopes) + penalty * squared_length(weights) / 2
    mean_weight, last_fall = slopes.weights.sum() / n_samples, np.inf
    for _ in range(_MOST_STEPS):
        _multiply_transposed(X, slopes.residuals, gradient)
        fall = overlap = 0.0
        for feature in range(size):
            gradient[feature] -= penalty * weights[feature]
            overlap += gradient[feature] * scaled[feature]
            scaled[feature] = gradient[feature] / (mean_weight * squares[feature] + penalty)
            fall += gradient[feature] * scaled[feature]
        if fall <= _TOLERANCE * value:
            return
        momentum, last_fall = max((fall - overlap) / last_fall, 0.0), fall  # Polak and Ribière
        for feature in range(size):
            direction[feature] = scaled[feature] + momentum * direction[feature]
        _multiply(X, direction, change)
        bend = curvature(loss, slopes, change) + penalty * squared_length(direction)
        length, before = inner_product(gradient, direction) / bend, value
        # Newton's step along the line. Where Cox's loss bends more further on, half is taken back.
        for attempt in range(20):
            move = length if attempt == 0 else -length / 2**attempt
            add_scaled(weights, move, direction)
            add_scaled(predictor, move, change)
            value = evaluate(loss, predictor, slopes) + penalty * squared_length(weights) / 2
            if value <= before:
                break
        if value >= before:
            return


@step
def _multiply(X: Floats, weights: Floats, result: Floats) -> None:
    for sample in range(len(X)):
        values, total = X[sample], np.float32(0)
        for feature in range(len(weights)):
            total += values[feature] * weights[feature]
        result[sample] = total


@step
def _multiply_transposed(X: Floats, residuals: Floats, result: Floats) -> None:
    for feature in range(len(result)):
        result[feature] = 0
    for sample in range(len(X)):
        add_scaled(result, np.float32(residuals[sample]), X[sample])
