"""Linear discriminant analysis, with Ledoit and Wolf's shrinkage of the pooled covariance.

Shrinkage keeps the covariance invertible with more features than samples.
"""

import numpy as np

from fsrank.arrays import Floats, Integers
from fsrank.classifiers.model import LinearModel, fit_sizes
from fsrank.compiled import kernel
from fsrank.training import Training

_LEAST_SHRINKAGE = 1e-3


def lda(training: Training, sizes: Integers) -> LinearModel:
    return fit_sizes(training, sizes, _discriminants)


def _discriminants(training: Training, sizes: Integers, n_features: int) -> LinearModel:
    means = training.moments().means
    residuals = training.X - means[training.y]
    covariance = residuals.T @ residuals / len(residuals)
    dimensions = sizes + (n_features - len(covariance))  # principal axes stand for more features
    shrinkages, targets = _ledoit_wolf(residuals, covariance, sizes, dimensions)
    weights = np.zeros((len(sizes), *means.shape))
    factor = np.empty_like(covariance)
    _solve_each(covariance, means, sizes, shrinkages, targets, factor, weights)
    intercepts = np.log(training.priors()) - np.einsum("scf,cf->sc", weights, means) / 2
    return LinearModel(weights.astype(np.float32), intercepts.astype(np.float32))


def _ledoit_wolf(
    residuals: Floats, covariance: Floats, sizes: Integers, dimensions: Integers
) -> tuple[Floats, Floats]:
    """For each size, the share by which to shrink, and the mean variance to shrink towards."""
    mean_variance = np.cumsum(covariance.diagonal())[sizes - 1] / dimensions
    squares = covariance**2
    squared_norm = np.cumsum(2 * np.tril(squares).sum(axis=1) - squares.diagonal())[sizes - 1]
    fourth_moment = (np.cumsum(residuals**2, axis=1)[:, sizes - 1] ** 2).mean(axis=0)
    noise = (fourth_moment - squared_norm) / len(residuals)
    distance = np.maximum(squared_norm - dimensions * mean_variance**2, 1e-300)
    shrinkage = np.minimum(noise, distance) / distance
    return np.maximum(shrinkage, _LEAST_SHRINKAGE), np.maximum(mean_variance, 1e-6)


@kernel
def _solve_each(
    covariance: Floats,
    means: Floats,
    sizes: Integers,
    shrinkages: Floats,
    targets: Floats,
    factor: Floats,
    weights: Floats,
) -> None:
    """Solve by Cholesky's method. At these sizes a call to LAPACK costs more than the solving."""
    for index in range(len(sizes)):
        size, shrinkage = sizes[index], shrinkages[index]
        for row in range(size):
            lower = factor[row]
            for column in range(row + 1):
                rest, upper = (1 - shrinkage) * covariance[row, column], factor[column]
                for inner in range(column):
                    rest -= lower[inner] * upper[inner]
                if column < row:
                    lower[column] = rest / upper[column]
                else:
                    lower[row] = np.sqrt(rest + shrinkage * targets[index])
        for label in range(len(means)):
            solution = weights[index, label]
            for row in range(size):
                rest, lower = means[label, row], factor[row]
                for inner in range(row):
                    rest -= lower[inner] * solution[inner]
                solution[row] = rest / lower[row]
            for row in range(size - 1, -1, -1):
                lower = factor[row]
                solved = solution[row] = solution[row] / lower[row]
                for inner in range(row):
                    solution[inner] -= lower[inner] * solved
