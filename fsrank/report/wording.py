"""An analysis in plain words, for the first screen of the report and for the terminal."""

import shlex

from fsrank.analysis.signal import CANNOT_TELL
from fsrank.analysis.study import COMBINED, COVARIATES, ENSEMBLE, SIGNATURE, Analysis
from fsrank.errors import counted, listing
from fsrank.model_selection.assessment import NEW_BATCH, NEW_SUBJECTS, VALIDATION, AnyAssessment
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.protocols import METRIC_WORDS
from fsrank.model_selection.splitters import MOST_BATCH_FOLDS
from fsrank.report.assessed import batch_figures
from fsrank.report.labels import CHANCES, MODELS, full_name, in_words, short, symbols_of
from fsrank.report.outcomes import words_for

_USEFUL = {"auc": 0.7, "concordance": 0.58, "r2": 0.1}
"""The least score at which a model is said to travel."""
_WHERE = {
    VALIDATION: "In the validation cohort",
    NEW_BATCH: "In a batch left out, on average,",
    NEW_SUBJECTS: "On new subjects",
}


def summary(analysis: Analysis) -> str:
    words = words_for(analysis.target)
    problem = analysis.problem
    batches = ""
    if problem.cohorts is not None:
        noun = "cohorts (each counts as a batch)" if problem.roles.cohort else "batches"
        batches = f" in {len(set(problem.cohorts))} {noun}"
    return (
        f"{len(problem.samples):,} samples from {problem.n_subjects:,} subjects{batches}, with "
        f"{counted(len(problem.features), 'feature')}. {words.outcome(analysis)}"
    )


def answers(analysis: Analysis) -> dict[str, str]:
    return main_answers(analysis) | ({"Which pair?": _pair(analysis)} if analysis.signal else {})


def main_answers(analysis: Analysis) -> dict[str, str]:
    """The questions that apply, each with its answer. The hardest test of the models is first."""
    covariates = listing(analysis.problem.roles.covariates)
    found = {
        "Is there signal?": _signal(analysis),
        "How well did it do in the validation cohort?": _validation(analysis),
        "How well will it do in a new batch?": _new_batch(analysis),
        "How well will it do on new samples?": _new_subjects(analysis),
        f"Do the omics add anything to {covariates}?": _added_value(analysis),
        "Does another column tell the outcome?": _telling_columns(analysis),
        "Which features?": _features(analysis),
    }
    return {question: answer for question, answer in found.items() if answer}


def markers(analysis: Analysis) -> list[str]:
    return analysis.signature.filter(role="marker")["feature"].to_list()


def _signal(analysis: Analysis) -> str:
    if analysis.signal:
        return f"Yes: {analysis.headline}."
    if analysis.verdict == CANNOT_TELL:
        return f"The data {CANNOT_TELL}, because {analysis.test.reason}."
    beyond = " beyond the covariates" * (analysis.problem.covariates is not None)
    return f"No: {analysis.headline}. More subjects might still show a weak effect{beyond}."


def _model(analysis: Analysis) -> str:
    return f"the {MODELS[analysis.main_model].lower()}"


def _new_subjects(analysis: Analysis) -> str:
    words, metric = words_for(analysis.target), analysis.target.metric
    if (analysis.main_model, NEW_SUBJECTS) not in analysis.assessments:
        return "Unknown. No accuracy is given, since it could come from the design of the study."
    result = analysis.figures(analysis.main_model, NEW_SUBJECTS)
    source = "source" if analysis.problem.cohorts is None else "batches"
    text = (
        f"On new subjects from the same {source}, {_model(analysis)} reached "
        f"{words.figures(result)}. " + words.guessing(analysis)
    )
    beats_guessing = (result[metric].low or 0) > CHANCES[metric]
    if analysis.signal:
        weak = "Although there is signal, it is not shown to predict better than guessing. "
        return weak * (not beats_guessing) + text
    if analysis.verdict == CANNOT_TELL:
        return f"Unknown. {text} This study cannot show whether that would hold."
    if not beats_guessing:
        return f"No better than guessing, as far as these data show. {text}"
    if analysis.main_model == COMBINED:
        return f"{text} That may come from the covariates alone."
    return f"{text} But the test found no signal, so do not rely on that."


def _new_batch(analysis: Analysis) -> str:
    words, metric = words_for(analysis.target), analysis.target.metric
    if analysis.problem.cohorts is None or analysis.test.is_confounded:
        return ""
    if (analysis.main_model, NEW_BATCH) not in analysis.assessments:
        return "Unknown. With one of the batches left out, too few subjects remain to train on."
    by_batch, mean = (
        batch_figures(analysis, NEW_BATCH),
        analysis.figures(analysis.main_model, NEW_BATCH),
    )
    if metric in mean and mean[metric].low is not None:
        text = (
            f"With {batches_left_out(len(by_batch))}, {_model(analysis)} reached a "
            f"mean {words.figures(mean, 'interval for one new batch')}."
        )
        if apart := [name for name, own in by_batch.items() if metric not in own]:
            text += f" The mean leaves out {listing(apart, 3)}, where the outcome does not vary."
    else:
        each = "; ".join(
            f"in {name}, {words.figures(own, '')}" for name, own in list(by_batch.items())[:4]
        )
        others = "the other batch" if len(by_batch) == 2 else "the other batches"
        text = (
            f"Trained on {others}, {_model(analysis)} reached: {each}. An interval for a new batch "
            "takes three batches in which the outcome varies."
        )
    if metric not in mean or analysis.verdict == CANNOT_TELL:
        return text
    if mean[metric].estimate < _USEFUL[metric]:
        return f"Little or nothing travels between these batches, so do not rely on it. {text}"
    if (low := mean[metric].low) is not None and low <= CHANCES[metric]:
        text += " The interval reaches down to guessing, so it could fail in a single new batch."
    within = analysis.figures(analysis.main_model, NEW_SUBJECTS)
    return f"{text} {words.shifted_threshold(within, mean)}".strip()


