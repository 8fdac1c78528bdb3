"""Ways to split samples into training and test folds. None of them separates a subject."""

import zlib
from dataclasses import dataclass
from typing import NamedTuple, Protocol

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Texts
from fsrank._runtime.compiled import exact_kernel
from fsrank.data.problem import Problem
from fsrank.errors import InputError

Seed = tuple[int, ...]
MOST_BATCH_FOLDS = 10
FEWEST_SUBJECTS = 10
# Two thirds of so many teach a model nearly as much as four fifths.
_MANY_SAMPLES = 400
_MANY_VALUES = 3_000_000


class Split(NamedTuple):
    train: Integers
    test: Integers
    seed: Seed


class Samples(Protocol):
    """A problem, or a fold's training samples."""

    @property
    def strata(self) -> Integers: ...

    @property
    def groups(self) -> Integers: ...

    @property
    def batch_codes(self) -> Integers: ...


class Splitter(Protocol):
    def split(self, samples: Samples) -> list[list[Split]]:
        """Repeats by folds. Within a repeat, no sample is tested twice."""


@dataclass(frozen=True)
class StratifiedFolds:
    """A repeat's folds are the same whichever other repeats run with it."""

    repeats: range
    seed: Seed
    n_folds: int = 5

    def split(self, samples: Samples) -> list[list[Split]]:
        return [
            splits(
                samples.strata,
                samples.groups,
                self.n_folds,
                (*self.seed, each),
                samples.batch_codes,
            )
            for each in self.repeats
        ]


@dataclass(frozen=True)
class LeaveBatchesOut:
    """Each batch in turn is tested, and its subjects leave the training samples with it."""

    batches: Texts
    most_folds: int = MOST_BATCH_FOLDS
    """With more batches than this, several are left out at once."""

    def split(self, samples: Samples) -> list[list[Split]]:
        names, folds = np.array(sorted(set(self.batches)), object), []
        for fold in range(min(len(names), self.most_folds)):
            test = np.flatnonzero(np.isin(self.batches, names[fold :: self.most_folds]))
            train = np.flatnonzero(~np.isin(samples.groups, samples.groups[test]))
            folds.append(Split(train, test, (fold,)))
        return [folds]

    def suits(self, samples: Samples, least_share: float = 0) -> bool:
        """Whether every fold can train on two subjects of each class, and this share of all."""
        cells = np.column_stack([samples.strata, samples.groups])
        for split in self.split(samples)[0]:
            strata = np.unique(cells[split.train], axis=0)[:, 0]
            sizes = np.bincount(strata, minlength=samples.strata.max() + 1)
            if sizes.min() < 2 or len(split.train) < least_share * len(cells):
                return False
        return True


def inner_splitter(problem: Problem, seed: Seed, enough_samples: int) -> Splitter:
    """For a model's own choices: batches are left out, if what remains is enough to train on.

    Under `enough_samples` there are two repeats, and with too few subjects there are none.
    """
    if problem.n_subjects < FEWEST_SUBJECTS:
        return StratifiedFolds(range(0), seed)
    if problem.cohorts is not None:
        by_batch = LeaveBatchesOut(problem.cohorts, most_folds=5)
        if by_batch.suits(problem, least_share=0.15):
            return by_batch
    n_samples = len(problem.y)
    repeats = 2 if n_samples < enough_samples and problem.X.size < _MANY_VALUES else 1
    return StratifiedFolds(range(repeats), seed, 3 if n_samples > _MANY_SAMPLES else 5)


def seed_for(problem: Problem, purpose: str, seed: int) -> Seed:
    """A seed that depends on the data and the job, and never on threads or workers."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise InputError(f"The seed must be a whole number from 0 up, not {seed!r}.")
    return int(seed), int(problem.fingerprint[:8], 16), zlib.crc32(purpose.encode())


def splits(
    y: Integers, groups: Integers, most_folds: int, seed: Seed, batches: Integers | int = 0
) -> list[Split]:
    """One round of cross-validation. A class with few groups means fewer folds, down to two."""
    groups = np.unique(groups, return_inverse=True)[1]
    members = np.zeros((groups.max() + 1, y.max() + 1))
    np.add.at(members, (groups, y), 1)
    members = members[:, members.any(axis=0)]
    if len(members) < 2:
        raise InputError("Cross-validation needs samples from two or more subjects.")
    n_folds = max(2, min(most_folds, np.count_nonzero(members, axis=0).min()))
    order = np.random.default_rng(seed).permutation(len(members))
    batch = np.zeros(len(members), np.int64)
    batch[groups] = batches
    # Dealt batch by batch, each batch is spread over the folds too.
    order = order[np.lexsort((batch[order], -members.sum(axis=1)[order]))]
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


def no_split(samples: Samples, seed: Seed) -> Split:
    """Every sample for training, and none for testing."""
    everything = np.arange(len(samples.groups))
    return Split(everything, everything[:0], seed)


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
