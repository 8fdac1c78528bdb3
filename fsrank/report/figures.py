"""Which figures an analysis has. Without signal, none of them names a feature or a pair."""

from collections.abc import Callable
from functools import partial

import numpy as np
from matplotlib.figure import Figure

from fsrank.analysis.study import SIGNATURE, Analysis
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS, Assessment
from fsrank.report import (
    class_figures,
    class_tables,
    data_figures,
    key_features,
    numeric_figures,
    pair_figures,
    transfer_figures,
    validation,
    wording,
)
from fsrank.report.labels import MODELS, symbols_of
from fsrank.report.outcomes import words_for
from fsrank.report.style import PALETTE
from fsrank.report.values import Values

Drawings = dict[str, Callable[[], Figure]]

NAMES = (
    *("samples", "pca", "pca_by_batch", "forest", "roc", "roc_by_class", "confusion"),
    *("calibration", "decision_curve", "markers", "volcano", "pair_heat_map", "score_by_size"),
    *numeric_figures.NAMES,
    *key_features.FIGURES,
    *validation.FIGURES,
)
_MOST_BATCHES_DRAWN = 24


def drawings(analysis: Analysis, values: Values) -> Drawings:
    """By name, a function that draws each. Call it within `style.styled`."""
    problem, symbols = analysis.problem, symbols_of(analysis.problem)
    words, labels = words_for(analysis.target), [problem.outcome.names[y] for y in problem.y]
    found: Drawings = {
        "samples": partial(data_figures.sample_flow, problem, words.class_sizes(problem)),
        "pca": partial(data_figures.pca, values, labels),
    }
    keys = ((model, NEW_SUBJECTS) for model in MODELS)
    tested = [analysis.assessments[key] for key in keys if key in analysis.assessments]
    saved = [each for each in tested if each.model in (analysis.main_model, SIGNATURE)]
    found |= (
        numeric_figures.drawings(saved) if problem.numeric else _of_classes(analysis, tested, saved)
    )
    if problem.cohorts is not None and len(set(problem.cohorts)) <= _MOST_BATCHES_DRAWN:
        found["pca_by_batch"] = partial(data_figures.pca, values, problem.cohorts.tolist())
    if (analysis.main_model, NEW_BATCH) in analysis.assessments:
        found["forest"] = partial(transfer_figures.forest, analysis, words.chances(analysis))
    if analysis.signal:
        effect, markers = words.effect(analysis), wording.markers(analysis)
        found |= {
            "volcano": lambda: data_figures.volcano(analysis.features, markers, symbols, effect),
            "markers": partial(box_plots, analysis, values, markers),
        }
    if analysis.has_searches:
        found |= {
            "pair_heat_map": lambda: pair_figures.pair_heat_map(analysis.evaluation),
            "score_by_size": lambda: pair_figures.score_by_size(analysis.evaluation),
        }
        for name in key_features.FIGURES:
            found[name] = partial(_of_key_features, analysis, name)
    return found | validation.drawings(analysis.model, analysis.validations)


def box_plots(analysis: Analysis, values: Values, features: list[str]) -> Figure:
    problem = analysis.problem
    columns = np.array([problem.features.index(name) for name in features])
    return class_figures.box_plots(problem, features, values.of(columns), symbols_of(problem))


def _of_key_features(analysis: Analysis, name: str) -> Figure:
    return key_features.FIGURES[name](analysis.key_features, symbols_of(analysis.problem))


def _of_classes(analysis: Analysis, tested: list[Assessment], saved: list[Assessment]) -> Drawings:
    problem, found = analysis.problem, Drawings()
    if tested:
        counts = class_tables.confusion_counts(tested[0])
        found["roc"] = partial(class_figures.roc, tested)
        found["confusion"] = partial(class_figures.confusion_matrix, counts, problem.classes)
    if analysis.signal:
        found["calibration"] = partial(class_figures.calibration, saved)
        found["decision_curve"] = partial(class_figures.decision_curve, tested)
        if 2 < problem.n_classes <= len(PALETTE):
            found["roc_by_class"] = partial(class_figures.roc_by_class, tested[0])
    return found
