"""Hashes that say whether two files hold the same dataset."""

from typing import Any

import numpy as np

from fsrank.data.problem import Problem
from fsrank.repository.store.arrays import content_name


def identity(problem: Problem) -> str:
    """A hash of all that results depend on. In format 1 it was also the name of the matrix."""
    header: dict[str, Any] = {
        "classes": problem.fingerprint if problem.numeric else problem.classes,
        "samples": problem.samples,
        "features": problem.features,
        "kind": problem.kind,
        "batches": None if problem.batches is None else problem.batches.tolist(),
        "study": problem.study,
    }
    if problem.covariates is not None:
        header["covariates"] = problem.covariates.write_csv()
    if not problem.normalise:
        header["normalise"] = False
    return content_name(header, {"X": problem.marked(), "y": problem.y, "groups": problem.groups})


def design(problem: Problem) -> str:
    """A hash of what two files must share, beside their fingerprint and kind, to be copies."""
    header = {
        "covariates": problem.covariates is not None and problem.covariates.write_csv(),
        "normalise": problem.normalise,
    }
    batches = [] if problem.batches is None else problem.batches.tolist()
    partition = np.array([batches.index(batch) for batch in batches], "<i8")
    censored = np.flatnonzero(problem.censored if problem.censored is not None else [])
    return content_name(header, {"batches": partition, "censored": censored})


def symbols_hash(problem: Problem) -> str | None:
    return content_name({"symbols": problem.symbols}, {}) if problem.symbols else None
