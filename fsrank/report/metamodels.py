"""The metamodels' evaluation as one page: the paper's four result figures and the loss curves."""

import numpy as np
import polars as pl
from matplotlib.colors import ListedColormap
from matplotlib.ticker import MaxNLocator

from fsrank.metamodels.schemes import LEAVE_ONE_OUT, TEN_FOLD
from fsrank.report import style
from fsrank.report.page import render

TITLE = "How well the metamodels rank pairs"
_SCHEMES = {LEAVE_ONE_OUT: "Each study left out in turn", TEN_FOLD: "Ten folds, ten times"}
_METRICS = {"spearman": "Spearman correlation (higher is better)", "plc": "PLC (lower is better)"}
_LEVEL = 0.05


def metamodel_report(
    protocol: str,
    evaluations: pl.DataFrame,
    summary: pl.DataFrame,
    tests: pl.DataFrame,
    loss_curves: pl.DataFrame,
) -> str:
    """The page for the tables of one model version."""
    summary = summary.sort("plc", "metamodel")
    sections = [
        {
            "title": title,
            "summary": summary.filter(scheme=scheme).select(
                pl.col("metamodel").alias("Metamodel"),
                pl.col("spearman").alias("Spearman"),
                pl.col("plc").alias("PLC"),
                pl.col("spearman_se").alias("Spearman's SE"),
                pl.col("plc_se").alias("PLC's SE"),
                pl.col("n_datasets").alias("Datasets"),
            ),
            "figures": _figures(
                summary.filter(scheme=scheme)["metamodel"].to_list(),
                *(table.filter(scheme=scheme) for table in (evaluations, tests, loss_curves)),
            ),
        }
        for scheme, title in _SCHEMES.items()
        if scheme in summary["scheme"]
    ]
    return render(
        "metamodels.html",
        title=TITLE,
        protocol=protocol,
        datasets=evaluations["dataset"].n_unique(),
        best=summary.filter(scheme=LEAVE_ONE_OUT).row(0, named=True),
        sections=sections,
        level=_LEVEL,
    )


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
    axes.grid(axis="x")
    return style.as_svg(figure)


def _test_grid(names: list[str], tests: pl.DataFrame) -> bytes:
    """Raw p-values below the diagonal, and Holm's above it."""
    grid = np.full((len(names), len(names)), np.nan)
    for a, b, raw, holm in tests["metamodel_a", "metamodel_b", "p_value", "p_holm"].iter_rows():
        first, second = sorted([names.index(a), names.index(b)])
        grid[second, first], grid[first, second] = raw, holm
    figure, axes = style.new_figure(height=4)
    alike = np.ma.masked_where(np.isnan(grid), grid >= _LEVEL)
    colours = ListedColormap([style.FAINT, style.SKY])
    axes.pcolormesh(alike, cmap=colours, vmin=0, vmax=1, edgecolors="white")
    for row, column in np.argwhere(~np.isnan(grid)):
        p_value = grid[row, column]
        text = "<.001" if p_value < 0.001 else f"{p_value:.3f}".lstrip("0")
        axes.text(column + 0.5, row + 0.5, text, ha="center", va="center", fontsize=8)
    middles = np.arange(len(names)) + 0.5
    axes.set_xticks(middles, names, rotation=35, ha="right", rotation_mode="anchor")
    axes.set_yticks(middles, names)
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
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
    axes.legend()
    return style.as_svg(figure)
