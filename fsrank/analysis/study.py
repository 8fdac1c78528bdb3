"""The whole answer: is there signal, how well will it do, which pair, and which genes."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from fsrank._runtime.threads import Progress
from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.analysis.key_features import find_key_features
from fsrank.analysis.operating import OperatingPoint, operating_point, positive_class
from fsrank.analysis.performance import Nested, across_batches, nested
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.model_selection.intervals import Estimate
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import STANDARD
from fsrank.model_selection.result import Evaluation
from fsrank.model_selection.splitters import no_split, seed_for
from fsrank.models.ensemble import EnsembleSettings, fit_ensemble
from fsrank.models.model_file import SavedModel, saved_model
from fsrank.models.panel import on_panel
from fsrank.wrapper.settings import Settings

PANEL_SIZES = (5, 10, 20, 50)

Stage = Callable[[str], AbstractContextManager[Progress | None]]
"""Opens a progress report under a title."""


def silent(_title: str) -> AbstractContextManager[None]:
    return nullcontext()


@dataclass(frozen=True)
class AnalysisSettings:
    ensemble: EnsembleSettings
    positive: str | None = None
    specificity: float = 0.9
    threads: int | None = None

    def __post_init__(self) -> None:
        if not 0 < self.specificity < 1:
            raise InputError(f"The specificity is a share between 0 and 1, not {self.specificity}.")


@dataclass(frozen=True)
class Analysis:
    problem: Problem
    settings: AnalysisSettings
    signal: bool
    nested: Nested
    """What `model` can be expected to do on new samples."""
    across_batches: Estimate | None
    operating_point: OperatingPoint
    evaluation: Evaluation
    key_features: KeyFeatures
    panels: pl.DataFrame
    model: SavedModel

    @property
    def headline(self) -> str:
        return self.key_features.test.verdict(self.signal)


def analyse(problem: Problem, settings: AnalysisSettings, stage: Stage = silent) -> Analysis:
    positive = positive_class(problem, settings.positive)
    ensemble, seed, threads = settings.ensemble, settings.ensemble.seed, settings.threads
    with stage("Testing the model on held-out samples") as progress:
        held_out = nested(problem, ensemble, settings.specificity, threads, progress)
    with stage("Leaving batches out") as progress:
        by_batch = across_batches(problem, ensemble, threads, progress)
    with stage("Cross-validating every pair") as progress:
        repeats = range(STANDARD.repeats)
        evaluation = score_pairs(
            problem, STANDARD, repeats, seed=seed, threads=threads, progress=progress
        )
    with stage("Finding key features") as progress:
        key_features = find_key_features(problem, Settings(seed), threads, progress)
    signal = key_features.signal
    warning = (
        "" if signal else f"In the model's training data: {key_features.test.verdict(signal)}."
    )
    return Analysis(
        problem=problem,
        settings=settings,
        signal=signal,
        nested=held_out,
        across_batches=by_batch,
        operating_point=operating_point(problem, held_out, positive, settings.specificity),
        evaluation=evaluation,
        key_features=key_features,
        panels=_panels(problem, settings, signal, stage),
        model=saved_model(problem, fit_ensemble(problem, ensemble, threads), warning),
    )


def _panels(
    problem: Problem, settings: AnalysisSettings, signal: bool, stage: Stage
) -> pl.DataFrame:
    everything = no_split(problem, seed_for(problem, "ensemble", settings.ensemble.seed))
    rows = []
    for size in np.compress(np.array(PANEL_SIZES) < problem.X.shape[1], PANEL_SIZES).tolist():
        with stage(f"Testing a panel of {size}") as progress:
            limited = replace(settings.ensemble, max_features=size)
            result = nested(problem, limited, threads=settings.threads, progress=progress).estimate
        names = on_panel(problem, everything, size)[0].features if signal else []
        rows.append((size, result.balanced_accuracy, result.low, result.high, ", ".join(names)))
    schema = {"n_features": int, "nested": float, "low": float, "high": float, "features": str}
    return pl.DataFrame(rows, schema=schema, orient="row")
