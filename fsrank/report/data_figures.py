"""Figures of the data and of the pairs."""

from itertools import cycle

import numpy as np
from matplotlib.figure import Figure

from fsrank._runtime.arrays import Floats
from fsrank._runtime.threads import serial_blas
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.result import Evaluation
from fsrank.report.labels import short
from fsrank.report.style import INK, PALETTE, new_figure

MARKERS = "os^Dv<P"
_PCA_FEATURES = 2000
_PAIRS_DRAWN = 5


def principal_components(problem: Problem) -> tuple[Floats, Floats]:
    """The first two coordinates of each sample, and their shares of the variance."""
    training = prepare_all(problem, (0,), adjust=False).training
    X = training.X * np.nan_to_num(training.units, posinf=0)
    X = X[:, np.argsort(-X.var(axis=0))[:_PCA_FEATURES]]
    X -= X.mean(axis=0)
    with serial_blas():
        coordinates, lengths = training.with_values(X / (np.abs(X).max() or 1)).axes()
    shares = np.pad(lengths / lengths.sum(), (0, 2)) if lengths.size else np.zeros(2)
    return np.pad(coordinates, ((0, 0), (0, 2)))[:, :2], shares[:2]


def pca(components: tuple[Floats, Floats], labels: list[str]) -> Figure:
    (coordinates, shares), names = components, sorted(set(labels))
    figure, axes = new_figure(height=3.8 + 0.1 * len(names))
    (x, y), names_of = coordinates.T, np.array(labels)
    styles = zip(names, cycle(PALETTE), cycle(MARKERS))
    points = [
        axes.scatter(
            x[names_of == name], y[names_of == name], s=20, c=colour, marker=marker, alpha=0.8
        )
        for name, colour, marker in styles
    ]
    axes.set(xticks=[], yticks=[], xlabel=f"PC1 ({shares[0]:.0%})", ylabel=f"PC2 ({shares[1]:.0%})")
    figure.legend(points, map(short, names), loc="outside upper center", ncols=2, fontsize=9)
    return figure


def pair_heat_map(evaluation: Evaluation) -> Figure:
    selectors, classifiers = evaluation.protocol.selectors, evaluation.protocol.classifiers
    scores = evaluation.mean_curves.max(axis=1).reshape(len(selectors), len(classifiers))
    figure, axes = new_figure(height=4.2)
    low, high = min(scores.min(), scores.max() - 0.1), scores.max()
    axes.imshow(scores, aspect="auto", cmap="Blues", vmin=low, vmax=high)
    for (row, column), score in np.ndenumerate(scores):
        colour = "white" if score > low + 0.6 * (high - low) else INK
        axes.text(column, row, f"{score:.2f}", ha="center", va="center", color=colour, fontsize=8.5)
    axes.set_xticks(range(len(classifiers)), classifiers, rotation=35, ha="right", fontsize=9)
    axes.set_yticks(range(len(selectors)), selectors, fontsize=9)
    return figure


def score_by_size(evaluation: Evaluation) -> Figure:
    """The best pair of each of the best few selectors."""
    figure, axes = new_figure(height=4.2)
    best = evaluation.scores.filter(evaluation.scores["selector"] != "none")
    best = best.unique("selector", keep="first", maintain_order=True).head(_PAIRS_DRAWN)
    for pair, marker in zip(best.select("selector", "classifier").rows(), MARKERS, strict=False):
        row = evaluation.pairs.index(pair)
        axes.plot(
            evaluation.sizes[row],
            evaluation.mean_curves[row],
            marker=marker,
            label=" + ".join(pair),
        )
    axes.set(xscale="log", xlabel="Features kept", ylabel="Gmean")
    axes.set_xticks(evaluation.sizes[row], map(str, evaluation.sizes[row]))
    axes.minorticks_off()
    axes.grid(axis="y")
    figure.legend(loc="outside upper center", ncols=2, fontsize=9)
    return figure
