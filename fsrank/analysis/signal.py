"""One permutation test of whether the features say anything about the classes.

The pipeline under test is cheap: in each fold, pick the features whose class means differ most,
and score the test samples by their distance to each class's centroid. It runs on ranks, which are
computed once, without the labels, and so leave the test exact.
"""

from dataclasses import dataclass
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import parallel_map
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.metrics import auc
from fsrank.model_selection.splitters import Seed, seed_for, splits

ALPHA = 0.05
PERMUTATIONS = 399
_SIZES = (5, 25, 200)


@dataclass(frozen=True)
class SignalTest:
    p_value: float
    permutations: int
    n_subjects: int

    @property
    def signal(self) -> bool:
        return self.p_value <= ALPHA

    def verdict(self, signal: bool) -> str:
        found = "signal" if signal else "no signal"
        return (
            f"{found} detected in {self.n_subjects} subjects (permutation p = {self.p_value:.2g})"
        )


def signal_test(problem: Problem, seed: int = 0, threads: int | None = None) -> SignalTest:
    base = seed_for(problem, "signal", seed)
    X = prepare_all(problem, base).training.average_ranks().standardised().X
    statistic = partial(_statistic, X, problem.y, problem.groups, base)
    observed, *null = parallel_map(statistic, range(PERMUTATIONS + 1), threads)
    as_extreme = np.count_nonzero(np.array(null) >= observed - 1e-9)
    return SignalTest((1 + int(as_extreme)) / (1 + PERMUTATIONS), PERMUTATIONS, problem.n_subjects)


def permuted_labels(y: Integers, groups: Integers, rng: np.random.Generator) -> Integers:
    """Subjects with one label swap labels whole; the others shuffle theirs among their samples."""
    permuted = np.empty_like(y)
    permuted[np.argsort(groups, kind="stable")] = y[np.lexsort((rng.random(len(y)), groups))]
    label = np.zeros(groups.max() + 1, y.dtype)
    label[groups] = y
    has_one_label = np.bincount(groups, y != label[groups]) == 0
    has_one_label &= np.bincount(groups) > 0
    label[has_one_label] = rng.permutation(label[has_one_label])
    return np.where(has_one_label[groups], label[groups], permuted)


def _statistic(X: Floats, y: Integers, groups: Integers, seed: Seed, permutation: int) -> float:
    """The cross-validated AUC, averaged over a few numbers of features."""
    if permutation:
        y = permuted_labels(y, groups, np.random.default_rng((*seed, permutation, 1)))
    folds = splits(y, groups, 5, (*seed, permutation))
    members = np.zeros((len(folds), y.max() + 1, len(y)), np.float32)
    for in_fold, split in zip(members, folds, strict=True):
        in_fold[y[split.train], split.train] = 1
    shares = members / np.maximum(members.sum(axis=2, keepdims=True), 1)
    # One product gives every fold's class means, less their average.
    offsets = (shares - shares.mean(axis=1, keepdims=True)).reshape(-1, len(y)) @ X
    sizes = np.minimum(_SIZES, X.shape[1])
    scores = np.empty((len(sizes), len(y), members.shape[1]), np.float32)
    by_fold = zip(folds, shares, np.split(offsets, len(folds)), strict=True)
    for split, class_shares, class_offsets in by_fold:
        weakness = -np.einsum("cf,cf->f", class_offsets, class_offsets)
        best = np.argpartition(weakness, sizes[-1] - 1)[: sizes[-1]]
        best = best[np.argsort(weakness[best])]
        values, differences = X.take(best, axis=1), class_offsets[:, best]
        new = values[split.test] - class_shares.mean(axis=0) @ values
        for by_size, size in zip(scores, sizes, strict=True):
            used = differences[:, :size]
            by_size[split.test] = new[:, :size] @ used.T - (used**2).sum(axis=1) / 2
    return float(auc(y, scores).mean())
