"""How well predictions of samples that a model never saw match their numbers or their survival."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.data.batches import within_batches
from fsrank.data.numeric_outcomes import Continuous, Numeric, Survival
from fsrank.methods.regressors.coefficients import coefficients
from fsrank.methods.regressors.losses import loss_of
from fsrank.model_selection.concordance import Concordance, auc_at, harrell, uno
from fsrank.model_selection.intervals import (
    VARIANCE_FROM_TRAINING,
    Interval,
    Z,
    effective_size,
    score_interval,
)


@dataclass(frozen=True, eq=False)
class NumericScorer:
    """It compares samples within batches. Predictions are repeats by samples."""

    outcome: Numeric
    groups: Integers
    batches: Integers
    widening: float = VARIANCE_FROM_TRAINING
    """Of variances. It is 1 for a single model's predictions."""
    metric: ClassVar[str]
    chance: ClassVar[float]
    upward: ClassVar[float]
    """How much further a cross-validated interval reaches up. benchmarks/outcomes.py checks it."""

    def subset(self, rows: Mask) -> Self:
        batches = np.unique(self.batches[rows], return_inverse=True)[1]
        outcome, groups = self.outcome.subset(rows), self.groups[rows]
        return replace(self, outcome=outcome, groups=groups, batches=batches)

    @property
    def can_compare(self) -> bool:
        return self.outcome.differs_within(self.batches)

    def metrics(self, predictions: Floats) -> dict[str, Floats]:
        """With `metric` first. Any leading axes, such as pairs and sizes, are kept."""
        raise NotImplementedError

    def score(self, predictions: Floats) -> Interval:
        """The `metric`."""
        estimate, influences = self._influences(predictions)
        return self._for_all_samples(self._interval(estimate, self._error(influences)))

    def gain(self, better: Floats, base: Floats) -> Interval:
        """The difference of two models' scores on the same samples."""
        (first, influences), (second, others) = map(self._influences, (better, base))
        # Models that agree on every sample here may still differ on one that was not drawn.
        reach = Z * math.hypot(self._error(influences - others), 1 / self._n_subjects)
        gain = first - second
        return self._for_all_samples(Interval(gain, gain - reach, gain + reach))

    def calibration_slope(self, predictions: Floats) -> float:
        """1 where differences mean what they say, and under 1 where they are too bold."""
        loss = loss_of(self.outcome, self.batches)
        slopes = [coefficients(each[:, None], loss, self.groups) for each in predictions]
        return float(np.mean([slope.estimates for slope in slopes]))

    def _influences(self, predictions: Floats) -> tuple[float, Floats]:
        """The score, and how far each sample moves it."""
        raise NotImplementedError

    def _interval(self, estimate: float, error: float) -> Interval:
        raise NotImplementedError

    def _for_all_samples(self, figure: Interval) -> Interval:
        """A fold's model learns from fewer samples than the finished one, which so does better."""
        if self.widening == 1 or figure.high is None:
            return figure
        high = figure.estimate + self.upward * (figure.high - figure.estimate)
        return figure._replace(high=min(high, max(figure.high, 1.0)))

    @cached_property
    def _n_subjects(self) -> float:
        return effective_size(np.ones(len(self.groups)), self.groups)

    def _error(self, influences: Floats) -> float:
        by_subject, n_subjects = np.bincount(self.groups, influences), self._n_subjects
        return math.sqrt(
            self.widening * by_subject @ by_subject * n_subjects / max(n_subjects - 2, 1)
        )


class NumberScorer(NumericScorer):
    """With several batches, R² is of the variation within them: knowing a batch earns nothing."""

    outcome: Continuous
    metric, chance, upward = "r2", 0.0, 1.25

    def metrics(self, predictions: Floats) -> dict[str, Floats]:
        errors = np.abs(predictions - self.outcome.values).mean(axis=-1)
        unexplained = self._squared_errors(predictions).sum(axis=-1) / self._spread.sum()
        return {self.metric: 1 - unexplained, "mae": errors}

    def mean_absolute_error(self, predictions: Floats) -> Interval:
        errors = np.abs(predictions - self.outcome.values).mean(axis=0)
        mean = float(errors.mean())
        factor = math.exp(Z * self._error(errors - mean) / max(errors.sum(), 1e-300))
        return Interval(mean, mean / factor, mean * factor)

    @cached_property
    def _spread(self) -> Floats:
        return within_batches(self.outcome.values, self.batches) ** 2

    def _squared_errors(self, predictions: Floats) -> Floats:
        errors = predictions - self.outcome.values
        if self.batches.any():
            errors = np.apply_along_axis(within_batches, -1, errors, self.batches)
        return errors**2

    def _influences(self, predictions: Floats) -> tuple[float, Floats]:
        errors, total = self._squared_errors(predictions).mean(axis=0), self._spread.sum()
        unexplained = float(errors.sum() / total)
        return 1 - unexplained, (unexplained * self._spread - errors) / total

    def _interval(self, estimate: float, error: float) -> Interval:
        """On the log scale of what is left unexplained."""
        left = max(1 - estimate, 1e-12)
        # Even a model that predicts the mean throughout has that mean from a sample.
        factor = math.exp(Z * math.hypot(error / left, 2 / self._n_subjects))
        return Interval(estimate, 1 - left * factor, 1 - left / factor)


class SurvivalScorer(NumericScorer):
    outcome: Survival
    metric, chance, upward = "concordance", 0.5, 1.5

    def metrics(self, predictions: Floats) -> dict[str, Floats]:
        def estimate(risks: Floats) -> float:
            return harrell(self.outcome.time, self.outcome.event, risks, self.batches).estimate

        return {self.metric: np.apply_along_axis(estimate, -1, predictions)}

    def until(self, predictions: Floats, horizon: float) -> dict[str, Interval]:
        """Uno's concordance up to a time, and the AUC at it, where follow-up allows them."""
        time, event, figures = self.outcome.time, self.outcome.event, {}
        for name, measure in (("uno_concordance", uno), ("auc_at_time", auc_at)):
            each = [measure(time, event, risks, self.batches, horizon) for risks in predictions]
            estimate, influences = _mean(each)
            if not math.isnan(estimate):
                figures[name] = self._for_all_samples(
                    self._interval(estimate, self._error(influences))
                )
        return figures

    def _influences(self, predictions: Floats) -> tuple[float, Floats]:
        time, event = self.outcome.time, self.outcome.event
        return _mean([harrell(time, event, risks, self.batches) for risks in predictions])

    def _interval(self, estimate: float, error: float) -> Interval:
        # A few events that all happen to rank first would otherwise leave no doubt.
        least = self.widening / 12 / len(np.unique(self.groups[self.outcome.event]))
        spread = max(error**2 / max(estimate * (1 - estimate), 1e-12), least)
        return score_interval(estimate, lambda share: spread * share * (1 - share))


def numeric_scorer(
    outcome: Numeric, groups: Integers, batches: Integers, widening: float = VARIANCE_FROM_TRAINING
) -> NumericScorer:
    scorer = SurvivalScorer if isinstance(outcome, Survival) else NumberScorer
    return scorer(outcome, groups, batches, widening)


def _mean(repeats: list[Concordance]) -> tuple[float, Floats]:
    estimates, influences = zip(*repeats, strict=True)
    return float(np.mean(estimates)), np.mean(influences, axis=0)
