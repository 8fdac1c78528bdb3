"""Choose the few features that an assay would measure."""

from dataclasses import replace

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.methods.selectors.elastic_net import elastic_net
from fsrank.methods.selectors.ranking import best_features
from fsrank.model_selection.folds import prepare_fold
from fsrank.model_selection.splitters import Split

_MOST_REFERENCES = 5


def on_panel(problem: Problem, split: Split, size: int | None) -> tuple[Problem, Integers]:
    """The problem on at most `size` features chosen from the training samples, and their columns.

    Counts and compositions mean nothing without a total, so a fifth of such a panel goes to
    abundant, steady features, and the total is taken within the panel.
    """
    if size is None or size >= problem.X.shape[1]:
        return problem, np.arange(problem.X.shape[1])
    fold = prepare_fold(problem, split._replace(test=split.train[:1]), problem.kind)
    training, needs_total = fold.training, problem.kind in (Kind.COUNTS, Kind.COMPOSITIONS)
    n_references = min(max(size // 5, 1), _MOST_REFERENCES, size - 1) if needs_total else 0
    chosen = best_features(elastic_net(training, size), size - n_references, training)
    if n_references:
        scaling = fold.preprocessor.scaling
        units = np.nan_to_num(scaling.unit, posinf=0)
        levels = scaling.origin + training.X.mean(axis=0) * units
        spreads = training.X.std(axis=0) * units
        others = np.setdiff1d(np.arange(len(levels)), chosen)
        abundant = others[np.argsort(-levels[others])[: max(len(others) // 20, n_references)]]
        chosen = np.r_[chosen, abundant[np.argsort(spreads[abundant])[:n_references]]]
    columns = fold.preprocessor.kept[chosen]
    kind = Kind.INTENSITIES if needs_total and len(columns) == 1 else problem.kind
    return replace(problem.with_features(columns), kind=kind), columns
