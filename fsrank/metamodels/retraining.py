"""Fit every metamodel, and evaluate each on studies that it did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank.errors import FsrankError, listing
from fsrank.metamodels import tables
from fsrank.metamodels.knowledge import ScoredDataset
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.schemes import LEAVE_ONE_OUT
from fsrank.metamodels.starter import starter
from fsrank.metamodels.trials import fit_and_try
from fsrank.model_selection.protocols import Protocol

FEWEST_STUDIES = 3


class TooFewDatasets(FsrankError):
    """No fault: there is nothing yet to learn from, or to evaluate on."""


@dataclass(frozen=True, eq=False)
class Retraining:
    """A model version, and the tables of its evaluation on the lab's own datasets."""

    model: bytes
    training_set: pl.DataFrame
    recommendations: pl.DataFrame
    evaluations: pl.DataFrame
    summary: pl.DataFrame
    tests: pl.DataFrame
    loss_curves: pl.DataFrame
    note: str | None
    """Says which metamodels were not retrained, if any."""


def train(
    protocol: Protocol, own: Sequence[ScoredDataset], threads: int | None = None
) -> Retraining:
    """Learn from the lab's `own` datasets and the starter's, and evaluate on the lab's."""
    knowledge = starter(protocol).knowledge.joined(own)
    if not own or len(np.unique(knowledge.studies)) < FEWEST_STUDIES:
        raise TooFewDatasets(
            f"Too few datasets are scored under the {protocol.name} protocol to train metamodels."
        )
    studies = len(np.unique(knowledge.studies[: len(own)]))
    skipped = [name for name, each in METAMODELS.items() if each.slow and studies < FEWEST_STUDIES]
    metamodels = [each for name, each in METAMODELS.items() if name not in skipped]
    version, trials = fit_and_try(knowledge, len(own), metamodels, threads)
    note = (
        f"Too few datasets to compare all metamodels ({studies} of {FEWEST_STUDIES} studies): "
        f"{listing(skipped)} keep their starter versions."
    )
    evaluations = pl.concat(trial.figures for trial in trials)
    members = [
        (known.name, known.study or known.name, known.fingerprint, known.starter)
        for known in knowledge.datasets
    ]
    return Retraining(
        model=version.to_bytes(),
        training_set=pl.DataFrame(
            members, schema=["dataset", "study", "fingerprint", "starter"], orient="row"
        ),
        recommendations=pl.concat(
            tables.recommendations(trial, protocol.pairs)
            for trial in trials
            if trial.scheme == LEAVE_ONE_OUT
        ),
        evaluations=evaluations,
        summary=tables.summary(evaluations),
        tests=tables.paired_tests(trials),
        loss_curves=pl.concat(tables.loss_curve(trial) for trial in trials),
        note=note if skipped else None,
    )
