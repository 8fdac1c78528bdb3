"""Train on some cohorts for the sake of another, and test the locked model there."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from fsrank._runtime.threads import Progress, parallel_map
from fsrank.analysis.record import default_settings
from fsrank.analysis.study import COMBINED, ENSEMBLE, learners_for
from fsrank.data.cohorts import cohort_notes, merged, on_shared_features, scales_differ
from fsrank.data.dataset import Dataset
from fsrank.data.problem import Problem, prepare
from fsrank.errors import InputError
from fsrank.models.prediction import apply_model
from fsrank.models.saved import saved_model


def for_validation(training: Dataset, validation: Dataset) -> tuple[Problem, Dataset]:
    """On the features that both have, and for the scale that both can share."""
    cohorts = on_shared_features([replace(each, notes=()) for each in (training, validation)])
    notes = (*training.notes, *cohort_notes(cohorts))
    training, validation = replace(cohorts[0], notes=notes), cohorts[1]
    problem = replace(prepare(training), across_scales=scales_differ(training, validation))
    return problem, validation


def transfer(
    studies: Sequence[Dataset], threads: int | None, progress: Progress | None
) -> pl.DataFrame:
    """The figures, in the last study, of the main model of the others."""
    *training, tested = _with_shared_covariates(studies)
    problem, tested = for_validation(merged(training), tested)
    settings = default_settings(threads)
    learners = learners_for(problem, settings.ensemble)
    learn = learners.get(COMBINED, learners[ENSEMBLE])
    [fitted] = parallel_map(learn, [problem], threads, progress)
    model = saved_model(problem, settings.target(problem), fitted)
    prediction = apply_model(model.on_any_scale(), tested)
    if not (validation := prediction.validation) or validation.performance.is_empty():
        raise InputError(
            f"No sample of {tested.name} could be tested. {' '.join(prediction.notes)}"
        )
    return validation.performance.drop("tested_on").with_columns(
        n_samples=validation.n_samples, n_features=len(problem.features)
    )


def _with_shared_covariates(studies: Sequence[Dataset]) -> list[Dataset]:
    named = [data.roles.covariates for data in studies]
    shared = tuple(name for name in named[0] if all(name in each for each in named))
    return [replace(data, roles=replace(data.roles, covariates=shared)) for data in studies]
