"""Linear discriminant analysis, with Ledoit and Wolf's shrinkage of the pooled covariance.

Shrinkage keeps the covariance invertible with more features than samples.
"""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import allocator, kernel
from fsrank.methods.classifiers.model import LinearModel, fit_sizes
from fsrank.methods.loops import squared_length
from fsrank.methods.training import MANY_SAMPLES, Training

_LEAST_SHRINKAGE = 1e-3
_MANY_FEATURES = 200  # from here on, LAPACK outruns the kernel


def lda(training: Training, sizes: Integers) -> LinearModel:
    return fit_sizes(training, sizes, _discriminants)


def _discriminants(training: Training, sizes: Integers, n_features: int) -> LinearModel:
    means = training.moments.means
    # Principal axes stand for more features than there are of them.
    unseen = n_features - means.shape[1]
    if len(sizes) == 1 and len(training.y) > MANY_SAMPLES and sizes[0] > _MANY_FEATURES:
        weights = _solve_large(training.X - means.astype(np.float32)[training.y], means, n_features)
    else:
        residuals = training.X - means[training.y]
        covariance = residuals.T @ residuals / len(residuals)
        weights = np.zeros((len(sizes), *means.shape))
        shrinkages, targets = np.empty((2, len(sizes)))
        _shrink_each(residuals, covariance, sizes, unseen, shrinkages, targets)
        factor = np.empty_like(covariance)
        _solve_each(covariance, means, sizes, shrinkages, targets, factor, weights)
    intercepts = np.log(training.priors) - np.einsum("scf,cf->sc", weights, means) / 2
    return LinearModel(weights.astype(np.float32), intercepts.astype(np.float32))


def _solve_large(residuals: Floats, means: Floats, n_features: int) -> Floats:
    """Among the samples if they are the fewer, by Woodbury's identity. The norms are the same."""
    n_samples, is_wide = len(residuals), len(residuals) < residuals.shape[1]
    products = (residuals @ residuals.T if is_wide else residuals.T @ residuals).astype(float)
    products /= n_samples
    lengths = np.einsum("sf,sf->s", residuals, residuals).astype(float)
    squared_norm, fourth_moment = float(np.vdot(products, products)), np.mean(lengths**2)
    shrinkage, target = _ledoit_wolf(
        lengths.mean(), squared_norm, fourth_moment, n_samples, n_features
    )
    products *= 1 - shrinkage
    products[np.diag_indices_from(products)] += shrinkage * target
    if not is_wide:
        return np.linalg.solve(products, means.T).T[None]
    by_sample = np.linalg.solve(products, residuals @ means.T.astype(np.float32))
    explained = (1 - shrinkage) / n_samples * (by_sample.T.astype(np.float32) @ residuals)
    return (means - explained)[None] / (shrinkage * target)


@allocator
def _ledoit_wolf(
    trace: float, squared_norm: float, fourth_moment: float, n_samples: int, n_features: int
) -> tuple[float, float]:
    """The share by which to shrink, and the mean variance to shrink towards."""
    noise = (fourth_moment - squared_norm) / n_samples
    distance = max(squared_norm - trace**2 / n_features, 1e-300)
    return max(min(noise, distance) / distance, _LEAST_SHRINKAGE), max(trace / n_features, 1e-6)


@kernel
def _shrink_each(
    residuals: Floats,
    covariance: Floats,
    sizes: Integers,
    unseen: int,
    shrinkages: Floats,
    targets: Floats,
) -> None:
    for index in range(len(sizes)):
        size, trace, squared_norm, fourth_moment = sizes[index], 0.0, 0.0, 0.0
        for feature in range(size):
            trace += covariance[feature, feature]
            squared_norm += squared_length(covariance[feature, :size])
        for sample in range(len(residuals)):
            fourth_moment += squared_length(residuals[sample, :size]) ** 2 / len(residuals)
        shrinkages[index], targets[index] = _ledoit_wolf(
            trace, squared_norm, fourth_moment, len(residuals), size + unseen
        )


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
