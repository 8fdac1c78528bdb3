"""The objective of `path_solver`, for one fit with many samples and still more features.

An inverse Hessian would be as large as the values, and slow to learn. Limited-memory BFGS (Liu and
Nocedal, 1989) keeps a few steps in its place, so a step is two matrix products for all classes.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from fsrank._runtime.arrays import Floats

# The penalty keeps the weights within the gradient's length of their optimum.
_GRADIENT_SHARE = 0.01
_MOST_STEPS = 500
_REMEMBERED = 24
_FEW_ROWS = 5

_Derivatives = Callable[[Floats], tuple[Floats, Floats]]
"""From margins, the loss's first and second derivatives by each."""
_History = deque[tuple[Floats, Floats, Floats]]
"""Each step, its change to the gradient, and the product of the two."""


def solve_large(
    X: Floats, scale: np.float32, signs: Floats, costs: Floats, is_logistic: bool
) -> tuple[Floats, Floats]:
    """Fit `scale * X` to each row of `signs`. As `solve_path`, for the one size of all features."""

    def derivatives(margins: Floats) -> tuple[Floats, Floats]:
        if is_logistic:
            pull = (1 - np.tanh(signs * margins / 2)) / 2
            return -costs * signs * pull, costs * pull * (1 - pull)
        pull = 2 * np.maximum(1 - signs * margins, 0)
        return -costs * signs * pull, 2 * costs * (pull > 0)

    def gradient_at(weights: Floats, margins: Floats) -> Floats:
        slopes = derivatives(margins)[0]
        return weights + np.column_stack([slopes.sum(axis=1), scale * _product(slopes, X)])

    weights, margins = np.zeros((len(signs), 1 + X.shape[1])), np.zeros(signs.shape)
    gradient = gradient_at(weights, margins)
    history: _History = deque(maxlen=_REMEMBERED)
    for _ in range(_MOST_STEPS):
        is_open = _dot(gradient, gradient) > _GRADIENT_SHARE**2 * _dot(weights, weights) + 1e-7
        if not is_open.any():
            break
        direction = -_times_inverse_hessian(gradient, history) * is_open
        along = direction[:, :1] + scale * _product(direction[:, 1:], X.T)
        length = _line_search(derivatives, weights, direction, margins, along)
        weights, margins = weights + length * direction, margins + length * along
        change = gradient_at(weights, margins) - gradient
        gradient = gradient + change
        product = _dot(length * direction, change)
        history.append((length * direction, change, np.where(product > 0, product, np.inf)))
    solution = weights.astype(np.float32)[None]
    return scale * solution[..., 1:], solution[..., 0]


def _times_inverse_hessian(gradient: Floats, history: _History) -> Floats:
    """The two-loop recursion."""
    result, shares = gradient, []
    for step, change, product in reversed(history):
        shares.append(_dot(step, result) / product)
        result = result - shares[-1] * change
    if history:
        _, change, product = history[-1]
        curvature = _dot(change, change) / product
        result = result / np.maximum(curvature, 1)  # the penalty alone bends by 1
    for step, change, product in history:
        result = result + (shares.pop() - _dot(change, result) / product) * step
    return result


def _line_search(
    derivatives: _Derivatives, weights: Floats, direction: Floats, margins: Floats, along: Floats
) -> Floats:
    """Newton's method on the slope along each direction, kept inside a shrinking bracket."""
    squared, overlap = _dot(direction, direction), _dot(weights, direction)
    length = short = np.zeros_like(squared)
    long = np.full_like(squared, np.inf)
    for attempt in range(30):
        slopes, curvatures = derivatives(margins + length * along)
        slope = overlap + length * squared + _dot(slopes, along)
        if not attempt:
            enough = 0.1 * np.abs(slope)
        if (is_found := np.abs(slope) <= enough).all():
            break
        short, long = np.where(slope < 0, length, short), np.where(slope < 0, long, length)
        newton = length - slope / (squared + _dot(curvatures, along * along) + 1e-300)
        is_inside = (short < newton) & (newton < long)
        length = np.where(is_found, length, np.where(is_inside, newton, (short + long) / 2))
    return length


def _product(rows: Floats, X: Floats) -> Floats:
    """Few rows go one by one, since BLAS copies all of X before it multiplies two matrices."""
    rows = rows.astype(X.dtype)
    return (rows[:, None] @ X)[:, 0] if len(rows) <= _FEW_ROWS else rows @ X


def _dot(left: Floats, right: Floats) -> Floats:
    """Row by row, as a column."""
    return np.einsum("rc,rc->r", left, right)[:, None]
