"""Words for an outcome of classes."""

from collections.abc import Mapping

from fsrank.analysis.study import Analysis
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import listing
from fsrank.model_selection.assessment import NEW_SUBJECTS, Target
from fsrank.model_selection.intervals import Interval
from fsrank.report import class_tables
from fsrank.report.labels import counted, short

METRIC, GUESSING = "auc", 0.5
"""The figure by which models are compared, and what guessing gives."""


def outcome(analysis: Analysis) -> str:
    sizes = class_tables.class_sizes(analysis.problem).select("class", "samples").rows()
    classes = listing(f"{name} ({size})" for name, size in sizes)
    return f"The classes are {classes}. The positive class is {analysis.positive}."


def class_sizes(problem: Problem) -> list[str]:
    return [
        f"{short(name)}: {counted(samples, 'sample')}"
        + f", {counted(subjects, 'subject')}" * (subjects != samples)
        for name, samples, subjects in class_tables.class_sizes(problem).rows()
    ]


def chances(analysis: Analysis) -> dict[str, float]:
    return {METRIC: GUESSING, "balanced_accuracy": 1 / analysis.problem.n_classes}


def figures(by_metric: Mapping[str, Interval], interval: str = "interval") -> str:
    """`interval` names the kind, and is empty for none."""
    if "recall" in by_metric:
        return f"recall {_figure(by_metric['recall'], '.0%', interval)} of the only class"
    area = _figure(by_metric["auc"], ".2f", interval)
    share = _figure(by_metric["balanced_accuracy"], ".0%", interval and " ")
    return f"AUC {area} and balanced accuracy {share}"


def _figure(figure: Interval, spec: str, interval: str) -> str:
    if not interval or figure.low is None or figure.high is None:
        return format(figure.estimate, spec)
    title = f"95% {interval} " if interval.strip() else ""
    return f"{figure.estimate:{spec}} ({title}{figure.low:{spec}} to {figure.high:{spec}})"


def guessing(analysis: Analysis) -> str:
    chance = analysis.assessments[analysis.main_model, NEW_SUBJECTS].estimate.chance
    return f"Guessing gives {GUESSING:.2f} and {chance:.0%}."


def shifted_threshold(within: Mapping[str, Interval], across: Mapping[str, Interval]) -> str:
    """Said where the calls suffer in other data much more than the order of the samples does."""
    lost = {
        name: within[name].estimate - across[name].estimate for name in across if name in within
    }
    if lost.get("balanced_accuracy", 0) - max(lost.get("auc", 0), 0) < 0.08:
        return ""
    return "The order of the samples travels better than the threshold, so set a cutoff on site."


def effect(analysis: Analysis) -> str:
    """An axis title for the features' effects."""
    unit = "" if analysis.problem.kind is Kind.LOG else " (log2)"
    return f"{contrast(analysis.target, 20)}{unit}"


def contrast(target: Target, longest: int = 120) -> str:
    others = "the other classes"
    if len(target.classes) == 2:
        others = short(target.classes[1 - target.positive], longest)
    return f"{short(target.name, longest)} minus {others}"


def population(target: Target) -> str:
    if target.prevalence is None:
        return "Probabilities are for a population in which all classes are equally common."
    rest = ", and the other classes share the rest equally" * (len(target.classes) > 2)
    return (
        f"Probabilities are for a population in which {100 * target.prevalence:g}% are "
        f"{target.name}{rest}."
    )
