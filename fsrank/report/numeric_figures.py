"""Figures for a number and for survival."""

from collections.abc import Sequence
from functools import partial

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fsrank.data.numeric_outcomes import Survival
from fsrank.model_selection.numeric_assessment import NumericAssessment
from fsrank.report import numeric_tables, style
from fsrank.report.labels import MODELS, short
from fsrank.report.panels import calibration_plot
from fsrank.report.style import Drawings

NAMES = ("kaplan_meier", "observed_and_predicted")
_GROUP_STYLES = {
    "low": (style.BLUE, "-"),
    "intermediate": (style.GREY, "--"),
    "high": (style.VERMILION, "-."),
}


def drawings(saved: Sequence[NumericAssessment]) -> Drawings:
    """The first of the assessments is the main model's."""
    if not isinstance(saved[0].scorer.outcome, Survival):
        return {"observed_and_predicted": partial(observed_and_predicted, saved[0])}
    return {
        "kaplan_meier": partial(kaplan_meier, saved[0]),
        "calibration": partial(calibration, saved),
    }


def observed_and_predicted(assessment: NumericAssessment) -> Figure:
    observed, name = assessment.scorer.outcome.columns["observed"], short(assessment.target.name)
    predicted, size = assessment.predicted[0], 4.5 if len(observed) <= 300 else 2.5
    figure, axes = style.new_figure()
    ends = [min(observed.min(), predicted.min()), max(observed.max(), predicted.max())]
    axes.plot(ends, ends, color=style.GREY, linestyle=":", linewidth=1)
    axes.plot(predicted, observed, "o", ms=size, mew=0, alpha=0.7, rasterized=len(observed) > 2000)
    axes.set(xlabel=f"Predicted {name}", ylabel=f"Observed {name}")
    axes.locator_params(nbins=5)
    return figure


def kaplan_meier(assessment: NumericAssessment) -> Figure:
    curves, figure = numeric_tables.group_curves(assessment), style.blank_figure(4.2)
    axes, below = figure.subplots(2, sharex=True, height_ratios=[4, 0.35 * len(curves)])
    end = max(curve.times[-1] for curve in curves.values()) or 1
    ticks = np.asarray(MaxNLocator(6, steps=[1, 2, 5, 10]).tick_values(0, end))
    ticks, lines = ticks[ticks <= end], []
    for row, (name, curve) in enumerate(curves.items()):
        (colour, dashes), times = _GROUP_STYLES[name], np.r_[0, curve.times]
        survival, low, high = (np.r_[1, each] for each in (curve.survival, curve.low, curve.high))
        axes.fill_between(times, low, high, step="post", color=colour, alpha=0.12, linewidth=0)
        lines += axes.step(times, survival, where="post", color=colour, linestyle=dashes)
        for tick, count in zip(ticks, curve.at_risk_at(ticks), strict=True):
            below.text(tick, row, str(count), ha="center", va="center", fontsize=8.5)
    axes.set(ylabel="Share without the event", ylim=(0, 1.03), xlim=(-0.05 * end, 1.03 * end))
    below.set_title("Number at risk", loc="left", fontsize=9)
    below.set(
        xlabel=short(assessment.target.name, 50), ylim=(len(curves) - 0.4, -0.6), xticks=ticks
    )
    below.set_yticks(range(len(curves)), list(curves), fontsize=8.5)
    below.tick_params(axis="y", length=0)
    below.spines["left"].set_visible(False)
    style.add_legend(figure, lines, [f"{name.capitalize()} risk" for name in curves])
    return figure


def calibration(assessments: Sequence[NumericAssessment]) -> Figure:
    at = f"survival at {assessments[0].target.horizon:g}"
    points = {
        MODELS[each.model]: numeric_tables.calibration(each)[:, 2:].to_numpy()
        for each in assessments
    }
    return calibration_plot(points, f"Predicted {at}", f"Observed {at}")
