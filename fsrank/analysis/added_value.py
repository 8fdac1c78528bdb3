"""Do the omics add anything to what the clinic already knows?"""

from dataclasses import replace

import numpy as np
import polars as pl

from fsrank.analysis.performance import nested
from fsrank.data.options import SURVIVAL
from fsrank.data.problem import Problem
from fsrank.io.tables.endpoints import is_follow_up
from fsrank.model_selection.assessment import NEW_SUBJECTS, AnyTarget
from fsrank.model_selection.splitters import StratifiedFolds, seed_for
from fsrank.models.fitted import covariates_alone

_GOOD = {"auc": (0.7, 0.5), "concordance": (0.6, 0.5), "r2": (0.15, 0.0)}
"""By metric: the least estimate, and the least lower end of its interval."""
_MOST_COLUMNS = 60
_MOST_LEVELS = 12


def telling_columns(problem: Problem, target: AnyTarget, seed: int) -> pl.DataFrame:
    """The columns of `obs` that alone predict the outcome well, with their score, best first."""
    roles = problem.roles
    taken = (
        problem.obs.columns[0],
        *roles.outcome_columns,
        roles.subject,
        roles.batch,
        roles.cohort,
    )
    names = [c.name for c in problem.obs if c.name not in taken and _could_be_covariate(c, problem)]
    splitter, rows = StratifiedFolds(range(1), seed_for(problem, "columns", seed)), []
    without_omics = problem.with_features(np.arange(1))
    for name in names[:_MOST_COLUMNS]:
        obs = problem.obs[[*dict.fromkeys(filter(None, (*taken, name)))]]
        alone = replace(without_omics, obs=obs, roles=replace(roles, covariates=(name,)))
        result = nested(alone, (name, covariates_alone), (NEW_SUBJECTS, splitter), target, 1)[0]
        score, (good, chance) = result.figures[target.metric], _GOOD[target.metric]
        if score.estimate >= good and (score.low or 0) > chance:
            rows.append((name, *score))
    schema = {"column": str, target.metric: float, "low": float, "high": float}
    return pl.DataFrame(rows, schema, orient="row").sort(
        target.metric, descending=True, maintain_order=True
    )


def _could_be_covariate(column: pl.Series, problem: Problem) -> bool:
    """It varies, is no id, and is not the classes under other names."""
    n_values = column.n_unique()
    n_pairs = pl.DataFrame({"value": column, "class": problem.y}).n_unique()
    is_a_copy = n_values == n_pairs == problem.y.max() + 1
    if problem.outcome.kind == SURVIVAL:  # another endpoint is not known when a sample is taken
        is_a_copy = is_follow_up(column.name, [])
    return (
        n_values > 1 and not is_a_copy and (column.dtype.is_numeric() or n_values <= _MOST_LEVELS)
    )
