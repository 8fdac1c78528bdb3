"""Minimise |w|^2 / 2 + sum of cost * loss(sign * w.x) on the first k features, for rising k.

One solution is the start of the next, and so is an estimate of the inverse Hessian: it is
bordered for each new feature, and then a few BFGS steps reach the new minimum.
"""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import allocator, kernel, step
from fsrank._runtime.lanes import (
    LANES,
    Vector,
    aligned_zeros,
    filled,
    keep_loops_rolled,
    load,
    maximum,
    minimum,
    padded,
    store,
    total,
    where,
)
from fsrank.methods.classifiers.lane_algebra import (
    add_multiple,
    add_symmetric,
    combine_rows,
    dot,
    new_matrix,
)
from fsrank.methods.loops import squared_length

# The search stops when the objective is within about half of this of its minimum.
_TOLERANCE = 1e-5
_MOST_STEPS = 500
# Bordering for this many new features at once costs more than the steps that it saves.
_LEAP = 12


class _Objective(NamedTuple):
    """The first feature is the constant 1. Padding samples cost nothing."""

    by_sample: Floats
    by_feature: Floats
    signs: Floats
    costs: Floats
    n_samples: int
    is_logistic: bool


class _State(NamedTuple):
    inverse_hessian: Floats
    # By feature:
    weights: Floats
    gradient: Floats
    direction: Floats
    last_gradient: Floats
    correction: Floats
    # By sample:
    margins: Floats
    margin_direction: Floats
    slopes: Floats
    curvatures: Floats


@kernel
def solve_path(
    X: Floats, scale: np.float32, signs: Floats, costs: Floats, sizes: Integers, is_logistic: bool
) -> tuple[Floats, Floats]:
    """Fit `scale * X` to each row of `signs`. Sizes by rows: the weights for X, and intercepts."""
    n_samples, n_features = X.shape
    height, width = padded(n_samples), padded(n_features + 1)
    objective = _Objective(
        new_matrix(height, width),
        new_matrix(width, height),
        aligned_zeros(height, np.float32),
        aligned_zeros(height, np.float32),
        n_samples,
        is_logistic,
    )
    weights = np.zeros((len(sizes), len(signs), n_features), np.float32)
    intercepts = np.zeros((len(sizes), len(signs)), np.float32)
    _copy_samples(X, scale, objective)
    for problem in range(len(signs)):
        for sample in range(n_samples):
            objective.signs[sample], objective.costs[sample] = signs[problem, sample], costs[sample]
        state = _new_state(height, width)
        _probe(objective, state, np.float32(0))
        for index in range(len(sizes)):
            solved, active = sizes[index - 1] + 1 if index else 0, sizes[index] + 1
            leaps = active - solved > _LEAP
            for new in range(solved, active):
                _copy_feature(objective, new, state.margin_direction)
                if leaps:
                    _extend_diagonal(objective, state, new)
                else:
                    _border(objective, state, new)
            _minimise(objective, state, active, not leaps)
            intercepts[index, problem], solution = state.weights[0], weights[index, problem]
            for feature in range(len(solution)):
                solution[feature] = scale * state.weights[feature + 1]
    return weights, intercepts


@allocator
def _new_state(height: int, width: int) -> _State:
    by_feature = aligned_zeros(5 * width, np.float32).reshape(-1, width)
    by_sample = aligned_zeros(4 * height, np.float32).reshape(-1, height)
    return _State(
        new_matrix(width, width),
        by_feature[0],
        by_feature[1],
        by_feature[2],
        by_feature[3],
        by_feature[4],
        by_sample[0],
        by_sample[1],
        by_sample[2],
        by_sample[3],
    )


