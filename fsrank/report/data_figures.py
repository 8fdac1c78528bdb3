"""Figures of the samples."""

import textwrap
from collections.abc import Sequence
from itertools import cycle

from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

from fsrank._runtime.arrays import Integers
from fsrank.data.problem import Problem
from fsrank.errors import counted
from fsrank.report import style
from fsrank.report.labels import short, shorts
from fsrank.report.panels import name_points
from fsrank.report.values import Values

_LINE = 0.17
"""Inches for a line of text."""
_MOST_LINES = 12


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


def pca(values: Values, names: Sequence[str], codes: Integers, with_outliers: bool) -> Figure:
    """`codes` has each sample's place among the `names`."""
    coordinates, shares = values.components
    figure, axes = style.new_figure()
    points = [
        axes.plot(*coordinates[codes == code].T, marker, ms=4.5, c=colour, alpha=0.8)[0]
        for code, colour, marker in zip(
            range(len(names)), cycle(style.PALETTE), cycle(style.MARKERS)
        )
    ]
    first, second = (f"{share:.0%}" if share >= 0.01 else "under 1%" for share in shares)
    axes.set(xticks=[], yticks=[], xlabel=f"PC1 ({first})", ylabel=f"PC2 ({second})")
    if with_outliers:
        outliers = [values.problem.samples[row] for row in values.outliers]
        name_points(axes, coordinates[values.outliers], outliers, coordinates)
    style.add_legend(figure, points, shorts(names))
    return figure
