"""Do the omics add anything to what the clinic already knows?"""

from dataclasses import replace

import numpy as np
import polars as pl

from fsrank.analysis.performance import nested
from fsrank.data.problem import Problem
from fsrank.model_selection.assessment import NEW_SUBJECTS, Assessment, Target
from fsrank.model_selection.intervals import Interval
from fsrank.model_selection.splitters import StratifiedFolds, seed_for
from fsrank.models.fitted import covariates_alone

_GOOD_AUC = 0.7
_MOST_COLUMNS = 60
_MOST_LEVELS = 12


def added_value(combined: Assessment, covariates: Assessment) -> Interval:
    """The gain in AUC, from the two models' predictions on the same folds."""
    return combined.scorer.auc_gain(combined.probabilities, covariates.probabilities)


def telling_columns(problem: Problem, target: Target, seed: int) -> pl.DataFrame:
    """The columns of `obs` that alone predict the outcome well, with their AUC, best first."""
    roles = problem.roles
    taken = (problem.obs.columns[0], roles.label, roles.subject, roles.batch, roles.cohort)
    names = [c.name for c in problem.obs if c.name not in taken and _could_be_covariate(c, problem)]
    splitter, rows = StratifiedFolds(range(1), seed_for(problem, "columns", seed)), []
    without_omics = problem.with_features(np.arange(1))
    for name in names[:_MOST_COLUMNS]:
        obs = problem.obs[[*dict.fromkeys(filter(None, (*taken, name)))]]
        alone = replace(without_omics, obs=obs, roles=replace(roles, covariates=(name,)))
        result = nested(alone, (name, covariates_alone), (NEW_SUBJECTS, splitter), target, 1)[0]
        area = result.scorer.auc(result.probabilities)
        if area.estimate >= _GOOD_AUC and (area.low or 0) > 0.5:
            rows.append((name, *area))
    schema = {"column": str, "auc": float, "low": float, "high": float}
    return pl.DataFrame(rows, schema, orient="row").sort(
        "auc", descending=True, maintain_order=True
    )


def _could_be_covariate(column: pl.Series, problem: Problem) -> bool:
    """It varies, is no id, and is not the classes under other names."""
    n_values = column.n_unique()
    n_pairs = pl.DataFrame({"value": column, "class": problem.y}).n_unique()
    is_a_copy = n_values == n_pairs == problem.n_classes
    return (
        n_values > 1 and not is_a_copy and (column.dtype.is_numeric() or n_values <= _MOST_LEVELS)
    )
