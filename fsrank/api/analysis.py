"""`fsrank.analyze`."""

from pathlib import Path
from typing import Any

from fsrank.analysis.study import Analysis, AnalysisSettings, Stage, analyse, silent
from fsrank.api.inputs import as_problem
from fsrank.api.recommendation import model_version
from fsrank.model_selection.protocols import STANDARD
from fsrank.models.ensemble import EnsembleSettings


def analyze(
    X: Any,
    y: Any = None,
    *,
    out: Path | str | None = None,
    force: bool = False,
    positive: str | None = None,
    specificity: float = 0.9,
    max_features: int | None = None,
    subjects: Any = None,
    kind: str | None = None,
    study: str | None = None,
    home: Path | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Stage = silent,
) -> Analysis:
    """The whole analysis. With `out`, its report, tables, figures and model go to that folder."""
    from fsrank.report.analysis import check_folder, write_analysis

    ensemble = ensemble_settings(seed, max_features, home)
    settings = AnalysisSettings(ensemble, positive, specificity, threads)
    problem = as_problem(X, y, subjects, kind, study)
    if out is not None:
        check_folder(Path(out), force)
    analysis = analyse(problem, settings, progress)
    if out is not None:
        with progress("Writing the report"):
            write_analysis(analysis, Path(out), force)
    return analysis


def ensemble_settings(
    seed: int, max_features: int | None, home: Path | str | None
) -> EnsembleSettings:
    return EnsembleSettings(model_version(STANDARD, "instant", home).knowledge, seed, max_features)
