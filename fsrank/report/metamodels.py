"""The metamodels' evaluation as one page: the paper's four result figures and the loss curves."""

from typing import Any

import numpy as np
import polars as pl
from matplotlib.ticker import MaxNLocator

from fsrank.metamodels.baselines import RANDOM
from fsrank.metamodels.schemes import LEAVE_ONE_OUT, TEN_FOLD
from fsrank.report import style
from fsrank.report.page import Table, render
from fsrank.report.panels import shaded_grid

TITLE = "How well the metamodels rank pairs"
_SCHEMES = {LEAVE_ONE_OUT: "Each study left out in turn", TEN_FOLD: "Ten folds, ten times"}
_METRICS = {
    "spearman": "Spearman correlation (higher is better)",
    "plc": "Area under the loss curve (lower is better)",
}
_HEADERS = {
    "Metamodel": "metamodel",
    "Spearman": "spearman",
    "Its standard error": "spearman_se",
    "PLC": "plc",
    "PLC's standard error": "plc_se",
    "Datasets": "n_datasets",
}
_LEVEL = 0.05


def metamodel_report(protocol: str, *tables: pl.DataFrame) -> str:
    return render("metamodels.html", **metamodel_values(protocol, *tables))


def metamodel_values(
    protocol: str,
    evaluations: pl.DataFrame,
    summary: pl.DataFrame,
    tests: pl.DataFrame,
    loss_curves: pl.DataFrame,
) -> dict[str, Any]:
    """What the page shows, for the tables of one model version."""
    summary = summary.sort("plc", "metamodel")
    sections = [
        {
            "title": title,
            "summary": Table(
                list(_HEADERS), summary.filter(scheme=scheme).select(*_HEADERS.values()).rows()
            ),
            "figures": _figures(
                summary.filter(scheme=scheme)["metamodel"].to_list(),
                *(table.filter(scheme=scheme) for table in (evaluations, tests, loss_curves)),
            ),
        }
        for scheme, title in _SCHEMES.items()
        if scheme in summary["scheme"]
    ]
    return {
        "title": TITLE,
        "protocol": protocol,
        "datasets": evaluations["dataset"].n_unique(),
        "best": summary.filter(scheme=LEAVE_ONE_OUT).row(0, named=True),
        "comparisons": comparisons(
            summary.filter(scheme=LEAVE_ONE_OUT)["metamodel"].to_list(),
            tests.filter(scheme=LEAVE_ONE_OUT, metric="plc"),
        ),
        "sections": sections,
        "level": _LEVEL,
    }


def comparisons(names: list[str], tests: pl.DataFrame) -> list[str]:
    """Whether the first of the metamodels beats chance, and the second."""
    best, runner_up = names[:2]
    if best == RANDOM.name:
        return ["That is a random order, so no metamodel beats chance here."]
    rivals = {runner_up: f"the runner-up, {runner_up}", RANDOM.name: "chance"}
    sentences = []
    for rival in dict.fromkeys((RANDOM.name, runner_up)):
        pair = pl.col("metamodel_a", "metamodel_b").is_in([best, rival])
        p_values = tests.filter(pl.all_horizontal(pair))["p_holm"].fill_nan(None).drop_nulls()
        if p_values.is_empty():
            sentences.append(f"There are too few datasets to test it against {rivals[rival]}.")
        else:
            verb = "beats" if p_values[0] < _LEVEL else "is not shown to beat"
            sentences.append(f"It {verb} {rivals[rival]} (adjusted p = {p_values[0]:.2g}).")
    return sentences


@style.styled()
def _figures(
    names: list[str], evaluations: pl.DataFrame, tests: pl.DataFrame, loss_curves: pl.DataFrame
) -> dict[str, bytes]:
    figures = {"losses": _loss_curves(names, loss_curves)}
    for metric in _METRICS:
        figures[metric] = _boxes(names, evaluations, metric)
        figures[f"{metric}_tests"] = _test_grid(names, tests.filter(metric=metric))
    return figures


def _boxes(names: list[str], evaluations: pl.DataFrame, metric: str) -> bytes:
    figure, axes = style.new_figure(height=4)
    values = [evaluations.filter(metamodel=name)[metric].drop_nulls().to_numpy() for name in names]
    axes.boxplot(
        values,
        orientation="horizontal",
        tick_labels=names,
        patch_artist=True,
        showmeans=True,
        boxprops={"facecolor": style.SKY, "edgecolor": style.INK},
        medianprops={"color": style.INK},
        meanprops={"marker": "D", "markerfacecolor": "white", "markeredgecolor": style.INK},
        flierprops={"markersize": 3},
    )
    axes.invert_yaxis()
    means = [f"{each.mean():.3f}" if len(each) else "" for each in values]
    margin = axes.secondary_yaxis("right")
    margin.set_ticks(range(1, len(names) + 1), means)
    margin.tick_params(length=0)
    margin.spines["right"].set_visible(False)
    axes.set_xlabel(_METRICS[metric])
    axes.locator_params(axis="x", nbins=5)
    axes.grid(axis="x")
    return style.as_svg(figure)


def _test_grid(names: list[str], tests: pl.DataFrame) -> bytes:
    """Raw p-values below the diagonal, and Holm's above it."""
    grid = np.full((len(names), len(names)), np.nan)
    for a, b, raw, holm in tests["metamodel_a", "metamodel_b", "p_value", "p_holm"].iter_rows():
        first, second = sorted([names.index(a), names.index(b)])
        grid[second, first], grid[first, second] = raw, holm
    figure, axes = style.new_figure(height=4)
    shades = np.where(np.isnan(grid), np.nan, np.where(grid < _LEVEL, 0.5, 0.05))
    texts = np.where(grid < 0.001, "<.001", np.char.lstrip(np.char.mod("%.3f", grid), "0"))
    shaded_grid(axes, shades, names, names, lambda *at: texts[at], size=8)
    return style.as_svg(figure)


def _loss_curves(names: list[str], loss_curves: pl.DataFrame) -> bytes:
    figure, axes = style.new_figure(height=4)
    for number, name in enumerate(names):
        curve = loss_curves.filter(metamodel=name).sort("pairs_tried")
        dashes = ("solid", "dashed", "dotted")[number % 3]
        axes.plot(curve["pairs_tried"], curve["loss"], label=name, linestyle=dashes)
    axes.set(xlabel="Pairs tried, in the recommended order", ylabel="Gmean short of the best pair")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set_ylim(bottom=0)
    style.add_legend(figure, *axes.get_legend_handles_labels())
    return style.as_svg(figure)
