"""Boruta (Kursa and Rudnicki, 2010), as its R package runs it.

A feature scores a hit whenever it is more important than every shadow. It is confirmed, or
rejected and dropped, once a binomial test finds more, or fewer, hits than a coin would give.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank._runtime.threads import parallel_map
from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import Cases, ForestSettings
from fsrank.methods.forest.permutation import permutation_importance
from fsrank.methods.selectors.boruta_screen import screen
from fsrank.methods.selectors.shadows import with_shadows
from fsrank.methods.training import Training

IMPORTANCES = {"permutation": permutation_importance, "gini": gini_importance}


@dataclass(frozen=True)
class BorutaSettings:
    """The defaults are those of R, whose `maxRuns = 100` allows 99 iterations."""

    iterations: int = 99
    alpha: float = 0.01
    trees: int = 500
    importance: str = "permutation"
    rough_fix: bool = False
    threads: int | None = None
    most_features: int | None = None
    """Of more features than this, a screen rejects the rest before the first forest."""


class Iteration(NamedTuple):
    features: Integers
    """Those not yet rejected."""
    importances: Floats
    shadows: tuple[np.floating, np.floating, np.floating]
    """Their least, mean and greatest importance."""


@dataclass(frozen=True)
class Verdict:
    confirmed: Mask
    tentative: Mask
    hits: Integers
    iterations: list[Iteration]

    def decisions(self) -> Texts:
        names = np.array(["rejected", "tentative", "confirmed"], dtype=object)
        return names[2 * self.confirmed + self.tentative]

    def history(self, features: Integers) -> Floats:
        """Iterations by `features`: the importance, or NaN once the feature is rejected."""
        history = np.full((len(self.iterations), len(features)), np.nan, np.float32)
        for row, (active, importances, _) in zip(history, self.iterations, strict=True):
            places = np.searchsorted(active, features).clip(max=len(active) - 1)
            is_active = active[places] == features
            row[is_active] = importances[places[is_active]]
        return history

    def shadow_history(self) -> Floats:
        return np.array([iteration.shadows for iteration in self.iterations])

    def importances(self) -> Floats:
        """Each feature's mean importance over the iterations in which it took part, or 0."""
        sums, counts = np.zeros((2, len(self.hits)))
        for features, importances, _ in self.iterations:
            sums[features] += importances
            counts[features] += 1
        return sums / np.maximum(counts, 1)

    def scores(self) -> Floats:
        """Confirmed features outrank tentative ones, and those the rejected; then by importance."""
        importances = self.importances()
        return 2.0 * self.confirmed + self.tentative + np.arctan(importances) / np.pi


def boruta(training: Training, _count: int) -> Floats:
    return run_boruta(training.cases, BorutaSettings(), training.rng("boruta")).scores()


def run_boruta(cases: Cases, settings: BorutaSettings, rng: np.random.Generator) -> Verdict:
    n_features = cases.ranks.shape[1]
    hits = np.zeros(n_features, np.int64)
    confirmed, tentative = np.zeros(n_features, bool), np.ones(n_features, bool)
    level = settings.alpha / n_features  # Bonferroni's correction
    iterations: list[Iteration] = []
    while tentative.any() and len(iterations) < settings.iterations:
        # Iterations after which nothing can be decided do not depend on each other.
        count = _until_a_decision(hits[tentative], len(iterations), level, settings.iterations)
        features: Integers = np.flatnonzero(confirmed | tentative)
        shadows: Sequence[Integers | None] = [None] * count
        if settings.most_features and len(features) > settings.most_features:
            features, shadows = screen(cases, settings.most_features, count, rng)
            tentative = np.isin(np.arange(n_features), features)
        active = cases._replace(ranks=cases.ranks.take(features, axis=1))
        iterate = partial(_iterate, active, features, settings)
        draws = zip(shadows, rng.spawn(count), strict=True)
        for iteration in parallel_map(iterate, draws, settings.threads):
            hits[features] += iteration.importances > iteration.shadows[2]
            iterations.append(iteration)
        few = _too_few_hits(len(iterations), level)
        confirmed |= tentative & (len(iterations) - hits <= few)
        tentative &= ~confirmed & (hits > few)
    verdict = Verdict(confirmed, tentative, hits, iterations)
    return roughly_fixed(verdict) if settings.rough_fix else verdict


def _iterate(
    cases: Cases,
    features: Integers,
    settings: BorutaSettings,
    draw: tuple[Integers | None, np.random.Generator],
) -> Iteration:
    """`draw` holds the shadows, unless fresh ones are to be made, and the random numbers."""
    given, rng = draw
    if given is None:
        joined = with_shadows(cases.ranks, cases.groups, rng)
    else:
        joined = np.hstack([cases.ranks, given])
    candidates = math.isqrt(joined.shape[1])
    smallest_split = max(6, len(joined) // 20)  # deeper splits on a number are mostly noise
    forest = ForestSettings(settings.trees, candidates, settings.threads, True, smallest_split)
    importances = IMPORTANCES[settings.importance](cases._replace(ranks=joined), forest, rng)
    real, shadows = importances[: len(features)].astype(np.float32), importances[len(features) :]
    least, greatest = np.float32(shadows.min()), np.float32(shadows.max())
    return Iteration(features, real, (least, np.float32(shadows.sum() / len(shadows)), greatest))


@lru_cache(maxsize=4096)
def _too_few_hits(runs: int, level: float) -> int:
    """The most hits that a fair coin gives, or fewer, with a chance below `level`; or -1."""
    tail, ways, limit = 1, 1, math.ceil(Fraction(level) * 2**runs)
    for hits in range(runs + 1):
        if tail >= limit:
            return hits - 1
        ways = ways * (runs - hits) // (hits + 1)
        tail += ways
    return runs


def _until_a_decision(hits: Integers, done: int, level: float, most: int) -> int:
    """How many more iterations it takes, at the least, to decide on any of these features."""
    fewest = min(hits.min(), done - hits.max())
    runs = done + 1
    while runs < most and _too_few_hits(runs, level) < fewest:
        runs += 1
    return runs - done


def roughly_fixed(verdict: Verdict) -> Verdict:
    """Confirm the tentative features whose median importance beats the best shadow's median."""
    undecided = np.flatnonzero(verdict.tentative)
    confirmed = verdict.confirmed.copy()
    best_shadow = np.median(verdict.shadow_history()[:, 2])
    confirmed[undecided] = np.median(verdict.history(undecided), axis=0) > best_shadow
    return Verdict(confirmed, np.zeros_like(confirmed), verdict.hits, verdict.iterations)
