"""Choose markers and normalisers. The outcome enters only as targets to regress on."""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import ratio

RIDGE = 350
"""In samples' worth. On few samples, a feature is thus chosen mostly for what it does alone."""
# A normaliser's link with the outcome counts this many times more than its noise.
_BIAS_WEIGHT = 4
_LEAST_GAIN = 0.2
_COMMON = 0.1
_FALSE_DISCOVERIES = 0.02
# Markers that explain this share of the targets need no help from doubtful ones.
_STRONG = 0.5


class Targets(NamedTuple):
    values: Floats
    """Samples by columns, centred. Under the weights, each independent part has variance 1."""
    weights: Floats
    """They sum to 1."""

    @property
    def freedom(self) -> float:
        """How many independent parts they have."""
        return max(float(np.sum(self.weights @ self.values**2)), 1)

    def covariances(self, X: Floats) -> Floats:
        """Targets by the columns of `X`."""
        return (self.values.T * self.weights).astype(X.dtype) @ X


def screened(X: Floats, targets: Targets, count: int) -> Integers:
    """The `count` columns that correlate best with all targets, and a share for each target."""
    if X.shape[1] <= count:
        return np.arange(X.shape[1])
    weights = targets.weights.astype(X.dtype)
    variances = np.einsum("s,sf,sf->f", weights, X, X) - (weights @ X) ** 2
    explained = targets.covariances(X) ** 2 / np.maximum(variances, 1e-6)
    share = count // len(explained)
    overall = np.argpartition(-explained.sum(axis=0), count)[:count]
    return np.union1d(overall, np.argpartition(-explained, share, axis=1)[:, :share])


def common(X: Floats, columns: Integers, targets: Targets) -> Integers:
    """Those that rise above their least in enough samples to earn a place in a short list."""
    values = X[:, columns]
    shares = targets.weights @ (values > values.min(axis=0))
    # Of many classes, one may have a marker all to itself.
    is_common = shares >= min(_COMMON, 0.5 / (targets.freedom + 1))
    return columns[is_common] if is_common.sum() >= len(columns) / 10 else columns


def forward_selection(values: Floats, targets: Targets, count: int) -> Integers:
    """In turn, the column that most improves a ridge regression on those before it.

    A growing Cholesky factor keeps each column's covariances and variance given the chosen ones.
    """
    X = _standardised(values, targets.weights)
    covariances = targets.covariances(X)
    variances = np.full(X.shape[1], 1 + RIDGE / len(X))
    factor = np.zeros((min(count, X.shape[1]), X.shape[1]))
    chosen: list[int] = []
    for row in factor:
        gains = np.square(covariances).sum(axis=0) / variances
        gains[chosen] = -1
        chosen.append(best := int(gains.argmax()))
        length = np.sqrt(variances[best])
        row[:] = ((X[:, best] * targets.weights) @ X - factor[:, best] @ factor) / length
        covariances -= np.outer(covariances[:, best] / length, row)
        variances -= row**2
    return np.array(chosen)


def without_padding(
    values: Floats,
    markers: Integers,
    targets: Targets,
    n_tried: int,
    subjects: Integers,
    efficiency: float = 1.0,
) -> Integers:
    """Beside a strong signal, leave out the markers that the best of `n_tried` noises could match.

    A marker stays if it is a discovery by itself, or once the discoveries are regressed out.
    Values that were adjusted for batches tell only the share `efficiency` of what they seem to.
    """
    weights, X = targets.weights, _standardised(values, targets.weights)
    shares = np.square(targets.covariances(X)).sum(axis=0)
    chances = _chances(efficiency * shares, targets) * n_tried
    ordered = np.sort(chances)  # Benjamini and Hochberg's rule
    passing = ordered[ordered <= _FALSE_DISCOVERIES * np.arange(1, len(ordered) + 1)]
    is_sure = chances[markers] <= passing.max(initial=-1)
    if is_sure.all() or not is_sure.any():
        return markers
    root = np.sqrt(weights)[:, None]
    both, sure = np.hstack([X[:, markers], targets.values]) * root, X[:, markers[is_sure]] * root
    others, left = np.hsplit(both - sure @ np.linalg.lstsq(sure, both)[0], [len(markers)])
    unexplained = np.square(left).sum() / targets.freedom
    # The best noise explains about this share, which is large if a class has few subjects.
    luck = 2 * np.log(n_tried) * np.square(np.bincount(subjects, weights)).sum()
    if unexplained > (1 - _STRONG) * (1 - luck):
        return markers
    lengths = np.square(others).sum(axis=0) * unexplained + 1e-9
    shares = np.square(left.T @ others).sum(axis=0) / lengths
    chances = _chances(efficiency * shares, targets, int(is_sure.sum())) * n_tried
    return markers[is_sure | (chances <= _FALSE_DISCOVERIES)]


def normalisers(
    logs: Floats, summed: bool, depths: Floats, targets: Targets, most: int, tolerance: float | None
) -> Integers:
    """In turn, the column with which the normalisers follow the log depths best.

    Their raw values are `summed`, or else their logs are averaged. Given a `tolerance`, no more
    are taken once they are that close, or once another helps little.
    """
    values = np.exp2(logs) if summed else logs
    chosen: list[int] = []
    last = np.inf
    while len(chosen) < min(most, values.shape[1]):
        sums = values + values[:, chosen].sum(axis=1, keepdims=True)
        misses = (np.log2(sums) if summed else sums / (len(chosen) + 1)) - depths[:, None]
        misses -= targets.weights @ misses
        errors = targets.weights @ misses**2
        errors += _BIAS_WEIGHT * np.square(targets.covariances(misses)).sum(axis=0)
        errors[chosen] = np.inf
        if tolerance is not None and (
            last < tolerance**2 or errors.min() > (1 - _LEAST_GAIN) * last
        ):
            break
        chosen.append(int(errors.argmin()))
        last = errors.min()
    return np.array(chosen, int)


def _standardised(values: Floats, weights: Floats) -> Floats:
    centred = values - values[0]  # exactly zero in a constant column
    centred -= weights @ centred
    return ratio(centred, np.sqrt(weights @ centred**2))


def _chances(shares: Floats, targets: Targets, n_regressed_out: int = 0) -> Floats:
    """The p-values of these values of R², by the F test."""
    from scipy.special import betainc

    n_effective = 1 / np.square(targets.weights).sum()
    left = max(n_effective - targets.freedom - n_regressed_out - 1, 1)
    return betainc(left / 2, targets.freedom / 2, np.clip(1 - shares, 0, 1))
