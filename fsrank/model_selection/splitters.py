"""Stratified splits that keep each group of samples together."""

import zlib
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import exact_kernel
from fsrank.data.problem import Problem
from fsrank.errors import InputError

Seed = tuple[int, ...]


class Split(NamedTuple):
    train: Integers
    test: Integers
    seed: Seed


def seed_for(problem: Problem, purpose: str, seed: int) -> Seed:
    """A seed that depends on the data and the job, and never on threads or workers."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    return int(seed), int(problem.fingerprint[:8], 16), zlib.crc32(purpose.encode())


def splits(y: Integers, groups: Integers, most_folds: int, seed: Seed) -> list[Split]:
    """One round of cross-validation. A class with few groups means fewer folds, down to two."""
    groups = np.unique(groups, return_inverse=True)[1]
    members = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(members, (groups, y), 1)
    members = members[:, members.any(axis=0)]
    if len(members) < 2:
        raise InputError("Cross-validation needs samples from two or more subjects.")
    n_folds = max(2, min(most_folds, np.count_nonzero(members, axis=0).min()))
    order = np.random.default_rng(seed).permutation(len(members))
    order = order[np.argsort(-members.sum(axis=1)[order], kind="stable")]
    folds = np.empty(len(members), np.int64)
    shares = np.ascontiguousarray(members / members.sum(axis=0))
    _deal(shares, order, np.zeros((n_folds, members.shape[1])), np.zeros(n_folds), folds)
    return [
        Split(
            np.flatnonzero(folds[groups] != fold),
            np.flatnonzero(folds[groups] == fold),
            (*seed, fold),
        )
        for fold in range(n_folds)
    ]


def no_split(problem: Problem, seed: Seed) -> Split:
    """Every sample for training, and none for testing."""
    everything = np.arange(len(problem.y))
    return Split(everything, everything[:0], seed)


def repeated_splits(y: Integers, groups: Integers, repeats: int, seed: Seed) -> list[Split]:
    """Several rounds of five-fold cross-validation, one after the other."""
    return [split for repeat in range(repeats) for split in splits(y, groups, 5, (*seed, repeat))]


def pooled(results: Sequence[NDArray[Any]], folds: Sequence[Split], n_samples: int) -> NDArray[Any]:
    """Join results whose first axis is a split's test samples: repeats by samples by the rest."""
    tested = np.concatenate([split.test for split in folds]).reshape(-1, n_samples)
    joined = np.concatenate(results).reshape(*tested.shape, *results[0].shape[1:])
    return joined[np.arange(len(tested))[:, None], np.argsort(tested, axis=1)]


@exact_kernel
def _deal(shares: Floats, order: Integers, held: Floats, sizes: Floats, folds: Integers) -> None:
    """Give each group to the fold that holds least of its classes, and then the fewest groups."""
    for group in order:
        best, least = 0, np.inf
        for fold in range(len(held)):
            overlap = 1e-13 * sizes[fold]
            for label in range(held.shape[1]):
                overlap += held[fold, label] * shares[group, label]
            if overlap < least:
                best, least = fold, overlap
        folds[group] = best
        sizes[best] += 1
        for label in range(held.shape[1]):
            held[best, label] += shares[group, label]
