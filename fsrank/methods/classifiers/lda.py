"""Linear discriminant analysis, with Ledoit and Wolf's shrinkage of the pooled covariance.

Shrinkage keeps the covariance invertible with more features than samples.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.methods.classifiers.lane_algebra import squared_length
from fsrank.methods.classifiers.model import LinearModel, fit_sizes
from fsrank.methods.training import Training

_LEAST_SHRINKAGE = 1e-3


def lda(training: Training, sizes: Integers) -> LinearModel:
    return fit_sizes(training, sizes, _discriminants)


def _discriminants(training: Training, sizes: Integers, n_features: int) -> LinearModel:
    means = training.moments().means
    residuals = training.X - means[training.y]
    covariance = residuals.T @ residuals / len(residuals)
    weights = np.zeros((len(sizes), *means.shape))
    shrinkages, targets = np.empty((2, len(sizes)))
    # Principal axes stand for more features than there are of them.
    unseen = n_features - len(covariance)
    _ledoit_wolf(residuals, covariance, sizes, unseen, shrinkages, targets)
    _solve_each(covariance, means, sizes, shrinkages, targets, np.empty_like(covariance), weights)
    intercepts = np.log(training.priors()) - np.einsum("scf,cf->sc", weights, means) / 2
    return LinearModel(weights.astype(np.float32), intercepts.astype(np.float32))


@kernel
def _ledoit_wolf(
    residuals: Floats,
    covariance: Floats,
    sizes: Integers,
    unseen: int,
    shrinkages: Floats,
    targets: Floats,
) -> None:
    """For each size, the share by which to shrink, and the mean variance to shrink towards."""
    for index in range(len(sizes)):
        size, trace, squared_norm, fourth_moment = sizes[index], 0.0, 0.0, 0.0
        for feature in range(size):
            trace += covariance[feature, feature]
            squared_norm += squared_length(covariance[feature, :size])
        for sample in range(len(residuals)):
            fourth_moment += squared_length(residuals[sample, :size]) ** 2 / len(residuals)
        noise = (fourth_moment - squared_norm) / len(residuals)
        distance = max(squared_norm - trace**2 / (size + unseen), 1e-300)
        shrinkages[index] = max(min(noise, distance) / distance, _LEAST_SHRINKAGE)
        targets[index] = max(trace / (size + unseen), 1e-6)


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
