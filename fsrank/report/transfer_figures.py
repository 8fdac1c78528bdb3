"""Figures of how models and markers do in other cohorts."""

from collections.abc import Mapping

import numpy as np
import polars as pl
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fsrank.analysis.study import SIGNATURE, Analysis
from fsrank.model_selection.assessment import NEW_BATCH
from fsrank.report import style
from fsrank.report.labels import METRICS, MODELS, Symbols, feature_labels, short

_OFFSET = 0.17


def forest(analysis: Analysis, chances: Mapping[str, float]) -> Figure:
    """A panel for each metric in `chances`, which has what guessing gives."""
    by_batch = analysis.by_batch.filter(tested_on=NEW_BATCH)
    sizes = dict(by_batch.select("batch", "n_samples").rows())
    rows = {batch: float(row) for row, batch in enumerate(sizes)}
    labels = [f"{short(batch, 18)} ({size})" for batch, size in sizes.items()]
    means = analysis.performance.filter(tested_on=NEW_BATCH).drop_nulls("low")
    places = [*rows.values()] + [len(rows) + 0.3] * bool(means.height)
    by_batch = by_batch.with_columns(row=pl.col("batch").replace_strict(rows))
    means = means.with_columns(row=pl.lit(places[-1]))
    figure = style.blank_figure(0.9 + 0.36 * len(places))
    panels = figure.subplots(1, len(chances), squeeze=False)[0]
    legend = {}
    for axes, (metric, chance) in zip(panels, chances.items(), strict=True):
        models = ((analysis.main_model, style.BLUE, -_OFFSET), (SIGNATURE, style.ORANGE, _OFFSET))
        for (model, colour, offset), marker in zip(models, style.MARKERS, strict=False):
            own = by_batch.filter(model=model)
            dots = _intervals(axes, own.filter(metric=metric), offset, marker, c=colour)
            legend[MODELS[model]] = dots
            _intervals(axes, means.filter(model=model, metric=metric), offset, "D", c=colour, ms=7)
            if metric == "balanced_accuracy" and (alone := own.filter(metric="recall")).height:
                legend["Recall of the only class"] = _intervals(axes, alone, offset, "x", c=colour)
        axes.axvline(chance, color=style.GREY, linestyle=":", linewidth=1)
        axes.set(xlabel=METRICS[metric], ylim=(places[-1] + 0.6, -0.6), yticks=[])
        axes.set_xlim(right=1.02)
        axes.locator_params(axis="x", nbins=4)
    panels[0].set_yticks(places, labels + ["A new batch"] * bool(means.height), fontsize=9)
    style.add_legend(figure, list(legend.values()), list(legend))
    return figure


def _intervals(
    axes: Axes, table: pl.DataFrame, offset: float, marker: str, c: str, ms: float = 4.5
) -> Artist:
    rows = table["row"].to_numpy() + offset
    axes.hlines(rows, table["low"].to_numpy(), table["high"].to_numpy(), color=c, linewidth=ms / 4)
    return axes.plot(table["estimate"].to_numpy(), rows, marker, color=c, markersize=ms)[0]


def marker_directions(markers: pl.DataFrame, symbols: Symbols, effect: str) -> Figure:
    figure, axes = style.new_figure(height=1.1 + 0.22 * markers.height)
    rows, before, now = np.arange(markers.height), markers["training"], markers["validation"]
    axes.axvline(0, color=style.INK, linewidth=1)
    axes.hlines(rows, before.to_numpy(), now.to_numpy(), color=style.FAINT, linewidth=2)
    dots = axes.plot(before, rows, "o", c=style.BLUE) + axes.plot(now, rows, "s", c=style.ORANGE)
    axes.set_yticks(rows, feature_labels(markers["feature"], symbols), fontsize=8)
    axes.set(xlabel=effect, ylim=(markers.height - 0.4, -0.6))
    axes.locator_params(axis="x", nbins=5)
    style.add_legend(figure, dots, ["Training", "Validation"])
    return figure
