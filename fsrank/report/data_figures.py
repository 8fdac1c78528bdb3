"""Figures of the samples, and of every feature's effect."""

import textwrap
from collections.abc import Sequence
from itertools import cycle

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from fsrank._runtime.arrays import Floats
from fsrank.data.problem import Problem
from fsrank.report import style
from fsrank.report.labels import Symbols, counted, short, shorts
from fsrank.report.values import Values

FDR = 0.05
_LINE = 0.17
"""Inches for a line of text."""
_MOST_LINES = 12
_MOST_NAMED = 12


def sample_flow(problem: Problem, groups: Sequence[str]) -> Figure:
    """`groups` has a line for each kind of sample that was analysed."""
    n_kept, n_out = len(problem.samples), sum(map(len, problem.left_out.values()))
    reasons = [f"{short(why, 90)} ({len(names):,})" for why, names in problem.left_out.items()]
    boxes = [
        (0.1, [f"{counted(n_kept + n_out, 'sample')} read"]),
        (1.4, [f"{n_out:,} left out" if n_out else "None left out", *_lines(reasons)]),
        (
            0.1,
            [
                f"{n_kept:,} analysed, from {counted(problem.n_subjects, 'subject')}",
                *_lines(groups),
            ],
        ),
    ]
    heights = [_LINE * (len(lines) + 1) for _, lines in boxes]
    figure, axes = style.new_canvas(top := sum(heights) + 0.55)
    edges = []
    for (left, (title, *lines)), height in zip(boxes, heights, strict=True):
        top -= 0.15
        axes.add_patch(Rectangle((left, top - height), 3.7, height, fill=False, color=style.GREY))
        axes.text(left + 0.1, top - 0.1, title, va="top", weight="bold", fontsize=9.5)
        for number, line in enumerate(lines, start=1):
            axes.text(left + 0.1, top - 0.11 - _LINE * number, line, va="top", fontsize=9)
        edges.append((top, top := top - height))
    aside, arrow = sum(edges[1]) / 2, {"arrowstyle": "->", "color": style.INK, "shrinkA": 0}
    axes.annotate("", (0.7, edges[2][0]), (0.7, edges[0][1]), arrowprops=arrow)
    axes.annotate("", (1.4, aside), (0.7, aside), arrowprops=arrow)
    return figure


def _lines(items: Sequence[str]) -> list[str]:
    rest = [f"and {len(items) - _MOST_LINES} more"] * (len(items) > _MOST_LINES)
    wrapped = (textwrap.wrap(item, 50, subsequent_indent="    ") for item in items[:_MOST_LINES])
    return [line for lines in wrapped for line in lines] + rest


def pca(values: Values, labels: Sequence[str]) -> Figure:
    (coordinates, shares), names = values.components, sorted(set(labels))
    figure, axes = style.new_figure()
    points = [
        axes.plot(*coordinates[np.array(labels) == name].T, marker, ms=4.5, c=colour, alpha=0.8)[0]
        for name, colour, marker in zip(names, cycle(style.PALETTE), cycle(style.MARKERS))
    ]
    axes.set(xticks=[], yticks=[], xlabel=f"PC1 ({shares[0]:.0%})", ylabel=f"PC2 ({shares[1]:.0%})")
    outliers = [values.problem.samples[row] for row in values.outliers]
    name_points(axes, coordinates[values.outliers], outliers)
    style.add_legend(figure, points, shorts(names))
    return figure


def volcano(features: pl.DataFrame, markers: list[str], symbols: Symbols, effect: str) -> Figure:
    """`effect` says what is on the horizontal axis."""
    table = features.drop_nulls("p").sort("p")
    points = np.column_stack([table["effect"], -np.log10(table["p"].to_numpy().clip(1e-300))])
    is_found, is_marker = table["fdr"].to_numpy() <= FDR, table["feature"].is_in(markers).to_numpy()
    figure, axes = style.new_figure()
    handles, labels = [], []
    for rows, colour, label in (
        (~is_found, "#B8C0C8", "Others"),
        (is_found, style.BLUE, f"FDR \N{LESS-THAN OR EQUAL TO} {FDR:.0%}"),
    ):
        # Of points that would cover one another, one is enough.
        pixels = np.rint(400 * points[rows] / (np.ptp(points, axis=0) + 1e-300)) @ [1, 1j]
        drawn = points[rows][np.unique(pixels, return_index=True)[1]]
        handles += axes.plot(*drawn.T, "o", ms=3, mew=0, c=colour, rasterized=len(drawn) > 500)
        labels.append(f"{label} ({rows.sum():,})")
    handles += axes.plot(*points[is_marker].T, "o", ms=6, mfc="none", c=style.VERMILION)
    axes.set(xlabel=effect, ylabel="\N{MINUS SIGN}log10 p")
    axes.margins(0.08)
    names = [symbols.get(name, name) for name in table["feature"].filter(is_marker)]
    name_points(axes, points[is_marker][:_MOST_NAMED], names[:_MOST_NAMED])
    style.add_legend(figure, handles, [*labels, "Signature"])
    return figure


def name_points(axes: Axes, points: Floats, names: Sequence[str]) -> None:
    """A name goes beside its point, or is left out if it would lie over another, or a point."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    places = (points - (left, bottom)) / (right - left, top - bottom)
    taken = [(x - 0.01, x + 0.01, y) for x, y in places]
    for point, (x, y), whole in zip(points, places, names, strict=True):
        name = short(whole, 18)
        width = 0.0165 * len(name)
        for side in (1, -1) if x > 0.5 else (-1, 1):
            start = x + 0.012 if side == 1 else x - 0.012 - width
            is_free = all(
                abs(y - at) > 0.038 or start > b or start + width < a for a, b, at in taken
            )
            if is_free and 0 < start < 1 - width:
                taken.append((start, start + width, y))
                placing: dict = {
                    "ha": "left" if side == 1 else "right",
                    "va": "center",
                    "fontsize": 8,
                }
                axes.annotate(name, point, (5 * side, 0), textcoords="offset points", **placing)
                break
