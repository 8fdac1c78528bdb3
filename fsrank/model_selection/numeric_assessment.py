"""What a predicted number or risk means, and the figures that follow from held-out ones."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import Any, ClassVar, Self

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask, Texts
from fsrank._runtime.stored import stored
from fsrank.data.numeric_outcomes import Continuous, Survival
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.methods.regressors.curves import Baseline, breslow
from fsrank.model_selection.intervals import LEVEL, Interval
from fsrank.model_selection.numeric_scoring import NumberScorer, NumericScorer, SurvivalScorer

RISK_GROUPS = ("low", "intermediate", "high")
_ROUND_TIMES = {
    "month": np.array([1, 3, 6, 12, 24, 36, 60, 120, 180, 240]),
    "day": np.array([7, 14, 30, 90, 180, 365, 730, 1095, 1825, 3650]),
}


@stored("Errors", low="low", high="high")
@dataclass(frozen=True)
class Errors:
    """How far held-out samples lay below and above their predictions, in 95% of cases."""

    low: float
    high: float


@stored("RiskScale", baseline="baseline", cutoffs="cutoffs")
@dataclass(frozen=True)
class RiskScale:
    baseline: Baseline
    cutoffs: Floats
    """They cut the training samples' held-out risks into thirds."""


@stored("NumberTarget", name="name")
@dataclass(frozen=True)
class NumberTarget:
    """A sample's row has its prediction, and the ends of a 95% range for its true value."""

    name: str
    kind: ClassVar[str] = CONTINUOUS
    metric: ClassVar[str] = NumberScorer.metric

    def scale(self, outcome: Continuous, held_out: Floats) -> Errors:
        """`held_out` is repeats by samples. Without repeats, the outcome's own spread is used."""
        errors = outcome.values - (held_out if len(held_out) else outcome.values.mean())
        return Errors(*np.quantile(errors, [(1 - LEVEL) / 2, (1 + LEVEL) / 2], method="weibull"))

    def rows(self, scale: Errors, predicted: Floats) -> Floats:
        return predicted[:, None] + np.array([0, scale.low, scale.high])

    def table(self, rows: Floats) -> pl.DataFrame:
        return pl.DataFrame(rows, ["predicted", "low", "high"], orient="row")

    def other_figures(self, scorer: NumberScorer, predicted: Floats) -> dict[str, Interval]:
        return {"mae": scorer.mean_absolute_error(predicted)}


@stored("SurvivalTarget", name="name", event="event", event_values="event_values", times="times")
@dataclass(frozen=True)
class SurvivalTarget:
    """A sample's row has its risk, its risk group, and its chance of outlasting each of `times`."""

    name: str
    """The column of times."""
    event: str
    event_values: tuple[str, ...]
    times: tuple[float, ...]
    kind: ClassVar[str] = SURVIVAL
    metric: ClassVar[str] = SurvivalScorer.metric

    @property
    def horizon(self) -> float:
        """The time of the AUC, of Uno's concordance and of calibration."""
        return self.times[-1]

    def at(self, times: Sequence[float]) -> Self:
        if not all(isinstance(time, Real) and 0 <= time < np.inf for time in times):
            raise InputError(f"Times are numbers from 0 up, in the units of {self.name!r}.")
        return replace(self, times=tuple(sorted({float(f"{time:g}") for time in times})))

    def scale(self, outcome: Survival, held_out: Floats) -> RiskScale:
        """From held-out risks, since those of a model's own training samples are spread too far."""
        risks = held_out if len(held_out) else np.zeros((1, len(outcome.time)))
        time, event = np.tile(outcome.time, len(risks)), np.tile(outcome.event, len(risks))
        baseline = breslow(time, event, risks.ravel().clip(-50, 50))
        return RiskScale(baseline, np.quantile(risks, [1 / 3, 2 / 3]))

    def rows(self, scale: RiskScale, risks: Floats) -> Floats:
        survival = scale.baseline.survival(risks, np.array(self.times))
        return np.column_stack([risks, np.searchsorted(scale.cutoffs, risks), survival])

    def table(self, rows: Floats) -> pl.DataFrame:
        columns = {"risk": rows[:, 0], "risk_group": np.array(RISK_GROUPS)[rows[:, 1].astype(int)]}
        columns |= {f"survival_{t:g}": s for t, s in zip(self.times, rows.T[2:], strict=True)}
        return pl.DataFrame(columns).fill_nan(None)

    def other_figures(self, scorer: SurvivalScorer, risks: Floats) -> dict[str, Interval]:
        return scorer.until(risks, self.horizon)


NumericTarget = NumberTarget | SurvivalTarget


def numeric_target(problem: Problem) -> NumericTarget:
    roles, outcome = problem.roles, problem.outcome
    if isinstance(outcome, Survival):
        times = _round_times(outcome, str(roles.time))
        return SurvivalTarget(str(roles.time), str(roles.event), roles.event_values, times)
    return NumberTarget(str(roles.label))


def _round_times(outcome: Survival, name: str) -> tuple[float, ...]:
    """Up to three, by which some events have happened and a good share is still followed."""
    events = outcome.time[outcome.event]
    latest = min(np.quantile(outcome.time, 0.7), np.quantile(events, 0.9))
    latest = max(latest, np.quantile(events, 0.5)) or outcome.time.max()
    decimal = np.outer(10.0 ** (np.floor(np.log10(latest)) + np.array([-1, 0])), [1, 2, 3, 5])
    named = [times for unit, times in _ROUND_TIMES.items() if unit in name.lower()]
    for times in (*named, decimal.ravel()):
        if len(usable := times[(times <= latest) & (times >= np.quantile(events, 0.1))]):
            return tuple(float(f"{time:g}") for time in usable[-3:])
    return (float(f"{latest:.3g}"),)


@dataclass(frozen=True, eq=False)
class NumericAssessment:
    """The counterpart of `Assessment`."""

    model: str
    tested_on: str
    target: Any
    scorer: NumericScorer
    samples: list[str]
    rows: Floats
    """Repeats by samples by the row that the target describes."""

    @property
    def predicted(self) -> Floats:
        return self.rows[..., 0]

    @cached_property
    def figures(self) -> dict[str, Interval]:
        """There are none where no two samples' outcomes can be compared."""
        scorer = self.scorer
        return {scorer.metric: scorer.score(self.predicted)} if scorer.can_compare else {}

    @cached_property
    def other_figures(self) -> dict[str, Interval]:
        return self.target.other_figures(self.scorer, self.predicted)

    @property
    def at_cutoff(self) -> dict[str, Interval]:
        return {}

    @property
    def calibration_slope(self) -> float:
        return self.scorer.calibration_slope(self.predicted)

    def gain_over(self, base: Self) -> Interval:
        return self.scorer.gain(self.predicted, base.predicted)

    def subset(self, rows: Mask) -> Self:
        samples = np.array(self.samples, object)[rows].tolist()
        scorer = self.scorer.subset(rows)
        return replace(self, scorer=scorer, samples=samples, rows=self.rows[:, rows])

    def by_batch(self, batches: Texts) -> dict[str, Self]:
        return {name: self.subset(batches == name) for name in sorted(set(batches))}

    def predictions(self) -> pl.DataFrame:
        """A row for each repeat and sample. Every figure is computed from these rows."""
        samples = pl.DataFrame({"sample": self.samples})
        observed = pl.DataFrame(self.scorer.outcome.columns)
        return pl.concat(
            samples.with_columns(repeat=pl.lit(repeat, pl.Int64))
            .hstack(observed)
            .hstack(self.target.table(rows))
            for repeat, rows in enumerate(self.rows, start=1)
        )
