"""The studies of each question on one page: how their models travel, and their pooled effects."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from fsrank.model_selection.intervals import Interval
from fsrank.report import style
from fsrank.report.assessed import figures_by
from fsrank.report.labels import CHANCES, FDR, METRICS, short, shorts
from fsrank.report.page import Table, figure_table, render
from fsrank.report.panels import shaded_grid

TITLE = "What the studies in the repository show"
_THE_REST = "All the rest"
_CHANCE = {"balanced_accuracy": None, **CHANCES}
"""The metrics to draw, with what guessing gives where that needs no count of the classes."""
_FEATURES_SHOWN = 20
_MOST_STUDIES_DRAWN = 12

Tables = Mapping[str, pl.DataFrame]
"""A question's rows of the views `questions`, `transfers`, `pooled_effects` and `failures`."""


def questions_report(questions: Mapping[str, Tables], metamodels: Mapping[str, Any]) -> str:
    """`metamodels` has the values of the metamodels' page, which follows, or else is empty."""
    with style.styled():
        shown = [_section(tables) for tables in questions.values()]
    values = {**metamodels, "title": TITLE, "metamodels_title": metamodels.get("title")}
    return render("questions.html", questions=shown, fdr=FDR, **values)


def _section(tables: Tables) -> dict[str, Any]:
    about, transfers = tables["questions"].row(0, named=True), tables["transfers"]
    effects, studies = tables["pooled_effects"], about["pooled"] or []
    found = effects.filter(pl.col("fdr") <= FDR)
    surest = pl.min_horizontal(pl.col("low", "high").abs())
    strongest = found.sort(surest, "feature", descending=[True, False]).head(_FEATURES_SHOWN)
    drawn = [metric for metric in _CHANCE if metric in transfers["metric"]]
    from_rest = transfers.filter(n_trained_on=transfers["n_trained_on"].max() or 1)
    headline = from_rest.filter(metric=drawn[0] if drawn else "")["estimate"]
    guess = pl.col("metric").replace_strict(_CHANCE, default=None, return_dtype=pl.Float64)
    judged = from_rest.filter(guess.is_not_null())
    return about | {
        "n_tested": judged.height,
        "untested": [name for name in studies if name not in from_rest["tested_on"]],
        "n_at_chance": judged.filter((pl.col("low") > guess).fill_null(False).not_()).height,
        "left_out": [name for name in about["datasets"] if name not in studies],
        "failures": tables["failures"]["cause"].to_list(),
        "n_features": effects.height,
        "n_found": found.height,
        "headline": drawn and (METRICS[drawn[0]], headline.mean(), headline.min(), headline.max()),
        "from_rest": from_rest.height
        and figure_table("Tested on", figures_by(from_rest, "tested_on")),
        "grids": {
            METRICS[metric]: style.as_svg(_grid(transfers.filter(metric=metric), _CHANCE[metric]))
            for metric in drawn
            if transfers["tested_on"].n_unique() <= _MOST_STUDIES_DRAWN
        },
        "forest": strongest.height and style.as_svg(_forest(strongest, studies, about["positive"])),
        "strongest": _effects_table(strongest),
    }


def _effects_table(effects: pl.DataFrame) -> Table:
    rows = [
        (
            row["feature"],
            Interval(row["effect"], row["low"], row["high"]),
            f"{row['i2']:.0%}",
            f"{row['fdr']:.2g}",
        )
        for row in effects.iter_rows(named=True)
    ]
    return Table(("Feature", "Pooled effect", "I\N{SUPERSCRIPT TWO}", "FDR"), rows)


def _grid(transfers: pl.DataFrame, chance: float | None) -> Figure:
    alone = transfers.filter(n_trained_on=1)
    studies = sorted({*alone["trained_on"], *transfers["tested_on"]})
    rows = studies + [_THE_REST] * (alone.height < transfers.height)
    grid = np.full((len(rows), len(studies)), np.nan)
    for trained, count, tested, estimate in transfers.select(
        "trained_on", "n_trained_on", "tested_on", "estimate"
    ).rows():
        grid[studies.index(trained) if count == 1 else -1, studies.index(tested)] = estimate
    figure, axes = style.new_figure(height=1.5 + 0.36 * len(rows))
    low = min(0.5, np.nanmin(grid)) if chance is None else chance
    shaded_grid(axes, (grid - low) / (1 - low), rows, studies, lambda *at: f"{grid[at]:z.2f}")
    axes.set(xlabel="Tested on", ylabel="Trained on")
    return figure


def _forest(effects: pl.DataFrame, studies: list[str], positive: str | None) -> Figure:
    figure, axes = style.new_figure(height=1.1 + 0.26 * effects.height)
    rows = np.arange(effects.height)
    own = effects.with_row_index("row").explode("datasets", "study_effects")
    looks = list(zip(style.MARKERS.replace("D", ""), style.PALETTE, strict=False))
    groups = {short(name, 18): [name] for name in studies}
    if len(groups) < len(studies) or len(studies) > len(looks):
        groups = {"Each study": studies}
    legend = {}
    for (label, names), (marker, colour) in zip(groups.items(), looks, strict=False):
        dots = own.filter(pl.col("datasets").is_in(names))
        places = dots["study_effects"].to_numpy(), dots["row"].to_numpy() + 0.25
        [legend[label]] = axes.plot(*places, marker, color=colour, markersize=3.5)
    axes.axvline(0, color=style.GREY, linewidth=1)
    axes.hlines(rows, effects["low"].to_numpy(), effects["high"].to_numpy(), color=style.INK)
    pooled = axes.plot(effects["effect"].to_numpy(), rows, "D", color=style.INK, markersize=4.5)
    axes.set_yticks(rows, shorts(effects["feature"]), fontsize=9)
    higher = f"Higher in {short(positive)}, in standard deviations" if positive else None
    axes.set(xlabel=higher or "Standardised effect", ylim=(effects.height - 0.3, -0.6))
    axes.grid(axis="y")
    style.add_legend(figure, [*pooled, *legend.values()], ["Pooled", *legend])
    return figure
