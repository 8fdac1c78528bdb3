"""Figures for an outcome of classes."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from fsrank.model_selection.assessment import Assessment
from fsrank.report import style
from fsrank.report.class_curves import FALSE_RATES, calibration_points, net_benefits, roc_curve
from fsrank.report.class_tables import confusion_counts
from fsrank.report.labels import MODELS, short, shorts
from fsrank.report.panels import calibration_plot, shaded_grid, unit_square
from fsrank.report.style import Drawings

NAMES = ("roc", "roc_by_class", "confusion", "calibration", "decision_curve")
_MOST_ANNOTATED = 12
_DASHES = ("-", "--", "-.", ":")


def drawings(
    saved: Sequence[Assessment], others: Sequence[Assessment], has_signal: bool
) -> Drawings:
    """The `saved` models come first, the main one leading, so each has one colour throughout."""
    main, tested = saved[0], [*saved, *others]
    found: Drawings = {"roc": partial(roc, tested), "confusion": partial(confusion_matrix, main)}
    if has_signal:
        found["calibration"] = partial(calibration, saved)
        found["decision_curve"] = partial(decision_curve, tested)
        if 2 < len(main.target.classes) <= len(style.PALETTE):
            found["roc_by_class"] = partial(roc_by_class, main)
    return found


def confusion_matrix(assessment: Assessment) -> Figure:
    counts, names = confusion_counts(assessment), assessment.target.classes
    shares = counts / counts.sum(axis=1, keepdims=True)
    figure, axes = style.new_figure(height=min(2 + 0.3 * len(names), 3.4 + 0.1 * len(names)))
    if len(names) <= _MOST_ANNOTATED:
        shaded_grid(axes, shares, names, names, lambda row, column: str(counts[row, column]))
    else:
        mesh = shaded_grid(axes, shares, names, names, None, size=5)
        style.add_colour_bar(figure, mesh, "Share of the true class")
    axes.set(xlabel="Predicted class", ylabel="True class")
    return figure


def roc(assessments: Sequence[Assessment]) -> Figure:
    """Each model's curve for the positive class, with a dot at its cutoff."""
    target = assessments[0].target
    figure, axes = _roc([(MODELS[each.model], each, target.positive) for each in assessments])
    for each, colour in zip(assessments, style.PALETTE, strict=False):
        found, cleared = (each.at_cutoff[name].estimate for name in ("sensitivity", "specificity"))
        axes.plot(1 - cleared, found, "o", color=colour)
    axes.set_ylabel(f"Sensitivity for {short(target.name)}")
    return figure


def roc_by_class(assessment: Assessment) -> Figure:
    names = shorts(assessment.target.classes)
    return _roc([(name, assessment, label) for label, name in enumerate(names)])[0]


def _roc(curves: list[tuple[str, Assessment, int]]) -> tuple[Figure, Axes]:
    figure, axes = unit_square("1 \N{MINUS SIGN} specificity", "Sensitivity")
    lines, labels = [], []
    for (name, assessment, label), colour, dashes in zip(curves, style.PALETTE, cycle(_DASHES)):
        sensitivities, area = roc_curve(assessment, label)
        lines += axes.plot(np.r_[0, FALSE_RATES], np.r_[0, sensitivities], ls=dashes, c=colour)
        labels.append(f"{name}: AUC {area:.2f}")
    style.add_legend(figure, lines, labels)
    return figure, axes


def calibration(assessments: Sequence[Assessment]) -> Figure:
    name = short(assessments[0].target.name, 20)
    points = {MODELS[each.model]: calibration_points(each) for each in assessments}
    return calibration_plot(points, f"Predicted probability of {name}", f"Share that were {name}")


def decision_curve(assessments: Sequence[Assessment]) -> Figure:
    target = assessments[0].target
    common = target.priors[target.positive]
    thresholds = np.linspace(0, min(0.95, 10 * common), 96)
    figure, axes = style.new_figure()
    for each, colour, dashes in zip(assessments, style.PALETTE, _DASHES, strict=False):
        benefits = net_benefits(each, thresholds)
        axes.plot(thresholds, benefits, ls=dashes, color=colour, label=MODELS[each.model])
    for_all = common - (1 - common) * thresholds / (1 - thresholds)
    axes.plot(thresholds, for_all, color=style.GREY, linewidth=1, label="Act on everyone")
    axes.axhline(0, color=style.INK, linewidth=1, label="Act on nobody")
    axes.set(ylabel="Net benefit", ylim=(-0.15 * common, 1.05 * common))
    axes.set_xlabel(f"Probability of {short(target.name, 20)} at which one would act")
    axes.locator_params(nbins=5)
    style.add_legend(figure, *axes.get_legend_handles_labels())
    return figure
