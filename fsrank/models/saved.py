"""The models to keep, with all that it takes to apply them safely to new samples."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.data.batches import is_raw
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.model_selection.assessment import AnyTarget, Target
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.numeric_assessment import (
    Errors,
    NumericTarget,
    RiskScale,
    SurvivalTarget,
)
from fsrank.models.fitted import AnyClinical, Fitted
from fsrank.models.reference import Reference, fit_reference
from fsrank.models.representation import RATIOS, VALUES, represented
from fsrank.models.signature_score import LinearScore
from fsrank.preprocessing.pipeline import Preprocessor


@stored(
    "Predictor",
    features="features",
    omics="omics",
    reference="reference",
    cutoff="cutoff",
    clinical="clinical",
    symbols="symbols",
    any_scale="any_scale",
    scale="scale",
)
@dataclass(frozen=True)
class Predictor:
    features: tuple[str, ...]
    omics: Any
    """An ensemble, a signature's linear score, or a pair."""
    reference: Reference
    cutoff: float | None = None
    """On the positive class's probability, for equally common classes."""
    clinical: AnyClinical | None = None
    symbols: tuple[str | None, ...] = ()
    any_scale: bool = False
    """Whether its calls stay as they are when a sample's logarithms are shifted and stretched."""
    scale: Errors | RiskScale | None = None
    """For a number or for survival, this takes the place of the cutoff."""

    @property
    def covariates(self) -> list[str]:
        return [] if self.clinical is None else self.clinical.coding.names


@stored(
    "SavedModel",
    classes="classes",
    kind="kind",
    positive="positive",
    specificity="specificity",
    ensemble="ensemble",
    signature="signature",
    takes_raw="takes_raw",
    warning="warning",
    numeric="numeric",
)
@dataclass(frozen=True)
class SavedModel:
    classes: tuple[str, ...]
    kind: Kind
    positive: int
    specificity: float = 0.9
    ensemble: Predictor | None = None
    signature: Predictor | None = None
    takes_raw: bool = False
    """Whether it was made for other cohorts' scales, and so takes the logarithm of a raw sample."""
    warning: str = ""
    """Shown with every prediction."""
    numeric: NumericTarget | None = None
    """What it predicts, if it has no classes."""

    @property
    def n_scores(self) -> int:
        return 1 if self.numeric else len(self.classes)

    @property
    def features(self) -> tuple[str, ...]:
        """Those that either model needs."""
        models = filter(None, (self.ensemble, self.signature))
        return tuple(dict.fromkeys(name for model in models for name in model.features))

    def predictor(self, signature: bool = False) -> Predictor:
        chosen = self.signature if signature else self.ensemble or self.signature
        if chosen is None:
            raise InputError("This model file holds no signature. `fsrank analyze` makes one.")
        return chosen

    def on_any_scale(self) -> Self:
        """For the very cohort that it was made for, which it must not refuse."""
        ensemble, signature = (
            each and replace(each, any_scale=True) for each in (self.ensemble, self.signature)
        )
        return replace(self, ensemble=ensemble, signature=signature)

    @property
    def signature_names(self) -> tuple[tuple[str, ...], tuple[str, ...], str | None]:
        """What its formula and table are written in: features, classes, and the positive class."""
        positive = None if self.numeric else self.classes[self.positive]
        return self.predictor(signature=True).features, self.classes, positive

    def target(self, prevalence: float | None = None, times: Sequence[float] = ()) -> AnyTarget:
        if len(times) and not isinstance(self.numeric, SurvivalTarget):
            raise InputError("Times are for a model of survival, and this is none.")
        if self.numeric and prevalence is not None:
            raise InputError(f"A prevalence is for classes, not for a {self.numeric.kind} outcome.")
        if len(times) and isinstance(self.numeric, SurvivalTarget):
            return self.numeric.at(times)
        return self.numeric or Target(self.classes, self.positive, self.specificity, prevalence)


def saved_model(
    problem: Problem,
    target: AnyTarget,
    ensemble: Fitted | None = None,
    signature: Fitted | None = None,
    warning: str = "",
) -> SavedModel:
    travels = problem.across_scales or bool(problem.batch_codes.any())
    if isinstance(target, Target):
        model = SavedModel(target.classes, problem.kind, target.positive, target.specificity)
    else:
        model = SavedModel((), problem.kind, 0, numeric=target)
    return replace(
        model,
        ensemble=_predictor(problem, ensemble, target) if ensemble else None,
        signature=_predictor(problem, signature, target) if signature else None,
        takes_raw=travels and problem.kind is Kind.LOG and not is_raw(problem.X).any(),
        warning=warning,
    )


def _predictor(problem: Problem, fitted: Fitted, target: AnyTarget) -> Predictor:
    is_whole = np.array_equal(fitted.columns, np.arange(problem.X.shape[1]))
    measured = problem if is_whole else problem.with_features(fitted.columns)
    preprocessor = getattr(fitted.omics, "preprocessor", None) or _for_checks(measured, fitted)
    return Predictor(
        features=tuple(measured.features),
        omics=fitted.omics,
        reference=fit_reference(measured, preprocessor),
        cutoff=fitted.cutoff(problem, target.positive, target.specificity)
        if isinstance(target, Target)
        else None,
        scale=None if isinstance(target, Target) else fitted.scale(problem, target),
        clinical=fitted.clinical,
        symbols=tuple(measured.symbols or ()),
        any_scale=measured.kind is Kind.LOG and _agree(fitted, measured.X[:20], 0.25, stretch=0.5),
    )


def _for_checks(problem: Problem, fitted: Fitted) -> Preprocessor:
    """A formula has no preprocessor. If it ignores a sample's overall level, so must the checks."""
    change = (0.25, 1.0) if problem.kind is Kind.LOG else (0.0, 1.2)
    is_relative = _agree(fitted, problem.X[:20], *change)
    problem, first_step = represented(problem, RATIOS if is_relative else VALUES)
    return prepare_all(problem, (0,), adjust=False).preprocessor.after(first_step)


def _agree(fitted: Fitted, X: Floats, shift: float, stretch: float) -> bool:
    """Whether a formula gives the same scores for changed values, but for a stretch of logs."""
    if not isinstance(score := fitted.omics, LinearScore):
        return False
    before, after = score.scores(X), score.scores(stretch * X + shift)
    expected = before if score.terms.takes_logs else stretch * before
    return bool(np.median(np.abs(after - expected).max(axis=1)) < 1e-3)
