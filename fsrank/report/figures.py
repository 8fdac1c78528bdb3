"""Which figures an analysis has. Without signal, none of them names a feature or a pair."""

from functools import partial

import numpy as np
from matplotlib.figure import Figure

from fsrank.analysis.study import SIGNATURE, Analysis
from fsrank.model_selection.assessment import NEW_BATCH
from fsrank.report import (
    class_figures,
    data_figures,
    feature_figures,
    key_features,
    numeric_figures,
    pair_figures,
    transfer_figures,
    validation,
    wording,
)
from fsrank.report.assessed import assessed
from fsrank.report.labels import symbols_of
from fsrank.report.outcomes import words_for
from fsrank.report.style import Drawings
from fsrank.report.values import Values

NAMES = (
    *("samples", "pca", "pca_by_batch", "forest", "markers", "volcano"),
    *("pair_heat_map", "score_by_size"),
    *class_figures.NAMES,
    *numeric_figures.NAMES,
    *key_features.FIGURES,
    *validation.FIGURES,
)
_MOST_BATCHES_DRAWN = 24


def drawings(analysis: Analysis, values: Values) -> Drawings:
    problem, symbols = analysis.problem, symbols_of(analysis.problem)
    words = words_for(analysis.target)
    found: Drawings = {
        "samples": partial(data_figures.sample_flow, problem, words.class_sizes(problem)),
        "pca": partial(
            data_figures.pca, values, problem.outcome.names, problem.y, with_outliers=True
        ),
    }
    if tested := list(assessed(analysis).values()):
        saved = [each for each in tested if each.model in (analysis.main_model, SIGNATURE)]
        others = [each for each in tested if each not in saved]
        if problem.numeric:
            found |= numeric_figures.drawings(saved)
        else:
            found |= class_figures.drawings(saved, others, analysis.signal)
    if problem.cohorts is not None and len(set(problem.cohorts)) <= _MOST_BATCHES_DRAWN:
        names, codes = np.unique(problem.cohorts.astype(str), return_inverse=True)
        found["pca_by_batch"] = partial(data_figures.pca, values, names.tolist(), codes, False)
    if (analysis.main_model, NEW_BATCH) in analysis.assessments:
        found["forest"] = partial(transfer_figures.forest, analysis, words.chances(analysis))
    if analysis.signal:
        effect, markers = words.effect(analysis), wording.markers(analysis)
        found |= {
            "volcano": lambda: feature_figures.volcano(analysis.features, markers, symbols, effect),
            "markers": partial(box_plots, analysis, values, markers),
        }
    if analysis.signal:
        found |= {
            "pair_heat_map": lambda: pair_figures.pair_heat_map(analysis.recommendation),
            "score_by_size": lambda: pair_figures.score_by_size(analysis.recommendation),
        }
        for name in key_features.FIGURES:
            found[name] = partial(_of_key_features, analysis, name)
    return found | validation.drawings(analysis.model, analysis.validations)


def box_plots(analysis: Analysis, values: Values, features: list[str]) -> Figure:
    problem = analysis.problem
    columns = np.array([problem.features.index(name) for name in features])
    return feature_figures.box_plots(problem, features, values.of(columns), symbols_of(problem))


def _of_key_features(analysis: Analysis, name: str) -> Figure:
    return key_features.FIGURES[name](analysis.key_features, symbols_of(analysis.problem))
