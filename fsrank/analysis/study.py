"""The whole answer: is there signal, how well will it do, which features, and which pair."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress, parallel_map
from fsrank.analysis.added_value import telling_columns
from fsrank.analysis.effects import COLUMNS, feature_effects
from fsrank.analysis.hazards import hazard_ratios
from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.analysis.key_features import find_key_features
from fsrank.analysis.markers import signature_table
from fsrank.analysis.performance import nested, outer_splitters
from fsrank.analysis.signal import CANNOT_TELL, SignalTest, WithVerdict, signal_test
from fsrank.analysis.transfer import batch_table, in_a_new_batch
from fsrank.data.dataset import Dataset
from fsrank.data.options import SURVIVAL
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.metamodels.recommendation import Ranking, probed_ranking
from fsrank.model_selection.assessment import (
    NEW_BATCH,
    NEW_SUBJECTS,
    VALIDATION,
    AnyTarget,
    Target,
    figure_table,
)
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.numeric_assessment import numeric_target
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import protocol_for
from fsrank.model_selection.result import Evaluation
from fsrank.models.ensemble import EnsembleSettings, fit_ensemble
from fsrank.models.fitted import Fitted, Learner, covariates_alone, with_covariates
from fsrank.models.prediction import Prediction, apply_model
from fsrank.models.saved import SavedModel, saved_model
from fsrank.models.signature import fit_signature
from fsrank.wrapper.settings import Settings
from fsrank.wrapper.stability import selection_shares

ENSEMBLE, SIGNATURE, COVARIATES, COMBINED = "ensemble", "signature", "covariates", "combined"
_MODEL_WORDS = {COVARIATES: "covariates alone", COMBINED: "omics and covariates together"}

Stage = Callable[[str], AbstractContextManager[Progress | None]]
"""Opens a progress report under a title."""


def silent(_title: str) -> AbstractContextManager[None]:
    return nullcontext()


@dataclass(frozen=True)
class AnalysisSettings:
    ensemble: EnsembleSettings
    positive: str | None = None
    specificity: float = 0.9
    prevalence: float | None = None
    threads: int | None = None
    command: str | None = None
    """The command line that repeats the analysis, if it was run by one."""

    def target(self, problem: Problem) -> AnyTarget:
        if problem.numeric:
            if (self.positive, self.prevalence) != (None, None):
                raise InputError(
                    "A positive class and a prevalence are for classes, and this is a "
                    f"{problem.outcome.kind} outcome. Leave them out."
                )
            return numeric_target(problem)
        positive = problem.class_outcome.positive(self.positive)
        return Target(tuple(problem.classes), positive, self.specificity, self.prevalence)


@dataclass(frozen=True, eq=False, repr=False)
class Analysis(WithVerdict):
    """What `analyze` found. `fsrank.Analysis` documents it."""

    problem: Problem
    settings: AnalysisSettings
    test: SignalTest
    model: SavedModel
    assessments: dict[tuple[str, str], Any]
    """By model and by what it was tested on. There are none where the classes are confounded."""
    selection_shares: Floats
    """For each feature, the share of the outer folds whose own signature took it."""
    validations: dict[str, Prediction] = field(default_factory=dict)
    """By model: its predictions for the validation cohort."""
    stage: Stage = silent

    @property
    def target(self) -> Any:
        return self.model.target(self.settings.prevalence)

    @property
    def positive(self) -> str | None:
        return None if self.problem.numeric else self.target.name

    @property
    def main_model(self) -> str:
        """The name, in the tables, of the model that `predict` applies by default."""
        return ENSEMBLE if self.problem.covariates is None else COMBINED

    def figures(self, model: str, tested_on: str) -> dict[str, Interval]:
        assessment = self.assessments[model, tested_on]
        if tested_on == NEW_BATCH and self.problem.cohorts is not None:
            return in_a_new_batch(assessment, self.problem.cohorts)
        return assessment.figures

    @cached_property
    def performance(self) -> pl.DataFrame:
        return figure_table((each, self.figures(*key)) for key, each in self.assessments.items())

    @cached_property
    def at_cutoff(self) -> pl.DataFrame:
        """Sensitivity and specificity and, given a prevalence, the predictive values."""
        table = figure_table((each, each.at_cutoff) for each in self.assessments.values())
        return table.with_columns(positive=pl.lit(self.positive, pl.String))

    @cached_property
    def other_figures(self) -> pl.DataFrame:
        """The mean absolute error; or Uno's concordance up to a `time`, and the AUC at it."""
        tested = self.assessments.values() if self.problem.numeric else ()
        table = figure_table((each, each.other_figures) for each in tested)
        return table.with_columns(time=pl.lit(getattr(self.target, "horizon", None), pl.Float64))

    @cached_property
    def hazard_ratios(self) -> pl.DataFrame:
        """For survival: of the ensemble's held-out risks, alone and beside the covariates."""
        assessment = self.assessments.get((ENSEMBLE, NEW_SUBJECTS))
        if assessment is None or self.problem.outcome.kind != SURVIVAL:
            return pl.DataFrame()
        return hazard_ratios(self.problem, assessment)

    @cached_property
    def by_batch(self) -> pl.DataFrame:
        if self.problem.cohorts is None:
            return pl.DataFrame()
        own = [each for each in self.assessments.values() if each.tested_on != VALIDATION]
        return batch_table(own, self.problem.cohorts)

    @cached_property
    def added_value(self) -> Interval | None:
        both = [self.assessments.get((name, NEW_SUBJECTS)) for name in (COMBINED, COVARIATES)]
        return both[0].gain_over(both[1]) if both[0] and both[1] else None

    @cached_property
    def telling_columns(self) -> pl.DataFrame:
        """Where no covariates were named, the columns of `obs` that should perhaps have been."""
        if self.problem.covariates is not None or self.test.is_confounded:
            return pl.DataFrame()
        return telling_columns(self.problem, self.target, self.settings.ensemble.seed)

    @cached_property
    def signature(self) -> pl.DataFrame:
        table = signature_table(self.problem, self.model, self.selection_shares)
        return table if self.signal else table.clear()

    @property
    def formula(self) -> str | dict[str, str] | None:
        formula = self.model.predictor(signature=True).omics.formula(*self.model.signature_names)
        return formula if self.signal else None

    @cached_property
    def features(self) -> pl.DataFrame:
        if self.verdict == CANNOT_TELL:
            return pl.DataFrame(
                schema={"feature": str} | dict.fromkeys([*COLUMNS, "selection_share"], float)
            )
        table = feature_effects(self.problem, self.model.positive, self.settings.threads)
        return table.with_columns(selection_share=self.selection_shares)

    @cached_property
    def recommendation(self) -> Ranking:
        """It is computed when first asked for, as `evaluation` and `key_features` are."""
        ensemble, threads = self.settings.ensemble, self.settings.threads
        with self.stage("Comparing selectors and models") as progress:
            return probed_ranking(
                self.problem,
                ensemble.knowledge,
                seed=ensemble.seed,
                threads=threads,
                progress=progress,
            )

    @cached_property
    def evaluation(self) -> Evaluation:
        """Every pair's score over all of its protocol's repeats, which the report does not need."""
        seed, threads = self.settings.ensemble.seed, self.settings.threads
        with self.stage("Cross-validating every pair") as progress:
            protocol = protocol_for(self.problem.outcome.kind)
            repeats = range(protocol.repeats)
            return score_pairs(
                self.problem, protocol, repeats, seed=seed, threads=threads, progress=progress
            )

    @cached_property
    def key_features(self) -> KeyFeatures:
        settings, threads = Settings(self.settings.ensemble.seed), self.settings.threads
        with self.stage("Finding key features") as progress:
            return find_key_features(self.problem, settings, threads, progress, self.test)


