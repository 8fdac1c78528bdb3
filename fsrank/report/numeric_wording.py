"""Words for a number and for survival. They answer to those of `class_wording`."""

from collections.abc import Mapping

import numpy as np

from fsrank.analysis.study import Analysis
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import counted, listing
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.numeric_assessment import NumericTarget, SurvivalTarget
from fsrank.model_selection.protocols import METRIC_WORDS
from fsrank.report.labels import CHANCES, figure_text, short


def outcome(analysis: Analysis) -> str:
    target, numeric = analysis.target, analysis.problem.numeric
    assert numeric is not None
    if isinstance(target, SurvivalTarget):
        return (
            f"The outcome is survival, with {counted(numeric.counts['event'], 'event')}. The "
            f"column {target.name!r} has the times, and {listing(target.event_values)} in "
            f"{target.event!r} is an event."
        )
    values = numeric.columns["observed"]
    return f"The outcome is {target.name}, from {values.min():.4g} to {values.max():.4g}."


def class_sizes(problem: Problem) -> list[str]:
    return [f"{name}: {counted(n, 'sample')}" for name, n in problem.outcome.counts.items()]


def chances(analysis: Analysis) -> dict[str, float]:
    return {analysis.target.metric: CHANCES[analysis.target.metric]}


def figures(by_metric: Mapping[str, Interval], interval: str = "interval") -> str:
    texts = (f"{METRIC_WORDS[m]} {figure_text(f, 'z.2f', interval)}" for m, f in by_metric.items())
    return " and ".join(texts) or "no score, as no two outcomes can be compared"


def guessing(analysis: Analysis) -> str:
    if isinstance(analysis.target, SurvivalTarget):
        return "Guessing gives 0.50."
    return "Guessing the mean gives 0."


def shifted_threshold(_within: Mapping[str, Interval], _across: Mapping[str, Interval]) -> str:
    return ""


def effect(analysis: Analysis) -> str:
    if isinstance(analysis.target, SurvivalTarget):
        return f"Log hazard ratio per {'unit' if analysis.problem.kind is Kind.LOG else 'doubling'}"
    unit = "" if analysis.problem.kind is Kind.LOG else " (log2)"
    return f"Change per unit of {short(analysis.target.name, 20)}{unit}"


def contrast(target: NumericTarget) -> str:
    if isinstance(target, SurvivalTarget):
        return "the log hazard ratio for a rise of one unit"
    return f"the feature's change for each unit of {short(target.name, 120)}"


def population(target: NumericTarget) -> str:
    if isinstance(target, SurvivalTarget):
        return "Survival probabilities are for a population like that of the training samples."
    return ""


def methods(analysis: Analysis) -> dict[str, str]:
    """The parts of the methods paragraph that depend on the outcome."""
    is_cox, metric = isinstance(analysis.target, SurvivalTarget), analysis.target.metric
    regression = "ridge Cox regression" if is_cox else "ridge regression"
    changes, null = (
        "random changes of the sign of each subject's part in the",
        "permutations of the outcome",
    )
    if is_cox:
        null = f"{changes} log-rank scores (after Lin, Wei and Ying, 1993)"
    elif _varies_within_subjects(analysis.problem):
        null = f"{changes} residuals"
    return {
        "null": null,
        "fitted": ", with Breslow's rule for tied times" if is_cox else ", by least squares",
        "signature": regression,
        "cutoffs": "the risk groups and baseline hazard" if is_cox else "the ranges of predictions",
        "no_cutoffs": "",
        "batches": "Each batch had its own baseline, and samples were compared within batches.",
        "clinical": regression,
        "gain": f"The gain in {METRIC_WORDS[metric]} has a paired interval, by subject.",
        "metric": "Concordance is Harrell's. Uno's concordance and the AUC at a time weigh samples "
        "by the inverse chance of not being censored." * is_cox,
        "intervals": "came from the infinitesimal jackknife over subjects",
        "raised": f"the upper bound of the {METRIC_WORDS[metric]} was",
        "scale": "the arcsine scale" if is_cox else "the log scale of 1 - R²",
        "effects": "Cox's model of that feature alone, with Wald's test"
        if is_cox
        else "a linear model with variances moderated as in limma",
        "pairs": f"regressor were ranked by {METRIC_WORDS[metric]}",
    }


def _varies_within_subjects(problem: Problem) -> bool:
    assert problem.numeric is not None
    cells = np.column_stack([problem.groups, problem.numeric.columns["observed"]])
    return len(np.unique(cells, axis=0)) > problem.n_subjects
