"""Logistic regression and the linear SVM, as liblinear defines them.

Both have an L2 penalty, and fit each class against the rest. `cost` is C. The intercept is always
penalised as at C = 1. The defaults suit standardised omics data better than C = 1 does.
"""

import math
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank.methods.classifiers.large_solver import solve_large
from fsrank.methods.classifiers.model import LinearModel, fit_sizes
from fsrank.methods.classifiers.path_solver import solve_path
from fsrank.methods.training import MANY_SAMPLES, Training

_OPPOSITE_HALVES = np.array([-0.5, 0.5], np.float32)


def logistic(training: Training, sizes: Integers, cost: float = 0.1) -> LinearModel:
    return fit_sizes(training, sizes, partial(_one_against_rest, cost=cost, is_logistic=True))


def svm(training: Training, sizes: Integers, cost: float = 0.02) -> LinearModel:
    """With the squared hinge loss."""
    return fit_sizes(training, sizes, partial(_one_against_rest, cost=cost, is_logistic=False))


def _one_against_rest(
    training: Training, sizes: Integers, _n_features: int, cost: float, is_logistic: bool
) -> LinearModel:
    n_classes = len(training.class_sizes)
    targets = np.arange(1 if n_classes == 2 else 0, n_classes)
    signs = 2.0 * (training.y == targets[:, None]) - 1
    scale, costs = np.float32(math.sqrt(cost)), training.sample_weights
    if len(sizes) == 1 and sizes[0] > len(training.y) > MANY_SAMPLES:
        weights, intercepts = solve_large(training.X, scale, signs, costs, is_logistic)
    else:
        weights, intercepts = solve_path(training.X, scale, signs, costs, sizes, is_logistic)
    if n_classes == 2:  # one problem gives both classes their scores
        return LinearModel(weights * _OPPOSITE_HALVES[:, None], intercepts * _OPPOSITE_HALVES)
    return LinearModel(weights, intercepts)
