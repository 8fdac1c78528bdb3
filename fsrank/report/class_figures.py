"""Figures for an outcome of classes."""

import math
from collections.abc import Sequence
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.problem import Problem
from fsrank.model_selection.assessment import Assessment
from fsrank.report import style
from fsrank.report.class_curves import FALSE_RATES, calibration_points, net_benefits, roc_curve
from fsrank.report.labels import MODELS, Symbols, short, shorts

_MOST_ANNOTATED = 12
_DASHES = ("-", "--", "-.", ":")
_SHARES = np.linspace(0, 1, 5)
_PANEL_HEIGHT = 1.5


def confusion_matrix(counts: Integers, classes: list[str]) -> Figure:
    shares, names = counts / counts.sum(axis=1, keepdims=True), shorts(classes)
    figure, axes = style.new_figure(height=3.4 + 0.1 * len(names))
    image = axes.pcolormesh(shares, cmap="Blues", vmin=0, vmax=1)
    if len(names) > _MOST_ANNOTATED:
        figure.colorbar(image, label="Share of the true class")
    else:
        for (row, column), count in np.ndenumerate(counts):
            colour = "white" if shares[row, column] > 0.6 else style.INK
            axes.text(column + 0.5, row + 0.5, str(count), ha="center", va="center", color=colour)
    size, middles = 9 if len(names) <= _MOST_ANNOTATED else 5, np.arange(len(names)) + 0.5
    is_crowded = max(map(len, names)) * len(names) > 44
    slant: dict = {"rotation": 35, "ha": "right"} if is_crowded else {}
    axes.set_xticks(middles, names, fontsize=size, **slant)
    axes.set_yticks(middles, names, fontsize=size)
    axes.set(xlabel="Predicted class", ylabel="True class", ylim=(len(names), 0))
    return figure


def roc(assessments: Sequence[Assessment]) -> Figure:
    """Each model's curve for the positive class, with a dot at its cutoff."""
    target = assessments[0].target
    figure, axes = _roc([(MODELS[each.model], each, target.positive) for each in assessments])
    for each, colour in zip(assessments, style.PALETTE, strict=False):
        found, cleared = (each.at_cutoff[name].estimate for name in ("sensitivity", "specificity"))
        axes.plot(1 - cleared, found, "o", color=colour)
    axes.set_ylabel(f"Sensitivity for {short(target.name)}")
    return figure


def roc_by_class(assessment: Assessment) -> Figure:
    names = shorts(assessment.target.classes)
    return _roc([(name, assessment, label) for label, name in enumerate(names)])[0]


def _roc(curves: list[tuple[str, Assessment, int]]) -> tuple[Figure, Axes]:
    figure, axes = unit_square("1 \N{MINUS SIGN} specificity", "Sensitivity")
    lines, labels = [], []
    for (name, assessment, label), colour, dashes in zip(curves, style.PALETTE, cycle(_DASHES)):
        sensitivities, area = roc_curve(assessment, label)
        lines += axes.plot(np.r_[0, FALSE_RATES], np.r_[0, sensitivities], ls=dashes, c=colour)
        labels.append(f"{name}: AUC {area:.2f}")
    style.add_legend(figure, lines, labels)
    return figure, axes


def calibration(assessments: Sequence[Assessment]) -> Figure:
    name = short(assessments[0].target.name, 20)
    figure, axes = unit_square(f"Predicted probability of {name}", f"Share that were {name}")
    lines, labels = [], []
    for each, colour, marker in zip(assessments, style.PALETTE, style.MARKERS, strict=False):
        said, happened, low, high = calibration_points(each).T
        axes.vlines(said, low, high, color=colour, alpha=0.45)
        lines += axes.plot(said, happened, marker, color=colour)
        labels.append(MODELS[each.model])
    style.add_legend(figure, lines, labels)
    return figure


