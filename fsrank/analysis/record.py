"""What to keep of an analysis, so that it can be shown again without fitting anything."""

from contextlib import nullcontext
from dataclasses import dataclass
from typing import Self

import polars as pl

from fsrank._runtime.arrays import Floats
from fsrank._runtime.threads import Progress
from fsrank.analysis.signal import SignalTest
from fsrank.analysis.study import Analysis, AnalysisSettings, Stage, analyse
from fsrank.data.problem import Problem
from fsrank.metamodels.starter import starter
from fsrank.model_selection.assessment import assessment_of
from fsrank.model_selection.protocols import STANDARD
from fsrank.models.ensemble import EnsembleSettings
from fsrank.models.saved import SavedModel


def default_settings(threads: int | None = None) -> AnalysisSettings:
    """With the starter's knowledge alone, so that no result depends on what else is stored."""
    return AnalysisSettings(EnsembleSettings(starter(STANDARD).knowledge), threads=threads)


@dataclass(frozen=True)
class Record:
    test: SignalTest
    model: SavedModel
    held_out: dict[tuple[str, str], Floats]
    """By model and by what it was tested on, the rows of its assessment."""
    selection_shares: Floats

    @classmethod
    def of(cls, analysis: Analysis) -> Self:
        held_out = {key: each.rows for key, each in analysis.assessments.items()}
        return cls(analysis.test, analysis.model, held_out, analysis.selection_shares)

    def analysis(self, problem: Problem, settings: AnalysisSettings, stage: Stage) -> Analysis:
        target = settings.target(problem)
        assessments = {
            key: assessment_of(problem, target, *key, rows) for key, rows in self.held_out.items()
        }
        shares = self.selection_shares
        return Analysis(problem, settings, self.test, self.model, assessments, shares, stage=stage)


@dataclass(frozen=True)
class Results:
    record: Record
    positive: str | None
    performance: pl.DataFrame
    signature: pl.DataFrame
    features: pl.DataFrame


def results_of(problem: Problem, threads: int | None, progress: Progress | None) -> Results:
    """Analyse at the defaults. The result leaves the matrix behind, so it is quick to send."""
    found = analyse(problem, default_settings(threads), lambda _: nullcontext(progress))
    return Results(
        Record.of(found), found.positive, found.performance, found.signature, found.features
    )
