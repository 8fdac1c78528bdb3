"""Kinds of plot that several figures share."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import QuadMesh
from matplotlib.figure import Figure

from fsrank._runtime.arrays import Floats
from fsrank.report import style
from fsrank.report.labels import short

_SHARES = (0, 0.25, 0.5, 0.75, 1)
_CHARACTERS_ACROSS = 66
_CHARACTER, _LINE = 0.0165, 0.038
"""The size of a point's name, as a share of the axes."""


def unit_square(xlabel: str, ylabel: str) -> tuple[Figure, Axes]:
    figure, axes = style.new_figure()
    axes.plot([0, 1], [0, 1], color=style.GREY, linestyle=":", linewidth=1)
    axes.set(xlabel=xlabel, ylabel=ylabel, xticks=_SHARES, yticks=_SHARES)
    return figure, axes


def calibration_plot(points: Mapping[str, Floats], xlabel: str, ylabel: str) -> Figure:
    """By model, a row for each point: what was predicted, what happened, and its two bounds."""
    figure, axes = unit_square(xlabel, ylabel)
    dots = []
    for rows, colour, marker in zip(points.values(), style.PALETTE, style.MARKERS, strict=False):
        predicted, observed, low, high = rows.T
        axes.vlines(predicted, low, high, color=colour, alpha=0.45)
        dots += axes.plot(predicted, observed, marker, color=colour)
    style.add_legend(figure, dots, list(points))
    return figure


def shaded_grid(
    axes: Axes,
    shades: Floats,
    rows: Sequence[str],
    columns: Sequence[str],
    text: Callable[[int, int], str] | None,
    size: float = 9,
) -> QuadMesh:
    """Shades run from 0 to 1, and a cell of NaN stays empty. `text` takes a row and a column."""
    mesh = axes.pcolormesh(shades, cmap="Blues", vmin=0, vmax=1, edgecolors="white", lw=0.3)
    if text:
        for row, column in np.argwhere(~np.isnan(shades)):
            colour = "white" if shades[row, column] > 0.6 else style.INK
            place = column + 0.5, row + 0.5
            axes.text(*place, text(row, column), ha="center", va="center", c=colour, size=size)
    across, down = ([short(name, 20) for name in names] for names in (columns, rows))
    needed = (max(map(len, across)) + 2) * len(across) + max(map(len, down))
    is_crowded = needed > _CHARACTERS_ACROSS
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(across)) + 0.5, across, size=size, **slant if is_crowded else {})
    axes.set_yticks(np.arange(len(down)) + 0.5, down, size=size)
    axes.set_ylim(len(down), 0)
    axes.tick_params(bottom=False, left=False)
    axes.spines[:].set_visible(False)
    return mesh


def name_points(axes: Axes, points: Floats, names: Sequence[str], others: Floats) -> None:
    """A name goes on the side where it hides fewest `others`, and never over another name."""
    (left, right), (bottom, top) = axes.get_xlim(), axes.get_ylim()
    places, dots = (
        (each - (left, bottom)) / (right - left, top - bottom) for each in (points, others)
    )
    taken = [(x - 0.01, x + 0.01, y) for x, y in places]
    for point, (x, y), whole in zip(points, places, names, strict=True):
        name = short(whole, 18)
        width, level = _CHARACTER * len(name), dots[np.abs(dots[:, 1] - y) < _LINE / 2, 0]
        free = [
            (np.sum((start < level) & (level < start + width)), side, start)
            for side, start in ((1, x + 0.012), (-1, x - 0.012 - width))
            if 0 < start < 1 - width
            if all(abs(y - at) > _LINE or start > b or start + width < a for a, b, at in taken)
        ]
        if free:
            _, side, start = min(free)
            taken.append((start, start + width, y))
            placing: dict[str, Any] = {"ha": "left" if side == 1 else "right", "va": "center"}
            axes.annotate(name, point, (5 * side, 0), textcoords="offset points", size=8, **placing)