def unit_square(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure, axes = style.new_figure()
    axes.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", linewidth=1)
    axes.set(xlabel=xlabel, ylabel=ylabel, xticks=_SHARES, yticks=_SHARES)
    return figure, axes


def decision_curve(assessments: Sequence[Assessment]) -> Figure:
    target = assessments[0].target
    common = target.priors[target.positive]
    thresholds = np.linspace(0, min(0.95, 10 * common), 96)
    figure, axes = style.new_figure()
    for each, colour, dashes in zip(assessments, style.PALETTE, _DASHES, strict=False):
        benefits = net_benefits(each, thresholds)
        axes.plot(thresholds, benefits, ls=dashes, color=colour, label=MODELS[each.model])
    for_all = common - (1 - common) * thresholds / (1 - thresholds)
    axes.plot(thresholds, for_all, color=style.GREY, linewidth=1, label="Act on everyone")
    axes.axhline(0, color=style.INK, linewidth=1, label="Act on nobody")
    axes.set(ylabel="Net benefit", ylim=(-0.15 * common, 1.05 * common))
    axes.set_xlabel(f"Probability of {short(target.name, 20)} at which one would act")
    axes.locator_params(nbins=5)
    style.add_legend(figure, *axes.get_legend_handles_labels())
    return figure


def box_plots(problem: Problem, features: list[str], values: Floats, symbols: Symbols) -> Figure:
    """A panel a feature. All are drawn on one canvas, as a grid of axes would take seconds."""
    n_classes, names = len(problem.outcome.names), shorts(problem.outcome.names)
    n_columns = min(len(features), 3 if n_classes <= 4 else 2 if n_classes <= 8 else 1)
    n_rows, width = math.ceil(len(features) / n_columns), style.WIDTH / n_columns
    legend_columns = max(1, min(n_classes, 64 // (max(map(len, names)) + 7)))
    height = _PANEL_HEIGHT * (2 if len(features) == 1 else 1)
    figure, axes = style.new_canvas(
        n_rows * height + 0.2 * math.ceil(n_classes / legend_columns) + 0.2
    )
    step = (width - 0.55) / n_classes
    jitter = np.random.default_rng(0).uniform(-0.25, 0.25, len(values))
    points, boxes, rules = np.full((*values.shape, 2), np.nan), [], []
    for number, (feature, column) in enumerate(zip(features, values.T, strict=True)):
        left, bottom = number % n_columns * width + 0.5, (n_rows - 1 - number // n_columns) * height
        title = "\n".join(
            short(each, int(14 * width)) for each in (symbols.get(feature), feature) if each
        )
        axes.text(left - 0.25 + width / 2 - 0.1, bottom + height - 0.3, title, ha="center", size=8)
        if not np.isfinite(column).any():
            continue
        low, high = np.nanmin(column), np.nanmax(column)
        stretch = (height - 0.5) / ((high - low) or 1)
        heights = bottom + 0.12 + (column - low) * stretch
        points[:, number] = np.column_stack([left + step * (problem.y + 0.5 + jitter), heights])
        rules.append([(left, bottom + 0.07), (left, bottom + height - 0.35)])
        for tick in MaxNLocator(3, min_n_ticks=3).tick_values(low, high):
            if low <= tick <= high:
                at = bottom + 0.12 + (tick - low) * stretch
                axes.text(left - 0.06, at, f"{tick:z.4g}", ha="right", va="center", size=7.5)
                rules.append([(left - 0.04, at), (left, at)])
        for label in range(n_classes):
            boxes += _box(heights[problem.y == label], left + step * (label + 0.5), 0.36 * step)
    size = 3.5 if len(values) <= 150 else 2
    handles = [
        axes.plot(
            *points[problem.y == label].reshape(-1, 2).T,
            marker,
            c=colour,
            ms=size,
            mew=0,
            alpha=0.7,
            rasterized=values.size > 2000,
        )[0]
        for label, colour, marker in zip(
            range(n_classes), cycle(style.PALETTE), cycle(style.MARKERS)
        )
    ]
    axes.add_collection(LineCollection(rules, colors=style.GREY, linewidths=0.8))
    axes.add_collection(LineCollection(boxes, colors=style.INK, linewidths=0.8, zorder=3))
    figure.legend(handles, names, loc="upper center", ncols=legend_columns, markerscale=6 / size)
    return figure


def _box(values: Floats, middle: float, reach: float) -> list[list[tuple[float, float]]]:
    """Tukey's: whiskers end at the last value within 1.5 times the box's height."""
    if not (values := values[np.isfinite(values)]).size:
        return []
    lower, median, upper = np.quantile(values, [0.25, 0.5, 0.75])
    near = values[np.abs(values - (lower + upper) / 2) <= 2 * (upper - lower) + 1e-9]
    left, right = middle - reach, middle + reach
    return [
        [(left, lower), (right, lower), (right, upper), (left, upper), (left, lower)],
        [(left, median), (right, median)],
        [(middle, min(near.min(), lower)), (middle, lower)],
        [(middle, upper), (middle, max(near.max(), upper))],
    ]
