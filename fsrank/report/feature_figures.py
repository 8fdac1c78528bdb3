"""Figures of single features: their values in each group, and their effects."""

import math
from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from fsrank._runtime.arrays import Floats
from fsrank.data.problem import Problem
from fsrank.report import style
from fsrank.report.labels import FDR, Symbols, short, shorts
from fsrank.report.panels import name_points

_PANEL_HEIGHT = 1.5
_MOST_NAMED = 12


def volcano(features: pl.DataFrame, markers: list[str], symbols: Symbols, effect: str) -> Figure:
    """`effect` says what is on the horizontal axis."""
    table = features.select("feature", "effect", "p", "fdr").drop_nulls("p")
    points = np.column_stack([table["effect"], -np.log10(table["p"].to_numpy().clip(1e-300))])
    is_found, is_marker = table["fdr"].to_numpy() <= FDR, table["feature"].is_in(markers).to_numpy()
    figure, axes = style.new_figure()
    handles, labels, pixels_a_unit = [], [], 400 / (np.ptp(points, axis=0) + 1e-300)
    for rows, colour, label in (
        (~is_found, "#B8C0C8", "Others"),
        (is_found, style.BLUE, f"FDR \N{LESS-THAN OR EQUAL TO} {FDR:.0%}"),
    ):
        # Of points that would cover one another, one is enough.
        pixels = pl.Series(np.rint(points[rows] * pixels_a_unit) @ [1, 1e6])
        drawn = points[rows][pixels.arg_unique().to_numpy()]
        handles += axes.plot(*drawn.T, "o", ms=3, mew=0, c=colour, rasterized=len(drawn) > 500)
        labels.append(f"{label} ({rows.sum():,})")
    handles += axes.plot(*points[is_marker].T, "o", ms=6, mfc="none", c=style.VERMILION)
    axes.set(xlabel=effect, ylabel="\N{MINUS SIGN}log10 p")
    axes.margins(0.08)
    named = np.flatnonzero(is_marker)[np.argsort(-points[is_marker, 1])][:_MOST_NAMED]
    names = [symbols.get(name, name) for name in table["feature"][named]]
    name_points(axes, points[named], names, points[is_marker])
    style.add_legend(figure, handles, [*labels, "Signature"])
    return figure


def box_plots(problem: Problem, features: list[str], values: Floats, symbols: Symbols) -> Figure:
    """A panel a feature. All are drawn on one canvas, as a grid of axes would take seconds."""
    n_classes, names = len(problem.outcome.names), shorts(problem.outcome.names)
    n_columns = min(len(features), 3 if n_classes <= 4 else 2 if n_classes <= 8 else 1)
    n_rows, width = math.ceil(len(features) / n_columns), style.WIDTH / n_columns
    legend_columns = style.legend_columns(names)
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
