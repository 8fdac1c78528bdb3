"""Sensitivity for one class at a fixed specificity."""

import re
from dataclasses import dataclass

import numpy as np

from fsrank.analysis.performance import Nested
from fsrank.data.problem import Problem
from fsrank.errors import look_up
from fsrank.model_selection.intervals import interval

_NEGATIVE = re.compile(
    r"\b(control|ctrl|normal|healthy|benign|negative|non?e?|wt)\b|^(0|-1|n)$", re.I
)


@dataclass(frozen=True)
class OperatingPoint:
    """Each fold's cutoff comes from its training samples, so `specificity` may miss its target."""

    positive: str
    target_specificity: float
    specificity: float
    sensitivity: float
    sensitivity_low: float
    sensitivity_high: float


def positive_class(problem: Problem, name: str | None) -> int:
    """The class named; or else the smallest one whose name is not that of a control."""
    if name in problem.classes:
        return problem.classes.index(name)
    if name is not None:
        return look_up({each.lower(): i for i, each in enumerate(problem.classes)}, name, "class")
    is_control = [bool(_NEGATIVE.search(each.replace("_", " "))) for each in problem.classes]
    return int(np.lexsort((np.bincount(problem.y), np.array(is_control)))[0])


def operating_point(
    problem: Problem, nested: Nested, positive: int, target: float
) -> OperatingPoint:
    is_called = nested.probabilities[..., positive] > nested.cutoffs[..., positive]
    members = problem.y == positive
    sensitivity = float(is_called[:, members].mean())
    return OperatingPoint(
        problem.classes[positive],
        target,
        1 - float(is_called[:, ~members].mean()),
        sensitivity,
        *interval(sensitivity, problem.y[members], problem.groups[members]),
    )
