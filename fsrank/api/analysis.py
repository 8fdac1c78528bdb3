"""`fsrank.analyze`."""

from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from fsrank.analysis.study import AnalysisSettings, Stage, analyse, silent
from fsrank.analysis.validation import for_validation
from fsrank.api.inputs import warn_of
from fsrank.api.recommendation import model_version
from fsrank.api.results import Analysis
from fsrank.data.cohorts import merged
from fsrank.data.dataset import Dataset
from fsrank.data.problem import prepare
from fsrank.errors import InputError
from fsrank.io.arrays import as_dataset
from fsrank.model_selection.protocols import STANDARD
from fsrank.models.ensemble import EnsembleSettings
from fsrank.repository.jobs.compiling import compile_if_first_run


def analyze(
    X: Any,
    y: Any = None,
    *,
    subjects: Any = None,
    batches: Any = None,
    covariates: Any = None,
    validation: Any = None,
    positive: str | None = None,
    specificity: float = 0.9,
    prevalence: float | None = None,
    max_features: int | None = None,
    out: Path | str | None = None,
    force: bool = False,
    outcome: str | None = None,
    kind: str | None = None,
    study: str | None = None,
    home: Path | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Stage = silent,
    command: str | None = None,
) -> Analysis:
    """The whole analysis: the verdict, two models with their accuracy, and every feature's effect.

    Parameters
    ----------
    X : Dataset, AnnData, frame or array, or a list of datasets
        Samples by features. Several datasets are the cohorts of one study.
    y, subjects, batches : values, or the name of a column, optional
        Each sample's outcome, subject and batch. "none" turns the detection of the last two off.
        The outcome is a class or a number; or, for survival, a structured array of the event and
        then the time, or a tuple of those two columns' names.
    covariates : frame or names of columns, optional
        What the clinic already knows. Signal is then what the features add to it.
    validation : Dataset, AnnData or a pair of X and y, optional
        Another cohort, on which the finished models are tested.
    positive : str, optional
        The class to detect; else the smallest that is no control.
    specificity : float
        What the models' cutoffs are set for.
    prevalence : float, optional
        The positive class's share of the population. Otherwise all classes count as equally common.
    max_features : int, optional
        The most features that either model may need.
    out : path, optional
        A folder for the report, tables, figures and model. `force` replaces an earlier run's files.
    outcome : {"classes", "continuous"}, optional
        What a `y` of numbers is, where its values leave that open.
    kind : {"counts", "compositions", "intensities", "log"}, optional
        Detected if not given.
    study, home
        As for `recommend`, whose instant answer gives the ensemble two of its members.
    seed, threads : int
        Results depend on the seed, and not on the threads.
    progress : callable, optional
        Given the title of a stage, it returns a context that yields a function of done and total.
    command : str, optional
        What the report gives as the way to repeat the analysis.

    Returns
    -------
    Analysis

    Examples
    --------
    >>> import fsrank
    >>> from fsrank.synthetic import planted
    >>> result = fsrank.analyze(planted(20, 30, n_planted=4, shift=4))
    >>> result.verdict
    'signal'
    >>> result.performance.columns
    ['model', 'tested_on', 'metric', 'estimate', 'low', 'high']
    """
    ensemble = ensemble_settings(seed, max_features, home)
    settings = AnalysisSettings(ensemble, positive, specificity, prevalence, threads, command)
    design = {
        "subjects": subjects,
        "batches": batches,
        "covariates": covariates,
        "outcome": outcome,
    }
    are_cohorts = isinstance(X, list | tuple) and len(X) > 0 and _is_a_cohort(X[0])
    cohorts = X if are_cohorts else [X]
    data = merged([as_dataset(each, y, kind=kind, study=study, **design) for each in cohorts])
    if validation is None:
        problem = prepare(data)
    else:
        problem, validation = for_validation(data, _validation_cohort(validation, y, data))
    warn_of(problem.notes)
    settings.target(problem)  # a mistake in it should stop the run before a folder is made
    if out is not None:
        from fsrank.report.analysis import check_folder

        check_folder(Path(out), force)
    compile_if_first_run(threads)
    found = analyse(problem, settings, progress, validation)
    analysis = Analysis(**{field.name: getattr(found, field.name) for field in fields(found)})
    if out is not None:
        analysis.write(out, force)
    return analysis


def ensemble_settings(
    seed: int, max_features: int | None, home: Path | str | None
) -> EnsembleSettings:
    return EnsembleSettings(model_version(STANDARD, "instant", home).knowledge, seed, max_features)


def _is_a_cohort(item: Any) -> bool:
    return isinstance(item, Dataset) or hasattr(item, "obs_names") or hasattr(item, "columns")


def _validation_cohort(given: Any, y: Any, training: Dataset) -> Dataset:
    is_named = isinstance(y, str) or (isinstance(y, tuple) and isinstance(y[0], str))
    X, labels = given if isinstance(given, tuple) else (given, y if is_named else None)
    has_own = isinstance(X, Dataset) and X.y is not None and X is given
    data = as_dataset(X, None if has_own else labels)
    if data.y is None:
        raise InputError(f"The validation cohort has no labels. {data.source.label_help}")
    return replace(data, name="the validation cohort") if data.name == training.name else data
