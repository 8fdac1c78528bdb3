"""Choose the few features that an assay would measure."""

from dataclasses import replace

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank.data.kinds import Kind, is_library
from fsrank.data.problem import Problem
from fsrank.methods.registry import METHODS
from fsrank.methods.selectors.ranking import best_features
from fsrank.model_selection.folds import Fold, prepare_fold
from fsrank.model_selection.splitters import Split
from fsrank.preprocessing.depth import follows_strata, log_depths

_MOST_REFERENCES = 5


def on_panel(problem: Problem, split: Split, size: int | None) -> tuple[Problem, Integers]:
    """The problem on at most `size` features chosen from the training samples, and their columns.

    Counts and compositions mean nothing without a total, so a fifth of such a panel goes to
    abundant, steady features, and the total is taken within the panel. So too for intensities
    whose loading varies much.
    """
    if size is None or size >= problem.X.shape[1]:
        return problem, np.arange(problem.X.shape[1])
    fold = prepare_fold(problem, split._replace(test=split.train[:1]), problem.kind)
    training, needs_total = fold.training, _needs_total(problem, split, fold)
    n_references = min(max(size // 5, 1), _MOST_REFERENCES, size - 1) if needs_total else 0
    select = METHODS[training.outcome_kind].selectors["elastic_net"]
    assert select is not None
    chosen = best_features(select(training, size), size - n_references, training)
    if n_references:
        scaling = fold.preprocessor.scaling
        units = np.nan_to_num(scaling.unit, posinf=0)
        levels = scaling.origin + training.X.mean(axis=0) * units
        spreads = training.X.std(axis=0) * units
        others = np.setdiff1d(np.arange(len(levels)), chosen)
        abundant = others[np.argsort(-levels[others])[: max(len(others) // 20, n_references)]]
        chosen = np.r_[chosen, abundant[np.argsort(spreads[abundant])[:n_references]]]
    columns = fold.preprocessor.kept[chosen]
    kind = problem.kind
    if needs_total and not n_references:
        kind = Kind.INTENSITIES
    elif needs_total and kind is Kind.INTENSITIES:
        kind = Kind.COMPOSITIONS
    # Markers are chosen because they change, so they cannot be each other's reference.
    panel = replace(problem, kind=kind, normalise=n_references > 0, has_references=n_references > 0)
    return panel.with_features(columns), columns


def _needs_total(problem: Problem, split: Split, fold: Fold) -> bool:
    if problem.kind is Kind.LOG or not problem.normalise:
        return False
    if problem.kind is Kind.COMPOSITIONS:
        return True
    if problem.kind is Kind.COUNTS:
        return is_library(problem.X)
    if (depths := log_depths(problem.X[split.train], problem.kind)) is None:
        return False
    spreads = fold.training.X.std(axis=0) * np.nan_to_num(fold.training.units, posinf=0)
    return depths.std() > np.median(spreads) or follows_strata(depths, problem.strata[split.train])
