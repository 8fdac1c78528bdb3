"""Words for an outcome of classes."""

from collections.abc import Mapping

from fsrank.analysis.study import Analysis
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import counted, listing
from fsrank.model_selection.assessment import NEW_SUBJECTS, Target
from fsrank.model_selection.intervals import Interval
from fsrank.report import class_tables
from fsrank.report.labels import CHANCES, figure_text, short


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
    return {"auc": CHANCES["auc"], "balanced_accuracy": 1 / analysis.problem.n_classes}


def figures(by_metric: Mapping[str, Interval], interval: str = "interval") -> str:
    """`interval` names the kind, and is empty for none."""
    if "recall" in by_metric:
        return f"recall {figure_text(by_metric['recall'], '.0%', interval)} of the only class"
    area = figure_text(by_metric["auc"], ".2f", interval)
    share = figure_text(by_metric["balanced_accuracy"], ".0%", interval and " ")
    return f"AUC {area} and balanced accuracy {share}"


def guessing(analysis: Analysis) -> str:
    chance = analysis.assessments[analysis.main_model, NEW_SUBJECTS].estimate.chance
    return f"Guessing gives {CHANCES['auc']:.2f} and {chance:.0%}."


def shifted_threshold(within: Mapping[str, Interval], across: Mapping[str, Interval]) -> str:
    """Said where the calls suffer in other data much more than the order of the samples does."""
    lost = {
        name: within[name].estimate - across[name].estimate for name in across if name in within
    }
    if lost.get("balanced_accuracy", 0) - max(lost.get("auc", 0), 0) < 0.08:
        return ""
    return (
        "It loses much more in its calls than in its ranking of the samples, because its scores "
        "shift between sites. Before you use it at a new site, set a cutoff on samples from there."
    )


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


def methods(analysis: Analysis) -> dict[str, str]:
    """The parts of the methods paragraph that depend on the outcome."""
    n_classes = analysis.problem.n_classes
    return {
        "null": "permutations of the outcome that respected subjects",
        "fitted": ", with every class weighted equally",
        "signature": "shrunken linear discriminant analysis",
        "cutoffs": f"the cutoffs (for {analysis.target.specificity:.0%} specificity)",
        "no_cutoffs": f", and the cutoff was a probability of {1 / n_classes:.2g}",
        "batches": "Training samples were adjusted for batch within each fold, and classes were "
        "compared within batches.",
        "clinical": "ridge logistic regression",
        "gain": "The gain in AUC has DeLong's paired interval, by subject.",
        "metric": "With more than two classes, the AUC is the mean over each class against the "
        "rest." * (n_classes > 2),
        "intervals": "were score intervals (Newcombe's for the AUC, and Wilson's for shares) on "
        "the effective number of subjects",
        "raised": "the upper bounds of the AUC and the balanced accuracy were",
        "scale": "the arcsine scale",
        "effects": "a linear model with variances moderated as in limma",
        "pairs": "classifier were ranked by the geometric mean of the class recalls",
    }
