"""Small pieces of arithmetic that need no compiling. SciPy's take too long to import."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers

ZERO_RECALL = 0.001
"""What a recall of zero counts as in Gmean."""


def ratio(above: Floats | float, below: Floats | np.floating | float) -> Floats:
    """The quotient, or zero where there is nothing to divide by."""
    return above / np.where(below == 0, np.inf, below)


def column_medians(X: Floats) -> Floats:
    """Leaving out NaN, and NaN for an empty column. Far quicker than `numpy.nanmedian`."""
    ordered, columns = np.sort(X, axis=0), np.arange(X.shape[1])  # NaN sorts last
    present = len(X) - np.isnan(X).sum(axis=0)
    return (ordered[(present - 1) // 2, columns] + ordered[present // 2, columns]) / 2


def lowest_ranks(values: Floats) -> Integers:
    """Along the last axis: how many values are smaller."""
    order = np.argsort(values, axis=-1)
    ordered = np.take_along_axis(values, order, axis=-1)
    places = np.zeros(values.shape, np.int32)
    places[..., 1:] = (ordered[..., 1:] > ordered[..., :-1]) * np.arange(1, values.shape[-1])
    ranks = np.empty_like(places)
    np.put_along_axis(ranks, order, np.maximum.accumulate(places, axis=-1), axis=-1)
    return ranks


def centred_ranks(values: Floats) -> Floats:
    """Along the last axis, from -0.5 for the lowest to 0.5. Ties share their mean; NaN has none."""
    n_present = values.shape[-1] - np.isnan(values).sum(axis=-1, keepdims=True)
    return (lowest_ranks(values) - lowest_ranks(-values)) / (2 * np.maximum(n_present - 1, 1))


def orthonormal_basis(columns: Floats, beyond: Floats | None = None) -> Floats:
    """Of the space that the columns span, less that which `beyond` spans."""
    if not columns.size:
        return columns
    if beyond is not None:
        known = orthonormal_basis(beyond)
        columns = columns - known @ (known.T @ columns)
    directions, lengths, _ = np.linalg.svd(columns, full_matrices=False)
    return directions[:, lengths > 1e-7 * max(lengths[0], 1)]


def false_discovery_rates(p_values: Floats) -> Floats:
    """Benjamini and Hochberg's."""
    order, rates = np.argsort(-p_values), np.empty_like(p_values)
    rates[order] = np.minimum.accumulate(
        p_values[order] * len(order) / np.arange(len(order), 0, -1)
    )
    return rates


def is_whole(numbers: Floats) -> bool:
    return bool(np.all(numbers == np.round(numbers)))
