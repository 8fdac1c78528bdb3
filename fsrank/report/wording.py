"""An analysis in plain words, for the top of the report and for the terminal."""

from importlib.metadata import version

import polars as pl

from fsrank.analysis.study import Analysis
from fsrank.data.kinds import Kind
from fsrank.errors import listing

TRANSFORMS = {
    Kind.COUNTS: "converted to log counts per million, without rarely detected features",
    Kind.COMPOSITIONS: "converted to centred log-ratios, without rarely detected features",
    Kind.INTENSITIES: "log-transformed",
    Kind.LOG: "taken to be on a log scale already",
}


def answers(analysis: Analysis) -> dict[str, str]:
    """The four questions, each with its answer."""
    return {
        "Is there signal?": _signal(analysis),
        "How well will it do on new samples?": _accuracy(analysis),
        "Which pair?": _pair(analysis),
        "Which genes?": _genes(analysis),
    }


def _signal(analysis: Analysis) -> str:
    if analysis.signal:
        return f"Yes: {analysis.headline}."
    return f"No: {analysis.headline}. A weak effect may still exist that more subjects would show."


def _accuracy(analysis: Analysis) -> str:
    estimate = analysis.assessments[analysis.main_model, "new_subjects"].estimate
    text = f"Balanced accuracy {estimate}, where guessing gives {estimate.chance:.0%}."
    if not analysis.signal:
        text = f"No better than guessing, as far as these data show. {text}"
    return text


def _pair(analysis: Analysis) -> str:
    if not analysis.signal:
        return "None: without signal, the differences between pairs are chance."
    scores = analysis.evaluation.scores
    best = scores.row(0, named=True)
    close = (scores["gmean"] >= best["gmean"] - best["gmean_sd"]).sum() - 1
    selection = f"the top {best['n_features']} features by {best['selector']}"
    return (
        f"{best['classifier']} on {'all features' if best['selector'] == 'none' else selection} "
        f"ranks first of {scores.height} pairs, with {close} more within the spread between "
        "repeats. The saved model is no single pair, but an average of several strong ones."
    )


def _genes(analysis: Analysis) -> str:
    if not analysis.signal:
        return "None: on these data, any list would be chance."
    found = analysis.key_features
    by_feature = found.features.group_by("feature", maintain_order=True).agg(
        pl.max("selection_share")
    )
    names = by_feature.sort("selection_share", descending=True, maintain_order=True)["feature"]
    steadiness = (
        "Other samples would give much the same list."
        if found.stability >= 0.6
        else "Other samples would give a partly different list."
        if found.stability >= 0.3
        else "The list is unstable: other samples would give a largely different one."
    )
    return f"{listing(names, 10)}. {steadiness}"


def methods(analysis: Analysis) -> str:
    problem, test = analysis.problem, analysis.key_features.test
    repeats, pairs = (
        len(analysis.assessments[analysis.main_model, "new_subjects"].probabilities),
        len(analysis.evaluation.pairs),
    )
    libraries = ", ".join(f"{name} {version(name)}" for name in ("numpy", "numba", "scipy"))
    limit = analysis.settings.ensemble.max_features
    sentences = [
        f"{len(problem.y)} samples from {problem.n_subjects} subjects in {problem.n_classes} "
        f"classes, with {len(problem.features):,} features, were analysed with fsrank "
        f"{version('fsrank')} ({libraries}; seed {analysis.settings.ensemble.seed}).",
        f"Values were {TRANSFORMS[problem.kind]}.",
        problem.has_gaps
        and "Missing values were imputed with low values if missingness tracked low abundance, "
        "and otherwise with the median.",
        "The classifier was a weighted average of class-balanced linear models and random forests"
        + (f" on at most {limit} features chosen by an elastic net" if limit else "")
        + ", calibrated and weighted by inner cross-validation.",
        f"Its balanced accuracy was estimated by {repeats} round(s) of stratified cross-validation "
        "with up to five folds, in which preprocessing, feature selection, weighting and "
        "calibration were redone on each training fold, and no subject was on both sides.",
        "The 95% interval is a Wilson interval on the effective number of subjects, widened for "
        "training variability.",
        f"Signal was tested by {test.permutations} permutations of the labels that respected "
        "subjects, with the cross-validated AUC of a nearest-centroid classifier as the statistic.",
        f"{pairs} pairs of feature selector and classifier were ranked by the geometric mean of "
        f"the class recalls over {analysis.evaluation.repeats} rounds of cross-validation.",
        "Key features were proposed by Boruta (Kursa and Rudnicki, 2010) and reduced by a wrapper "
        "after Jung and Park; their stability is the index of Nogueira and others (2018) over the "
        "outer folds.",
    ]
    return " ".join(sentence for sentence in sentences if sentence)
