"""Whether a file that is added again asks what it asked before."""

import numpy as np

from fsrank.data.problem import Problem
from fsrank.errors import InputError, counted, listing

_CORRECTED = 0.1  # the share of samples whose outcome a correction may change


def refuse_other_outcome(earlier: Problem, later: Problem) -> None:
    before, after = (dict(zip(p.samples, _values(p), strict=True)) for p in (earlier, later))
    shared = before.keys() & after.keys()
    changed = sum(before[sample] != after[sample] for sample in shared)
    relabelled = changed > _CORRECTED * len(shared) and np.array_equal(earlier.X, later.X, True)
    if (
        relabelled
        or (changed and earlier.roles.outcome_columns != later.roles.outcome_columns)
        or _type(earlier) != _type(later)
        or set(earlier.roles.covariates) != set(later.roles.covariates)
    ):
        how = "changed" if later.numeric else "in another class"
        moved = f", with {counted(changed, 'sample')} {how}" if changed else ""
        raise InputError(
            f"{later.name} already stands for {_outcome(earlier)}, and this is another outcome: "
            f"{_outcome(later)}{moved}. Keep both by giving this one a --name, or give up the "
            "earlier results with --replace."
        )


def _outcome(problem: Problem) -> str:
    given = f" given {listing(problem.roles.covariates)}" if problem.roles.covariates else ""
    return f"{listing(problem.roles.outcome_columns)} ({listing(_type(problem))}){given}"


def _type(problem: Problem) -> list[str]:
    return [problem.outcome.kind] if problem.numeric else problem.classes


def _values(problem: Problem) -> list[object]:
    columns = problem.numeric.columns.values() if problem.numeric else [problem.y]
    return list(zip(*columns, strict=True))
