"""Figures of the pairs of selector and classifier."""

from matplotlib.figure import Figure

from fsrank.model_selection.protocols import METRIC_WORDS
from fsrank.model_selection.result import Evaluation
from fsrank.report.labels import in_words
from fsrank.report.panels import shaded_grid
from fsrank.report.style import MARKERS, add_legend, new_figure

_PAIRS_DRAWN = 5


def pair_heat_map(evaluation: Evaluation) -> Figure:
    selectors, classifiers = evaluation.protocol.selectors, evaluation.protocol.classifiers
    scores = evaluation.mean_curves.max(axis=1).reshape(len(selectors), len(classifiers))
    figure, axes = new_figure(height=4.2)
    low, high = min(scores.min(), scores.max() - 0.1), scores.max()
    rows, columns = ([in_words(name) for name in each] for each in (selectors, classifiers))
    shaded_grid(
        axes, (scores - low) / (high - low), rows, columns, lambda *at: f"{scores[at]:z.2f}"
    )
    return figure


def score_by_size(evaluation: Evaluation) -> Figure:
    """The best pair of each of the best few selectors."""
    figure, axes = new_figure()
    best = evaluation.scores.filter(evaluation.scores["selector"] != "none")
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
