"""The methods paragraph. Each sentence is said only of a run that did what it says."""

import platform
from importlib.metadata import version

import numpy as np

from fsrank.analysis.performance import outer_splitters
from fsrank.analysis.study import SIGNATURE, Analysis
from fsrank.errors import counted, listing
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS, VALIDATION
from fsrank.model_selection.splitters import FEWEST_SUBJECTS, Split
from fsrank.models.ensemble import Ensemble
from fsrank.models.representation import RANKS, RATIOS, WithinSample
from fsrank.report import wording
from fsrank.report.assessed import batch_figures
from fsrank.report.outcomes import words_for

_LIBRARIES = ("numpy", "scipy", "numba", "polars")
_REPRESENTATIONS = {
    RANKS: " It read each feature's rank within its sample.",
    RATIOS: " It read each feature's log ratio to its sample's mean.",
}


def paragraph(analysis: Analysis, preprocessing: list[str]) -> str:
    parts = [_data(analysis), *preprocessing, _test(analysis)]
    if (analysis.main_model, NEW_SUBJECTS) in analysis.assessments:
        parts += [*_models(analysis), *_testing(analysis)]
    if (analysis.main_model, VALIDATION) in analysis.assessments:
        parts.append(
            "The models were trained on the features that the validation cohort shares, and were "
            "locked before its labels were used."
        )
    if analysis.signal:
        parts += _features(analysis)
    return " ".join(filter(None, parts))


def command(analysis: Analysis) -> str:
    """The command line or, for a run from Python, the call."""
    settings = analysis.settings
    given = {
        "covariates": list(analysis.problem.roles.covariates) or None,
        "positive": analysis.positive,
        "specificity": None if analysis.problem.numeric else settings.specificity,
        "prevalence": settings.prevalence,
        "max_features": settings.ensemble.max_features,
        "seed": settings.ensemble.seed,
    }
    arguments = ["data", *["validation=cohort"] * bool(analysis.validations)]
    arguments += [f"{name}={value!r}" for name, value in given.items() if value is not None]
    return settings.command or f"fsrank.analyze({', '.join(arguments)})"


def has_inner_folds(analysis: Analysis) -> bool:
    return analysis.problem.n_subjects >= FEWEST_SUBJECTS


def _parts(analysis: Analysis) -> dict[str, str]:
    return words_for(analysis.target).methods(analysis)


def _data(analysis: Analysis) -> str:
    problem = analysis.problem
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    n_out = sum(map(len, problem.left_out.values()))
    return (
        f"The data were analysed with fsrank {version('fsrank')} (Python "
        f"{platform.python_version()}, {libraries}; seed {analysis.settings.ensemble.seed}). "
        + f"Of {n_out + len(problem.samples):,} samples, {n_out:,} were left out. " * bool(n_out)
        + f"The analysis covered {wording.summary(analysis)}"
        + " The cohorts were joined on the features that all of them had, after a log2 transform "
        "of any raw cohort if their kinds of data differed." * bool(problem.roles.cohort)
    )


def _test(analysis: Analysis) -> str:
    test = analysis.test
    if np.isnan(test.p_value):
        return f"Signal was not tested, because {test.reason}."
    given = f", allowing for {' and '.join(test.given)}" if test.given else ""
    return (
        f"Signal was tested with {test.permutations} {_parts(analysis)['null']}{given}. "
        "The statistic combined the largest rank correlation between a feature "
        "and the outcome with sums of powers of all these correlations."
    )


