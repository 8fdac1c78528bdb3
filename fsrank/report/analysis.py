"""The folder that `fsrank analyze` writes: a report, tables, figures and the model."""

from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from matplotlib.figure import Figure

from fsrank._runtime.arrays import Floats
from fsrank.analysis.study import Analysis
from fsrank.models.model_file import model_bytes
from fsrank.report import data_figures, files, key_features, model_figures, wording
from fsrank.report.page import render
from fsrank.report.style import styled

REPORT, MODEL = "report.html", "model.fsrank"
_TABLES = (
    "accuracy",
    "classes",
    "confusion",
    "held_out_predictions",
    "sensitivity",
    "pair_scores",
    "model_members",
)
_FIGURES = (
    "pca",
    "pca_by_batch",
    "pair_heat_map",
    "score_by_size",
    "confusion",
    "roc",
    "calibration",
)
_NAMES = [
    REPORT,
    MODEL,
    *files.file_names(_TABLES + key_features.TABLES, _FIGURES + key_features.FIGURES),
]
_MOST_BATCHES_DRAWN = 24


def check_folder(folder: Path, force: bool) -> None:
    files.check_free(folder, _NAMES, force)


def write_analysis(analysis: Analysis, folder: Path, force: bool) -> None:
    frames = tables(analysis)
    contents = files.as_files(frames, _figures(analysis))
    page = render(
        "analysis.html",
        analysis=analysis,
        answers=wording.answers(analysis),
        methods=wording.methods(analysis),
        transform=wording.TRANSFORMS[analysis.problem.kind],
        missing=float(np.isnan(analysis.problem.X).mean()),
        tables=frames,
        svg={Path(name).stem: image for name, image in contents.items() if name.endswith(".svg")},
    )
    contents |= {REPORT: page.encode(), MODEL: model_bytes(analysis.model)}
    files.write_files(folder, contents, _NAMES, force)


def tables(analysis: Analysis) -> dict[str, pl.DataFrame]:
    problem = analysis.problem
    counts = model_figures.confusion_counts(analysis)
    members = [problem.y == label for label in range(problem.n_classes)]
    probabilities = analysis.assessments[analysis.main_model, "new_subjects"].probabilities.mean(
        axis=0
    )
    frames = (
        analysis.performance,
        pl.DataFrame(
            {
                "class": problem.classes,
                "samples": np.bincount(problem.y),
                "subjects": [len(np.unique(problem.groups[each])) for each in members],
                "nested_recall": analysis.assessments[
                    analysis.main_model, "new_subjects"
                ].estimate.recalls,
            }
        ),
        pl.DataFrame({"class": problem.classes} | _by_class("called_", problem.classes, counts)),
        pl.DataFrame(
            {"sample": problem.samples, "class": [problem.classes[label] for label in problem.y]}
            | _by_class("p_", problem.classes, probabilities)
        ),
        analysis.at_cutoff,
        analysis.evaluation.scores,
        analysis.model.predictor().omics.description(),
    )
    return dict(zip(_TABLES, frames, strict=True)) | key_features.tables(analysis.key_features)


def _by_class(prefix: str, classes: list[str], values: Floats) -> dict[str, Any]:
    return {prefix + name: column for name, column in zip(classes, values.T, strict=True)}


@styled()
def _figures(analysis: Analysis) -> dict[str, Figure]:
    problem = analysis.problem
    components = data_figures.principal_components(problem)
    batches = [] if problem.batches is None else [name or "none" for name in problem.batches]
    drawn = (
        data_figures.pca(components, [problem.classes[label] for label in problem.y]),
        data_figures.pca(components, batches)
        if 1 < len(set(batches)) <= _MOST_BATCHES_DRAWN
        else None,
        data_figures.pair_heat_map(analysis.evaluation),
        data_figures.score_by_size(analysis.evaluation),
        model_figures.confusion_matrix(analysis),
        model_figures.roc(analysis),
        model_figures.calibration(analysis),
    )
    named = {name: figure for name, figure in zip(_FIGURES, drawn, strict=True) if figure}
    return named | key_features.figures(analysis.key_features)
