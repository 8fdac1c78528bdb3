"""The folder that `fsrank analyze` writes: a report, tables, figures and the model."""

from pathlib import Path

import polars as pl

from fsrank.analysis.study import SIGNATURE, Analysis
from fsrank.model_selection.assessment import NEW_SUBJECTS
from fsrank.models.model_file import model_bytes
from fsrank.preprocessing.pipeline import describe
from fsrank.report import figures, files, methods, tables, validation, wording
from fsrank.report.assessed import assessed
from fsrank.report.feature_table import feature_section
from fsrank.report.formula import formula_section
from fsrank.report.outcomes import words_for
from fsrank.report.page import digits_for, render
from fsrank.report.style import styled
from fsrank.report.values import Values

REPORT, MODEL = "report.html", "model.fsrank"
_NAMES = [REPORT, MODEL, *files.file_names(tables.NAMES, figures.NAMES)]


def check_folder(folder: Path, force: bool) -> None:
    files.check_free(folder, _NAMES, force)


def write_analysis(analysis: Analysis, folder: Path, force: bool) -> None:
    files.write_files(folder, analysis_files(analysis), _NAMES, force)


def analysis_files(analysis: Analysis) -> dict[str, bytes]:
    """The content of each file, by its path in the folder."""
    values, frames = Values(analysis.problem), tables.frames(analysis)
    with styled():
        drawn = {name: draw() for name, draw in figures.drawings(analysis, values).items()}
    contents = files.as_files(frames, drawn)
    page = _page(analysis, values, frames, contents).encode(errors="replace")
    return contents | {REPORT: page, MODEL: model_bytes(analysis.model)}


def _page(
    analysis: Analysis, values: Values, frames: dict[str, pl.DataFrame], contents: dict[str, bytes]
) -> str:
    problem, preprocessing = analysis.problem, describe(analysis.problem)
    main = analysis.assessments.get((analysis.main_model, NEW_SUBJECTS))
    return render(
        "analysis.html",
        analysis=analysis,
        problem=problem,
        summary=wording.summary(analysis),
        answers=wording.answers(analysis),
        preprocessing=preprocessing,
        joined=tables.joined_samples(problem),
        outliers=[problem.samples[row] for row in values.outliers],
        values=values,
        main=main,
        family="numeric" if problem.numeric else "classes",
        digits=digits_for(main),
        slopes={
            name: each.calibration_slope
            for name, each in assessed(analysis).items()
            if each.model in (analysis.main_model, SIGNATURE)
        },
        has_inner_folds=methods.has_inner_folds(analysis),
        population=words_for(analysis.target).population(analysis.target),
        contrast=words_for(analysis.target).contrast(analysis.target),
        formula=analysis.signal and formula_section(analysis),
        features=analysis.signal and feature_section(analysis, values),
        validation=analysis.validations
        and validation.section(analysis.model, analysis.validations),
        methods=methods.paragraph(analysis, preprocessing),
        command=methods.command(analysis),
        tables=tables.page_tables(analysis),
        filled_tables=sorted(name for name, frame in frames.items() if frame.height),
        svg={Path(name).stem: image for name, image in contents.items() if name.endswith(".svg")},
    )
