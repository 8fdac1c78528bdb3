"""Figures of the model's predictions for held-out samples."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from fsrank._runtime.arrays import Floats
from fsrank.analysis.study import Analysis
from fsrank.model_selection.metrics import auc, confusion
from fsrank.report.labels import short, shorts
from fsrank.report.style import BLUE, GREY, INK, PALETTE, VERMILION, new_figure

_CALIBRATION_BINS = 5
_MOST_ANNOTATED = 12


def confusion_counts(analysis: Analysis) -> Floats:
    """The mean over the repeats."""
    predicted = analysis.assessments[analysis.main_model, "new_subjects"].probabilities.argmax(
        axis=-1
    )
    return confusion(analysis.problem.y, predicted, analysis.problem.n_classes).mean(axis=0)


def confusion_matrix(analysis: Analysis) -> Figure:
    counts, names = confusion_counts(analysis), shorts(analysis.problem.classes)
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure, axes = new_figure(height=3.8 + 0.1 * len(names))
    image = axes.imshow(shares, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    if len(names) > _MOST_ANNOTATED:
        figure.colorbar(image)
    else:
        for (row, column), share in np.ndenumerate(shares):
            colour = "white" if share > 0.6 else INK
            axes.text(
                column, row, f"{share:.0%}", ha="center", va="center", color=colour, fontsize=9
            )
    size = 9 if len(names) <= _MOST_ANNOTATED else 5
    axes.set_xticks(range(len(names)), names, rotation=35, ha="right", fontsize=size)
    axes.set_yticks(range(len(names)), names, fontsize=size)
    axes.set(xlabel="Predicted class", ylabel="True class")
    return figure


def roc(analysis: Analysis) -> Figure:
    problem, point = (
        analysis.problem,
        analysis.assessments[analysis.main_model, "new_subjects"].at_cutoff,
    )
    shown = range(problem.n_classes)
    if not 2 < problem.n_classes <= len(PALETTE):
        shown = range(positive := analysis.target.positive, positive + 1)
    figure, axes = new_figure(height=4.2)
    lines, labels = [], []
    for label, dashes in zip(shown, cycle(("-", "--", "-."))):
        evidence = analysis.assessments[analysis.main_model, "new_subjects"].probabilities[
            ..., label
        ]
        is_member = np.tile(problem.y == label, len(evidence))
        cutoffs = np.r_[np.inf, np.unique(evidence)[::-1]]
        rates = [
            1 - np.searchsorted(np.sort(values), cutoffs) / len(values)
            for values in (evidence.ravel()[~is_member], evidence.ravel()[is_member])
        ]
        area = auc(is_member.astype(int), np.outer(evidence.ravel(), [0, 1]))
        lines += axes.plot(*rates, linestyle=dashes)
        labels.append(f"{short(problem.classes[label])}: AUC {area:.2f}")
    lines += axes.plot(1 - point["specificity"][0], point["sensitivity"][0], "o", color=VERMILION)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":")
    axes.set(xlabel="1 \N{MINUS SIGN} specificity", ylabel="Sensitivity")
    axes.legend(lines, [*labels, "at the chosen specificity"], loc="lower right", fontsize=9)
    return figure


def calibration(analysis: Analysis) -> Figure:
    """Every class's probability for every sample, with each class weighted equally."""
    y, probabilities = (
        analysis.problem.y,
        analysis.assessments[analysis.main_model, "new_subjects"].probabilities,
    )
    is_true = np.broadcast_to(np.eye(probabilities.shape[-1])[y], probabilities.shape).ravel()
    weights = np.broadcast_to(1 / np.bincount(y)[y, None], probabilities.shape).ravel()
    bins = np.minimum(probabilities.ravel() * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    totals = np.bincount(bins, weights)
    said, happened = (
        np.bincount(bins, weights * values)[totals > 0] / totals[totals > 0]
        for values in (probabilities.ravel(), is_true)
    )
    figure, axes = new_figure(height=4.2)
    axes.plot([0, 1], [0, 1], color=GREY, linestyle=":")
    axes.plot(said, happened, color=BLUE)
    axes.scatter(said, happened, s=15 + 200 * totals[totals > 0] / totals.sum(), color=BLUE)
    axes.set(xlabel="Predicted probability of a class", ylabel="Share that were of that class")
    return figure