def analyse(
    problem: Problem,
    settings: AnalysisSettings,
    stage: Stage = silent,
    validation: Dataset | None = None,
) -> Analysis:
    target, threads = settings.target(problem), settings.threads
    test = signal_test(problem, settings.ensemble.seed, threads)
    learners = learners_for(problem, settings.ensemble)
    with stage("Fitting the models") as progress:
        kept = [learners.get(COMBINED, learners[ENSEMBLE]), learners[SIGNATURE]]
        ensemble, signature = parallel_map(lambda learn: learn(problem), kept, threads, progress)
    warning = "" if test.signal else f"In the model's training data: {test.headline}."
    model = saved_model(problem, target, ensemble, signature, warning)

    # The models are locked by now, so nothing of the validation cohort can reach them.
    validations = {}
    if validation is not None:
        for name in (COMBINED if COMBINED in learners else ENSEMBLE, SIGNATURE):
            validations[name] = apply_model(
                model.on_any_scale(), validation, name == SIGNATURE, False, settings.prevalence
            )

    assessments, chosen = {}, list[Integers]()
    splitters = {} if test.is_confounded else outer_splitters(problem, settings.ensemble.seed)
    for way in splitters.items():
        for learner in learners.items():
            title = f"Testing the {_MODEL_WORDS.get(learner[0], learner[0])} on {way[0]}"
            with stage(title.replace("_", " ")) as progress:
                result, columns = nested(problem, learner, way, target, threads, progress)
            assessments[learner[0], way[0]] = result
            chosen = columns if (learner[0], way[0]) == (SIGNATURE, NEW_SUBJECTS) else chosen
    for name, prediction in validations.items():
        if prediction.validation:
            assessments[name, VALIDATION] = prediction.validation.assessment
    shares = selection_shares(chosen or [np.arange(0)], len(problem.features))
    return Analysis(problem, settings, test, model, assessments, shares, validations, stage)


def learners_for(problem: Problem, settings: EnsembleSettings) -> dict[str, Learner]:
    """The models that an analysis of this problem tests, by name."""
    # A fold has another fingerprint than the whole, by which the knowledge base knows it.
    settings = replace(settings, leave_out=(*settings.leave_out, problem.fingerprint))
    learners: dict[str, Learner] = {
        ENSEMBLE: lambda known: fit_ensemble(known.without_covariates(), settings),
        SIGNATURE: lambda known: Fitted(
            *fit_signature(known, settings.max_features, settings.seed)
        ),
    }
    if problem.covariates is not None:
        learners[COVARIATES] = covariates_alone
        learners[COMBINED] = lambda known: with_covariates(known, fit_ensemble(known, settings))
    return learners
