"""Whether a file that is added again asks what it asked before."""

import numpy as np

from fsrank.data.problem import Problem
from fsrank.errors import InputError, listing

_CORRECTED = 0.1  # the share of samples whose class a correction may change


def refuse_other_outcome(earlier: Problem, later: Problem) -> None:
    before, after = (dict(zip(p.samples, p.y, strict=True)) for p in (earlier, later))
    shared = before.keys() & after.keys()
    changed = sum(before[sample] != after[sample] for sample in shared)
    relabelled = changed > _CORRECTED * len(shared) and np.array_equal(earlier.X, later.X, True)
    if (
        relabelled
        or (changed and earlier.roles.label != later.roles.label)
        or earlier.classes != later.classes
        or set(earlier.roles.covariates) != set(later.roles.covariates)
    ):
        moved = f", with {changed} sample(s) in another class" if changed else ""
        raise InputError(
            f"{later.name} already stands for {_outcome(earlier)}, and this is another outcome: "
            f"{_outcome(later)}{moved}. Keep both by giving this one a --name, or give up the "
            "earlier results with --replace."
        )


def _outcome(problem: Problem) -> str:
    given = f" given {listing(problem.roles.covariates)}" if problem.roles.covariates else ""
    return f"{problem.roles.label} ({listing(problem.classes)}){given}"
