"""What a predicted number or risk comes to, and how it matches the new samples' own outcome."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask
from fsrank.data.batches import batch_codes
from fsrank.data.dataset import Dataset, Roles
from fsrank.data.grouping import sample_groups
from fsrank.data.numeric_outcomes import Numeric, Survival, numeric_outcome
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.data.problem import check_times
from fsrank.errors import InputError
from fsrank.io.tables.endpoints import event_values
from fsrank.io.tables.labels import find_field, tidied
from fsrank.io.tables.measured import measurements
from fsrank.model_selection.assessment import VALIDATION
from fsrank.model_selection.numeric_assessment import (
    NumericAssessment,
    NumericTarget,
    SurvivalTarget,
)
from fsrank.model_selection.numeric_scoring import numeric_scorer


@dataclass(frozen=True)
class NumericReading:
    target: NumericTarget
    rows: Floats

    def table(self) -> pl.DataFrame:
        return self.target.table(self.rows)

    def assessed(
        self, model: str, data: Dataset, fresh: Mask, notes: list[str]
    ) -> NumericAssessment | None:
        outcome = _outcome_for(self.target, data)
        if outcome is None or not (rows := fresh & outcome.is_known).any():
            return None
        batches = batch_codes(data.batches, len(rows))
        scorer = numeric_scorer(outcome, sample_groups(data)[0], batches, widening=1).subset(rows)
        if not scorer.can_compare:
            notes.append("No two of the new samples' outcomes can be compared, so none is scored.")
            return None
        if isinstance(self.target, SurvivalTarget):
            notes += filter(None, [_follow_up_note(scorer.outcome, self.target.horizon)])
        samples = np.array(data.samples, object)[rows].tolist()
        return NumericAssessment(
            model, VALIDATION, self.target, scorer, samples, self.rows[None, rows]
        )


def _outcome_for(target: NumericTarget, data: Dataset) -> Numeric | None:
    """The outcome that the caller named; else the model's own columns; else one of its type."""
    if not data.options.names_an_outcome:
        data = _with_own_columns(target, data)
    elif target.kind == CONTINUOUS and data.roles.label:
        data = _with_number(data, data.roles.label)
    if data.roles.outcome != target.kind:
        if data.options.names_an_outcome and data.y is not None:
            raise InputError(
                f"The model predicts a {target.kind} outcome, so {data.roles.outcome_columns[0]!r} "
                "cannot validate it. Give an outcome of that type, or none."
            )
        return None
    if target.kind == SURVIVAL:
        check_times(data)
    return numeric_outcome(data.y)


def _follow_up_note(outcome: Numeric, horizon: float) -> str | None:
    """Times in another unit leave concordance as it is, but nothing that is read at a time."""
    if not isinstance(outcome, Survival) or not outcome.event.any():
        return None
    typical = float(np.median(outcome.time[outcome.event]))
    if outcome.time.max() > horizon and typical < 5 * horizon:
        return None
    return (
        f"These times reach {outcome.time.max():g}, and the model is judged at {horizon:g}. If "
        "their units differ, only the concordance holds: convert the times."
    )


def _with_own_columns(target: NumericTarget, data: Dataset) -> Dataset:
    column = find_field(data.obs.columns[1:], target.name)
    if not isinstance(target, SurvivalTarget):
        return _with_number(data, column) if column else data
    event = find_field(data.obs.columns[1:], target.event)
    if not (column and event):
        return data
    texts = tidied(data.obs[event].cast(pl.String).str.strip_suffix(".0").to_numpy())[0]
    is_as_trained = not set(target.event_values).isdisjoint(texts)
    values = target.event_values if is_as_trained else event_values(texts, event, ())
    obs = _with_number(data, column).obs.with_columns(pl.Series(event, list(texts), pl.String))
    roles = replace(data.roles, label=None, time=column, event=event, event_values=values)
    return replace(data, obs=obs, roles=replace(roles, outcome=SURVIVAL))


def _with_number(data: Dataset, column: str) -> Dataset:
    obs = data.obs.with_columns(measurements(data.obs[column].cast(pl.String)))
    return replace(data, obs=obs, roles=Roles(column, outcome=CONTINUOUS))
