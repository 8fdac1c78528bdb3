"""Figures of the pairs of selector and classifier."""

import numpy as np
from matplotlib.figure import Figure

from fsrank.metamodels.recommendation import Ranking
from fsrank.model_selection.protocols import METRIC_WORDS, protocol_named
from fsrank.report.labels import in_words
from fsrank.report.panels import shaded_grid
from fsrank.report.style import MARKERS, add_legend, new_figure

_PAIRS_DRAWN = 5
_LEAST_RANGE = 0.1
"""Pairs that all score alike should not look far apart."""


def pair_heat_map(ranked: Ranking) -> Figure:
    protocol = protocol_named(ranked.protocol)
    by_pair = {
        (s, c): gap for s, c, gap in ranked.ranking["selector", "classifier", "expected_gap"].rows()
    }
    gaps = np.reshape([by_pair[pair] for pair in protocol.pairs], (len(protocol.selectors), -1))
    shades = 1 - (gaps - gaps.min()) / max(np.ptp(gaps), _LEAST_RANGE)
    rows, columns = (
        list(map(in_words, each)) for each in (protocol.selectors, protocol.classifiers)
    )
    figure, axes = new_figure(height=1.2 + 0.28 * len(rows))
    shaded_grid(axes, shades, rows, columns, lambda *at: f"{gaps[at]:z.2f}")
    return figure


def score_by_size(ranked: Ranking) -> Figure:
    """The best pair of each of the best few selectors."""
    evaluation = ranked.evaluation
    assert evaluation is not None
    figure, axes = new_figure()
    best = ranked.ranking.filter(ranked.ranking["selector"] != "none")
    best = best.unique("selector", keep="first", maintain_order=True).head(_PAIRS_DRAWN)
    for pair, marker in zip(best.select("selector", "classifier").rows(), MARKERS, strict=False):
        row = evaluation.pairs.index(pair)
        axes.plot(
            evaluation.sizes[row],
            evaluation.mean_curves[row],
            marker=marker,
            label=" + ".join(map(in_words, pair)),
        )
    metric = METRIC_WORDS[evaluation.protocol.metric]
    axes.set(xscale="log", xlabel="Features kept", ylabel=metric[0].upper() + metric[1:])
    axes.set_xticks(evaluation.sizes[row], map(str, evaluation.sizes[row]))
    axes.minorticks_off()
    axes.grid(axis="y")
    add_legend(figure, *axes.get_legend_handles_labels())
    return figure
