"""The figures and tables of a search for key features."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.model_selection.protocols import METRIC_WORDS
from fsrank.report.labels import Symbols, feature_labels, in_words, shorts
from fsrank.report.style import (
    BLUE,
    FAINT,
    GREY,
    INK,
    ORANGE,
    VERMILION,
    add_colour_bar,
    add_legend,
    new_figure,
    styled,
)

TABLES = (
    "key_features",
    "key_features_by_class",
    "key_feature_accuracy",
    "key_feature_recalls",
    "key_feature_curves",
)

_DECISION_COLOURS = {"confirmed": BLUE, "tentative": ORANGE, "rejected": VERMILION, "shadows": GREY}
_MOST_ROWS = 25


def tables(result: KeyFeatures) -> dict[str, pl.DataFrame]:
    frames = (result.features, result.by_class, result.accuracy, result.recalls, result.curves)
    return dict(zip(TABLES, frames, strict=True))


@styled()
def figures(result: KeyFeatures) -> dict[str, Figure]:
    """None without signal: each would present some feature as key."""
    return {name: draw(result, {}) for name, draw in FIGURES.items() if result.signal}


def _importance(result: KeyFeatures, symbols: Symbols) -> Figure:
    evidence = result.evidence
    names = [
        *feature_labels(evidence.candidates[:_MOST_ROWS], symbols),
        "best shadow",
        "mean shadow",
    ]
    decisions = [*evidence.decisions[:_MOST_ROWS], "shadows", "shadows"]
    histories = np.hstack([evidence.importances[:, :_MOST_ROWS], evidence.shadows[:, [2, 1]]])
    figure, axes = new_figure(height=1.3 + 0.19 * len(names))
    low, lower, median, upper, high = np.nanquantile(
        histories, [0.05, 0.25, 0.5, 0.75, 0.95], axis=0
    )
    rows, colours = np.arange(len(names)), [_DECISION_COLOURS[each] for each in decisions]
    axes.hlines(rows, low, high, colors=colours, linewidth=1)
    axes.barh(rows, upper - lower, left=lower, height=0.6, color=colours)
    axes.vlines(median, rows - 0.3, rows + 0.3, color=INK, linewidth=1)
    axes.axvline(median[-2], color=GREY, linestyle=":", linewidth=1)
    axes.set_yticks(rows, names, fontsize=8)
    axes.set(ylim=(len(names) - 0.4, -0.6), xlabel="Importance (Z-score) over Boruta's iterations")
    shown = [
        Patch(color=colour, label=name)
        for name, colour in _DECISION_COLOURS.items()
        if name in decisions
    ]
    add_legend(figure, shown, [str(patch.get_label()) for patch in shown])
    return figure


def _accuracy_by_size(result: KeyFeatures, _symbols: Symbols) -> Figure:
    figure, axes = new_figure()
    by_classifier = result.curves.partition_by("classifier")
    for curve, marker in zip(by_classifier, "os^", strict=False):
        label = in_words(curve["classifier"][0])
        axes.plot(curve["n_features"], curve["apparent"], marker=marker, markersize=3, label=label)
    axes.axhline(result.settings.threshold, color=VERMILION, linestyle="--", label="threshold")
    axes.set(
        xlabel="Candidates used", ylabel=f"Apparent {METRIC_WORDS[result.metric]} (optimistic)"
    )
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.grid(axis="y")
    add_legend(figure, *axes.get_legend_handles_labels())
    return figure


def _heat_map(result: KeyFeatures, symbols: Symbols) -> Figure:
    names = result.by_class["feature"].unique(maintain_order=True).to_list()[:_MOST_ROWS]
    classes, y, sizes = np.unique(result.evidence.labels, return_inverse=True, return_counts=True)
    values = result.evidence.values[np.argsort(y, kind="stable"), : len(names)].T
    figure, axes = new_figure(height=1.8 + 0.19 * len(names))
    image = axes.imshow(
        values, aspect="auto", cmap="RdBu_r", vmin=-2.5, vmax=2.5, interpolation="nearest"
    )
    ends = np.cumsum(sizes) - 0.5
    axes.vlines(ends[:-1], -0.5, len(names) - 0.5, color=INK, linewidth=1.2)
    slant: dict[str, Any] = {"rotation": 40, "ha": "right"} if len(classes) > 3 else {}
    axes.set_xticks(ends - sizes / 2, shorts(classes), fontsize=9, **slant)
    axes.set_yticks(range(len(names)), feature_labels(names, symbols), fontsize=8)
    axes.set_facecolor(FAINT)
    add_colour_bar(figure, image, "Standard deviations")
    return figure


FIGURES = {
    "importance": _importance,
    "accuracy_by_size": _accuracy_by_size,
    "key_feature_heat_map": _heat_map,
}
