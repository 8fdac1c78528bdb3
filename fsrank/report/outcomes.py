"""The words and the tables that suit a type of outcome. Each pair of modules has the same names."""

from typing import Any

from fsrank.model_selection.assessment import AnyTarget, Target
from fsrank.report import class_tables, class_wording, numeric_tables, numeric_wording


def words_for(target: AnyTarget) -> Any:
    return class_wording if isinstance(target, Target) else numeric_wording


def tables_for(target: AnyTarget) -> Any:
    return class_tables if isinstance(target, Target) else numeric_tables
