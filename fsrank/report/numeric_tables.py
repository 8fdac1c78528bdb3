"""Tables for a number and for survival: those of the folder, and those that the page shows."""

import numpy as np
import polars as pl

from fsrank.analysis.study import Analysis
from fsrank.data.numeric_outcomes import Numeric, Survival
from fsrank.methods.regressors.curves import KaplanMeier, kaplan_meier
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.numeric_assessment import RISK_GROUPS, NumericAssessment
from fsrank.report.assessed import assessed
from fsrank.report.page import Table, figure_table

NAMES = ("other_figures", "hazard_ratios", "kaplan_meier", "calibration")
_EVENTS_A_POINT = 15
_MOST_POINTS = 8


def frames(analysis: Analysis, main: NumericAssessment | None) -> dict[str, pl.DataFrame]:
    if main is None:
        return {}
    found = {"other_figures": analysis.other_figures}
    if isinstance(main.scorer.outcome, Survival):
        found["kaplan_meier"] = pl.concat(
            pl.DataFrame({"risk_group": name} | curve._asdict()).rename({"times": "time"})
            for name, curve in group_curves(main).items()
        )
        found |= {"hazard_ratios": analysis.hazard_ratios, "calibration": calibration(main)}
    return found


def held_out_predictions(assessment: NumericAssessment) -> pl.DataFrame:
    """A row for each sample, from the first round, which the figures draw."""
    return assessment.predictions().filter(repeat=1).drop("repeat")


def rounds(assessment: NumericAssessment) -> pl.DataFrame:
    return assessment.predictions()


def group_curves(assessment: NumericAssessment) -> dict[str, KaplanMeier]:
    """By risk group. A sample's group comes from a model, and cutoffs, that never saw it."""
    members = ((name, assessment.rows[0, :, 1] == code) for code, name in enumerate(RISK_GROUPS))
    return {name: _curve(assessment, rows) for name, rows in members if rows.any()}


def calibration(assessment: NumericAssessment) -> pl.DataFrame:
    """For samples of like prediction: the chance of outlasting the horizon, as said and as seen."""
    horizon, said = assessment.target.horizon, assessment.rows[0, :, -1]
    time, event = assessment.scorer.outcome.columns.values()
    n_points = np.clip(np.sum(event & (time <= horizon)) // _EVENTS_A_POINT, 3, _MOST_POINTS)
    ordered = np.argsort(said, kind="stable")[: np.count_nonzero(~np.isnan(said))]
    rows = [
        (horizon, len(part), said[part].mean(), *_curve(assessment, part).at(horizon))
        for part in np.array_split(ordered, n_points)
        if len(part)
    ]
    schema = {"time": float, "n_samples": int}
    schema |= dict.fromkeys(("predicted", "observed", "low", "high"), float)
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def _curve(assessment: NumericAssessment, rows: np.ndarray) -> KaplanMeier:
    return kaplan_meier(*assessment.scorer.outcome.subset(rows).columns.values())


def page_tables(analysis: Analysis) -> dict[str, Table]:
    outcome, cohorts = analysis.problem.numeric, analysis.problem.cohorts
    assert outcome is not None
    parts = {"All samples": outcome}
    if cohorts is not None:
        parts |= {name: outcome.subset(cohorts == name) for name in sorted(set(cohorts))}
    facts = {name: _facts(part) for name, part in parts.items()}
    headers = ("" if cohorts is None else "Batch", *facts["All samples"])
    found = {"outcome": Table(headers, [(name, *each.values()) for name, each in facts.items()])}
    others = {name: each.other_figures for name, each in assessed(analysis).items()}
    found["other_figures"] = figure_table("Model", others)
    rows = [
        (term, given, ratio and Interval(ratio, low, high), p if p is None else f"{p:.2g}")
        for term, given, ratio, low, high, p in analysis.hazard_ratios.rows()
    ]
    found["hazard_ratios"] = Table(("Term", "Allowing for", "Hazard ratio", "p-value"), rows)
    return found


def _facts(outcome: Numeric) -> dict[str, object]:
    if isinstance(outcome, Survival):
        curve = kaplan_meier(outcome.time, outcome.event)
        halved = curve.times[curve.survival <= 0.5]
        return {
            "Samples": len(outcome.time),
            "Events": outcome.counts["event"],
            "Median survival": f"{halved[0]:.4g}" if len(halved) else "not reached",
            "Longest follow-up": f"{outcome.time.max():.4g}",
        }
    quantiles = np.quantile(outcome.values, [0, 0.5, 1])
    values = zip(("Least", "Median", "Greatest"), quantiles, strict=True)
    return {"Samples": len(outcome.values)} | {name: f"{value:.4g}" for name, value in values}
