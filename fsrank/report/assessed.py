"""An analysis's assessments and figures, by model and in the order in which a page shows them."""

from typing import Any

import polars as pl

from fsrank.analysis.study import Analysis
from fsrank.model_selection.assessment import NEW_SUBJECTS
from fsrank.model_selection.intervals import Interval
from fsrank.report.labels import MODELS


def assessed(analysis: Analysis, tested_on: str = NEW_SUBJECTS) -> dict[str, Any]:
    """By the model's name in words. The main model is first."""
    found = ((name, analysis.assessments.get((model, tested_on))) for model, name in MODELS.items())
    return {name: assessment for name, assessment in found if assessment}


def figures_by(table: pl.DataFrame, key: str) -> dict[str, dict[str, Interval]]:
    """From a table with a row for each value of `key` and metric."""
    found: dict[str, dict[str, Interval]] = {}
    for name, metric, *figure in table.select(key, "metric", *Interval._fields).rows():
        found.setdefault(name, {})[metric] = Interval(*figure)
    return found


def batch_figures(analysis: Analysis, tested_on: str) -> dict[str, dict[str, Interval]]:
    """By batch and metric, for the main model."""
    table = analysis.by_batch.filter(model=analysis.main_model, tested_on=tested_on)
    return figures_by(table, "batch")
