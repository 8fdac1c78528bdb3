"""How well predictions of samples that a model never saw match their classes."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.data.batches import within_batch_weights
from fsrank.data.problem import Problem
from fsrank.model_selection.intervals import (
    VARIANCE_FROM_TRAINING,
    Interval,
    Z,
    effective_size,
    for_the_whole_model,
    score_interval,
)
from fsrank.model_selection.metrics import gmean, recalls


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` bound a 95% interval for the balanced accuracy."""

    balanced_accuracy: float
    low: float
    high: float
    chance: float
    """The most that a guess could reach, even one that knew each sample's batch."""
    accuracy: float
    gmean: float
    recalls: tuple[float, ...]

    def __str__(self) -> str:
        return f"{Interval(self.balanced_accuracy, self.low, self.high):.0%}"


@dataclass(frozen=True, eq=False)
class Scorer:
    """It compares classes within batches.

    Predictions have a first axis of repeats, which steady a figure but do not narrow its interval.
    """

    y: Integers
    groups: Integers
    batches: Integers
    widening: float = VARIANCE_FROM_TRAINING
    """Of variances. It is 1 for a single model's predictions."""

    @classmethod
    def of(cls, problem: Problem) -> Scorer:
        return cls(problem.y, problem.groups, problem.batch_codes)

    def subset(self, rows: Mask) -> Scorer:
        return Scorer(self.y[rows], self.groups[rows], self.batches[rows], self.widening)

    @cached_property
    def weights(self) -> Floats:
        return within_batch_weights(self.y, self.batches)

    def estimate(self, predicted: Integers) -> Estimate:
        balanced, low, high = self._for_the_final_model(
            self.share(predicted == self.y, self.weights)
        )
        assert low is not None and high is not None  # noqa: PT018
        cells = np.zeros((self.batches.max() + 1, self.y.max() + 1))
        np.add.at(cells, (self.batches, self.y), self.weights)
        return Estimate(
            balanced,
            low,
            high,
            chance=round(float(cells.max(axis=1).sum()), 12),
            accuracy=float((predicted == self.y).mean()),
            gmean=float(gmean(self.y, predicted, self.weights).mean()),
            recalls=tuple(recalls(self.y, predicted, self.weights).mean(axis=0).tolist()),
        )

    def share(self, hits: Mask, weights: Floats) -> Interval:
        results = hits.mean(axis=0)
        size = effective_size(weights, self.groups, results) / self.widening
        return score_interval(np.average(results, weights=weights), lambda s: s * (1 - s) / size)

    def auc(self, probabilities: Floats) -> Interval:
        """Each class against the rest, averaged. The interval is Newcombe's."""
        area, influences = self._placements(probabilities)
        results = np.divide(influences, self.weights, out=0 * influences, where=self.weights > 0)
        size = effective_size(self.weights, self.groups, results) / self.widening
        n_classes = len(np.unique(self.y))
        factor = 2 * (n_classes / (2 * n_classes - 2)) ** 2 / size

        def variance(a: Floats) -> Floats:
            return factor * a * (1 - a) * ((1 - a) / (2 - a) + a / (1 + a))

        return self._for_the_final_model(score_interval(area, variance))

    def auc_gain(self, better: Floats, base: Floats) -> Interval:
        """The difference of two models' AUCs on the same samples, with DeLong's interval."""
        (first, influences), (second, others) = map(self._placements, (better, base))
        # Models that agree on every sample here may still differ on one that was not drawn.
        reach = Z * math.hypot(self._error(influences - others), 1 / (self.groups.max() + 1))
        return Interval(first - second, first - second - reach, first - second + reach)

    def brier(self, probabilities: Floats, priors: Floats) -> Interval:
        """Half the squared error over the classes: with two, that of either's probability."""
        weights = self.weights * priors[self.y] / (self.weights @ priors[self.y])
        errors = np.sum((probabilities - np.eye(len(priors))[self.y]) ** 2, axis=-1).mean(0) / 2
        score = float(weights @ errors)
        # A score near 0 rests on the few errors that happened, so it is treated like their share.
        spread = self._error(weights * (errors - score)) ** 2 / max(score * (1 - score), 1e-12)
        least = self.widening / 4 / effective_size(weights, self.groups, errors)
        # Each fold's calibration adds an error of its own, so this is widened twice.
        factor = max(spread * self.widening, least)
        return score_interval(score, lambda s: factor * s * (1 - s))

    def calibration_slope(self, probabilities: Floats, label: int) -> float:
        """1 where odds mean what they say, and under 1 where they are too bold."""
        chances = probabilities[..., label].clip(1e-9, 1 - 1e-9).ravel()
        design = np.column_stack([np.log(chances / (1 - chances)), np.ones(len(chances))])
        is_member, weights = (
            np.tile(v, len(probabilities)) for v in (self.y == label, self.weights)
        )
        # Softened as Platt's targets are, or classes that separate would have no slope.
        doubt = 1 / (len(self.y) + 2)
        targets, coefficients = (1 - doubt) * is_member + doubt / 2, np.zeros(2)
        for _ in range(25):
            fitted = (1 + np.tanh(design @ coefficients / 2)) / 2
            curvature = design.T * (weights * fitted * (1 - fitted)) @ design + 1e-12 * np.eye(2)
            coefficients += np.linalg.solve(curvature, design.T @ (weights * (targets - fitted)))
        return float(coefficients[0])

    def _for_the_final_model(self, interval: Interval) -> Interval:
        return interval if self.widening == 1 else for_the_whole_model(interval)

    def _error(self, influences: Floats) -> float:
        by_subject = np.bincount(self.groups, influences)
        n_subjects = effective_size(self.weights, self.groups)
        return float(
            np.sqrt(self.widening * by_subject @ by_subject * n_subjects / max(n_subjects - 2, 1))
        )

    def _placements(self, probabilities: Floats) -> tuple[float, Floats]:
        """The AUC, and each sample's influence on it: how many of the other side it outranks."""
        present = np.unique(self.y)
        areas, influences = [], np.zeros(len(self.y))
        for label in present[1:] if len(present) == 2 else present:
            is_member = self.y == label
            weights, placed = (
                within_batch_weights(is_member * 1, self.batches),
                np.zeros(len(self.y)),
            )
            batches = self.batches if _shares_a_batch(is_member, self.batches) else 0 * self.batches
            for batch in np.unique(batches[weights > 0]):
                members, others = ((batches == batch) & side for side in (is_member, ~is_member))
                for evidence in probabilities[..., label]:
                    placed[members] += _share_below(evidence[others], evidence[members])
                    placed[others] += 1 - _share_below(evidence[members], evidence[others])
            placed /= len(probabilities)
            areas.append(float(weights @ placed))
            influences += 2 * weights * (placed - areas[-1])
        return float(np.clip(np.mean(areas), 0, 1)), influences / len(areas)


def _shares_a_batch(is_member: Mask, batches: Integers) -> bool:
    return bool(np.isin(batches[is_member], batches[~is_member]).any())


def _share_below(others: Floats, values: Floats) -> Floats:
    ordered = np.sort(others)
    below = np.searchsorted(ordered, values) + np.searchsorted(ordered, values, side="right")
    return below / (2 * len(ordered))