def _models(analysis: Analysis) -> list[str]:
    problem, ensemble = analysis.problem, analysis.model.predictor().omics
    limit, target = analysis.settings.ensemble.max_features, analysis.target
    parts = _parts(analysis)
    chosen = (
        "The ensemble's weights, the signature's size, both calibrations and "
        f"{parts['cutoffs']} were chosen by inner cross-validation."
        if has_inner_folds(analysis)
        else f"With fewer than {FEWEST_SUBJECTS} subjects there was no inner cross-validation, so "
        "the ensemble's members had equal weights, the signature had a fixed size, neither was "
        f"calibrated{parts['no_cutoffs']}."
    )
    return [
        f"Two models were fitted{parts['fitted']}. The ensemble averaged "
        f"{counted(len(ensemble.members), 'member')}, from a set of linear models and random "
        f"forests.{_reading(ensemble)}",
        "The signature was a linear score of markers chosen by forward selection, with "
        f"coefficients from {parts['signature']}.",
        f"Neither could use more than {counted(limit, 'feature')}." if limit else "",
        chosen,
        words_for(target).population(target),
        parts["batches"] * bool(problem.batch_codes.any()),
        f"The covariates ({listing(problem.roles.covariates, 30)}) entered a "
        f"{parts['clinical']}, alone and together with an ensemble whose features were selected "
        f"given the covariates. {parts['gain']}" * (problem.covariates is not None),
    ]


def _reading(ensemble: Ensemble) -> str:
    first = ensemble.preprocessor.steps[0]
    if isinstance(first, WithinSample) and first.profile.size:
        return " It read how far each feature's rank within its sample lay from its usual rank."
    return _REPRESENTATIONS.get(ensemble.representation, "")


def _testing(analysis: Analysis) -> list[str]:
    problem, parts = analysis.problem, _parts(analysis)
    splitters = outer_splitters(problem, analysis.settings.ensemble.seed)
    rounds = {name: splitter.split(problem) for name, splitter in splitters.items()}
    folds: list[Split] = [split for each in rounds.values() for one in each for split in one]
    n_small = sum(len(np.unique(problem.groups[split.train])) < FEWEST_SUBJECTS for split in folds)
    sentences = [
        f"Performance was estimated by {counted(len(rounds[NEW_SUBJECTS]), 'round')} of stratified "
        f"{len(rounds[NEW_SUBJECTS][0])}-fold cross-validation. Preprocessing and all fitting were "
        "redone on each training fold, and no subject was on both sides of a split.",
        f"In {n_small} of {len(folds)} training folds there were fewer than {FEWEST_SUBJECTS} "
        "subjects, so their models had no inner cross-validation."
        * bool(n_small and has_inner_folds(analysis)),
        parts["metric"],
        f"The 95% intervals {parts['intervals']}. They were widened for the variability of "
        f"training, and {parts['raised']} raised, because the final models learn from more samples "
        "than a fold's.",
    ]
    if NEW_BATCH in rounds:
        figures = analysis.figures(SIGNATURE, NEW_BATCH).values()
        n_batches = len(batch_figures(analysis, NEW_BATCH))
        sentences.append(
            f"The models were also tested with {wording.batches_left_out(n_batches)}"
            + ", and the batches' spread gave a 95% prediction interval for one new batch "
            f"(Student's t, on {parts['scale']})"
            * any(each.low is not None for each in figures)
            + "."
        )
    return sentences


def _features(analysis: Analysis) -> list[str]:
    problem, parts = analysis.problem, _parts(analysis)
    allowed_for = {
        "subjects": problem.n_subjects < len(problem.samples),
        "batches": problem.batch_codes.any(),
        "the covariates": problem.covariates is not None,
    }
    given = " and ".join(name for name, is_allowed in allowed_for.items() if is_allowed)
    effects = (
        f"Each feature's effect came from {parts['effects']}"
        + f", allowing for {given}" * bool(given)
        + ", and p-values were adjusted by Benjamini and Hochberg's method."
    )
    if not analysis.signal:
        return [effects]
    ranked = analysis.recommendation
    prior = f", with a prior from {ranked.learned_from} other datasets" * bool(ranked.learned_from)
    most = analysis.key_features.settings.budget(len(problem.X), is_final=True).most_features
    is_screened = most is not None and most < len(problem.features)
    among = f", among the {most:,} that passed a rank test," if is_screened else ""
    return [
        effects,
        f"In addition, {ranked.ranking.height} pairs of feature selector and {parts['pairs']}, "
        f"from {ranked.method}{prior}.",
        f"Key features were proposed by Boruta (Kursa and Rudnicki, 2010){among} and reduced by a "
        "wrapper after Jung and Park; their stability is the index of Nogueira and others (2018).",
    ]