def batches_left_out(count: int) -> str:
    if count > MOST_BATCH_FOLDS:
        return f"the {count} batches left out in {MOST_BATCH_FOLDS} groups"
    return f"each of {count} batches left out in turn"


def _validation(analysis: Analysis) -> str:
    words = words_for(analysis.target)
    if not analysis.validations:
        return ""
    assessment = analysis.assessments.get((analysis.main_model, VALIDATION))
    if assessment is None:
        return "Unknown. The cohort has no labelled sample that is new to the models."
    text = validated(assessment)
    if (analysis.main_model, NEW_SUBJECTS) in analysis.assessments and analysis.signal:
        within = analysis.figures(analysis.main_model, NEW_SUBJECTS)
        text += f" {words.shifted_threshold(within, assessment.figures)}"
    return text.strip()


def validated(assessment: AnyAssessment) -> str:
    words, metric = words_for(assessment.target), assessment.target.metric
    area = assessment.figures.get(metric)
    text = (
        f"On {counted(len(assessment.samples), 'new sample')}, the "
        f"{MODELS[assessment.model].lower()} reached {words.figures(assessment.figures)}."
    )
    return text + _doubt(area, metric, VALIDATION) if area else text


def _doubt(figure: Interval, metric: str, tested_on: str) -> str:
    """What must be said after a poor figure in another cohort or batch."""
    if tested_on == VALIDATION and (figure.low or 0) <= CHANCES[metric]:
        return " That does not show it to be better than guessing there."
    return " That is too weak to rely on: little of it travels." * (
        figure.estimate < _USEFUL[metric]
    )


def _added_value(analysis: Analysis) -> str:
    metric = analysis.target.metric
    if (gain := analysis.added_value) is None:
        return ""
    alone, omics, both = (
        analysis.figures(model, NEW_SUBJECTS)[metric].estimate
        for model in (COVARIATES, ENSEMBLE, COMBINED)
    )
    text = (
        f"The covariates alone reach {METRIC_WORDS[metric]} {alone:.2f}, the omics alone "
        f"{omics:.2f}, and both together {both:.2f}. The gain over the covariates is {gain:+z.3f}."
    )
    if analysis.verdict == CANNOT_TELL:
        return f"The data cannot tell. {text}"
    return f"{'Yes' if adds_value(analysis) else 'Not as far as these data show'}. {text}"


def adds_value(analysis: Analysis) -> bool:
    gain = analysis.added_value
    return analysis.signal and gain is not None and (gain.low or 0) > 0


def _telling_columns(analysis: Analysis) -> str:
    metric = analysis.target.metric
    if not (rows := analysis.telling_columns.rows()):
        return ""
    (best, *figure), rest = rows[0], rows[1:]
    others = listing((f"{name} ({area:.2f})" for name, area, *_ in rest), 4)
    return (
        f"Yes: {best} alone reaches {METRIC_WORDS[metric]} {Interval(*figure)}."
        + f" Others that do well: {others}." * bool(rest)
        + " If it is a clinical fact that is known before the outcome, test whether the omics add "
        f"to it with --covariates {shlex.quote(best)}. If it is a run, site or date, name it with "
        "--batch instead."
    )


def _features(analysis: Analysis) -> str:
    words, metric = words_for(analysis.target), analysis.target.metric
    if not analysis.signal:
        return "None is named, because on these data a list of the best features could mislead."
    symbols, names = symbols_of(analysis.problem), markers(analysis)
    n_normalisers = analysis.signature.height - len(names)
    normalisers = f"{counted(n_normalisers, 'normaliser')} and " * bool(n_normalisers)
    text = (
        f"The signature has {normalisers}{counted(len(names), 'marker')}: "
        f"{listing((short(full_name(name, symbols), 50) for name in names), 10)}."
    )
    for tested_on, where in _WHERE.items():
        is_tested = (SIGNATURE, tested_on) in analysis.assessments
        if is_tested and metric in (result := analysis.figures(SIGNATURE, tested_on)):
            interval = "interval for one new batch" if tested_on == NEW_BATCH else "interval"
            text += f" {where} it reached {words.figures(result, interval)}."
            text += _doubt(result[metric], metric, tested_on) * (tested_on != NEW_SUBJECTS)
            break
    if (analysis.figures(SIGNATURE, NEW_SUBJECTS)[metric].low or 0) <= CHANCES[metric]:
        text += " It is not shown to beat guessing, so do not build an assay on it."
    if analysis.problem.covariates is not None:
        text += " Its markers were chosen to add to the covariates, which these figures leave out."
    shares = analysis.signature.filter(role="marker")["selection_share"].to_list()
    return f"{text} {stability(shares)}"


def stability(shares: list[float]) -> str:
    """From the share of the folds that chose each marker."""
    mean, n_never = sum(shares) / len(shares), shares.count(0)
    facts = f"{mean:.0%} of the folds chose it"
    if len(shares) > 1:
        facts = f"the average marker was chosen in {mean:.0%} of the folds"
        facts += f", and {counted(n_never, 'marker')} in none" * bool(n_never)
    if mean >= 0.8 and min(shares) >= 0.5:
        return f"Other subjects would give much the same list: {facts}."
    if mean >= 0.5:
        return f"Other subjects could give a partly different list: {facts}."
    return f"The list is unstable, and other subjects would give a largely different one: {facts}."


def _pair(analysis: Analysis) -> str:
    pick = analysis.recommendation.pick
    assert pick is not None
    return f"For a model of your own, {pick.sentence[0].lower()}{in_words(pick.sentence[1:])}"