@step
def _copy_samples(X: Floats, scale: np.float32, objective: _Objective) -> None:
    for sample in range(len(X)):
        for feature in range(X.shape[1] + 1):
            value = scale * X[sample, feature - 1] if feature else np.float32(1)
            objective.by_sample[feature // LANES, sample, feature % LANES] = value
            objective.by_feature[sample // LANES, feature, sample % LANES] = value


@step
def _border(objective: _Objective, state: _State, new: int) -> None:
    """Extend the inverse Hessian, the gradient and the direction by the feature `new`.

    What is added is the part of that feature which the others cannot stand in for. Its curvature
    is measured, not derived, so an imperfect estimate stays positive definite.
    """
    keep_loops_rolled()
    n_samples, part, along = objective.n_samples, state.last_gradient, state.margin_direction
    state.gradient[new] = dot(along, state.slopes, n_samples)
    for start in range(0, n_samples, LANES):
        store(along, start, load(state.curvatures, start) * load(along, start))
    combine_rows(objective.by_sample, along, n_samples, new + 1, state.correction)
    combine_rows(state.inverse_hessian, state.correction, new, new + 1, part)
    part[new] = -1
    combine_rows(objective.by_feature, part, new + 1, n_samples, along)
    curvature = dot(part, part, new + 1) + _curvature_along(state, along, n_samples)
    for start in range(0, new + 1, LANES):
        store(state.correction, start, load(part, start) * (0.5 / curvature))
    add_symmetric(state.inverse_hessian, part, state.correction, new + 1)
    add_multiple(state.direction, dot(part, state.gradient, new + 1) / curvature, part, new + 1)


@step
def _copy_feature(objective: _Objective, feature: int, values: Floats) -> None:
    keep_loops_rolled()
    for start in range(0, objective.n_samples, LANES):
        store(values, start, load(objective.by_feature, (start // LANES, feature, 0)))


@step
def _extend_diagonal(objective: _Objective, state: _State, new: int) -> None:
    curvature = _curvature_along(state, state.margin_direction, objective.n_samples)
    state.inverse_hessian[new // LANES, new, new % LANES] = 1 / (1 + curvature)


@step
def _curvature_along(state: _State, margins: Floats, n_samples: int) -> np.float32:
    keep_loops_rolled()
    sums = filled(np.float32(0))
    for start in range(0, n_samples, LANES):
        sums += load(state.curvatures, start) * load(margins, start) * load(margins, start)
    return total(sums)


@step
def _minimise(objective: _Objective, state: _State, active: int, has_direction: bool) -> None:
    """BFGS. The weights move against `direction`, the inverse Hessian times the gradient."""
    keep_loops_rolled()
    gradient, direction = state.gradient, state.direction
    length = np.float32(0)
    for count in range(_MOST_STEPS):
        if count or not has_direction:
            _update_direction(objective, state, length, active)
        descent = dot(gradient, direction, active)
        if not descent > _TOLERANCE and (not descent > 0 or _gradient_is_small(state, active)):
            return
        combine_rows(
            objective.by_feature, direction, active, objective.n_samples, state.margin_direction
        )
        length = _line_search(objective, state, descent, active)
        add_multiple(state.weights, -length, direction, active)
        add_multiple(state.margins, -length, state.margin_direction, objective.n_samples)


@step
def _gradient_is_small(state: _State, active: int) -> bool:
    """The penalty keeps the weights within the gradient's length of their optimum.

    Where the classes separate, the estimated Hessian alone would stop the search too soon.
    """
    squared = squared_length(state.gradient[:active])
    return bool(squared < 1e-4 * dot(state.weights, state.weights, active) + 1e-7)


@step
def _update_direction(
    objective: _Objective, state: _State, length: np.float32, active: int
) -> None:
    """Learn from the step of `length` just taken, if any, and turn to the new gradient."""
    keep_loops_rolled()
    gradient, direction, correction = state.gradient, state.direction, state.correction
    for start in range(0, active, LANES):
        store(state.last_gradient, start, load(gradient, start))
    combine_rows(objective.by_sample, state.slopes, objective.n_samples, active, gradient)
    add_multiple(gradient, np.float32(1), state.weights, active)
    combine_rows(state.inverse_hessian, gradient, active, active, correction)
    change, moved, pulled = state.last_gradient, filled(np.float32(0)), filled(np.float32(0))
    for start in range(0, active, LANES):
        difference = load(gradient, start) - load(change, start)
        moved -= difference * load(direction, start)
        pulled += difference * (load(correction, start) - load(direction, start))
    moved_by, pulled_by = total(moved), total(pulled)
    if length > 0 and moved_by > 0:
        along = (length + pulled_by / moved_by) / (np.float32(2) * moved_by)
        for start in range(0, active, LANES):
            pull = load(correction, start) - load(direction, start)
            store(change, start, along * load(direction, start) + pull * (1 / moved_by))
        add_symmetric(state.inverse_hessian, direction, change, active)
        add_multiple(correction, dot(change, gradient, active), direction, active)
        add_multiple(correction, dot(direction, gradient, active), change, active)
    for start in range(0, active, LANES):
        store(direction, start, load(correction, start))


@step
def _line_search(
    objective: _Objective, state: _State, descent: np.float32, active: int
) -> np.float32:
    """Newton's method on the slope along the direction, kept inside a shrinking bracket."""
    squared = dot(state.direction, state.direction, active)
    overlap = dot(state.weights, state.direction, active)
    length, short, long = np.float32(1), np.float32(0), np.float32(1e30)
    for attempt in range(30):
        loss_slope, loss_curvature = _probe(objective, state, length)
        slope = length * squared - overlap + loss_slope
        if abs(slope) < 0.25 * descent or attempt == 29:
            break
        short, long = (length, long) if slope < 0 else (short, length)
        length -= slope / (squared + loss_curvature)
        if not short < length < long:
            length = (short + long) / np.float32(2)
    return length


@step
def _probe(
    objective: _Objective, state: _State, length: np.float32
) -> tuple[np.float32, np.float32]:
    """Note each sample's derivatives after a step of `length`, and sum them along the step."""
    keep_loops_rolled()
    slope_sum, curvature_sum = filled(np.float32(0)), filled(np.float32(0))
    for start in range(0, objective.n_samples, LANES):
        along = load(state.margin_direction, start)
        sign, cost = load(objective.signs, start), load(objective.costs, start)
        margin = sign * (load(state.margins, start) - length * along)
        if objective.is_logistic:
            pull = 1 / (1 + _exp(margin))
            bend = pull * (1 - pull)
        else:
            pull = 2 * maximum(1 - margin, 0)
            bend = where(margin < 1, np.float32(2), 0)
        store(state.slopes, start, 0 - cost * sign * pull)
        store(state.curvatures, start, cost * bend)
        slope_sum += cost * sign * pull * along
        curvature_sum += cost * bend * along * along
    return total(slope_sum), total(curvature_sum)


@step
def _exp(x: Vector) -> Vector:
    """Taylor's series of x / 32, squared five times: good to 1e-5 where it matters."""
    x = minimum(maximum(x, -20), 20) * (1 / 32)
    power = 1 + x * (1 + x * (1 / 2 + x * (1 / 6 + x * (1 / 24 + x * (1 / 120 + x * (1 / 720))))))
    for _ in range(5):
        power *= power
    return power
