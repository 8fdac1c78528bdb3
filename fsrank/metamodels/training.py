"""Fit every metamodel, and evaluate each on studies that it did not see."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank.errors import FsrankError
from fsrank.evaluation.protocols import Protocol
from fsrank.metamodels import tables
from fsrank.metamodels.knowledge import KnowledgeBase, Known
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.schemes import LEAVE_ONE_OUT, held_out_rounds
from fsrank.metamodels.starter import starter
from fsrank.metamodels.tables import Trial
from fsrank.metamodels.version import ModelVersion

FEWEST_STUDIES = 3


class TooFewDatasets(FsrankError):
    """No fault: the lab has too few studies to compare metamodels on."""


@dataclass(frozen=True, eq=False)
class Training:
    """A model version, and the tables of its evaluation on the lab's own datasets."""

    model: bytes
    training_set: pl.DataFrame
    recommendations: pl.DataFrame
    evaluations: pl.DataFrame
    summary: pl.DataFrame
    tests: pl.DataFrame
    loss_curves: pl.DataFrame


def train(protocol: Protocol, own: Sequence[Known], threads: int | None = None) -> Training:
    """Learn from the lab's `own` datasets and the starter's, and evaluate on the lab's."""
    knowledge = starter(protocol).knowledge.joined(own)
    studies = len(np.unique(knowledge.studies[: len(own)]))
    if studies < FEWEST_STUDIES:
        raise TooFewDatasets(
            f"Too few datasets to train and compare the metamodels: the {protocol.name} protocol "
            f"has scored datasets from {studies} of the {FEWEST_STUDIES} studies needed. "
            "`fsrank recommend` works meanwhile."
        )
    version, trials = fit_and_try(knowledge, len(own), threads)
    evaluations = pl.concat(trial.figures for trial in trials)
    members = [
        (known.name, known.study or known.name, known.fingerprint, row >= len(own))
        for row, known in enumerate(knowledge.datasets)
    ]
    return Training(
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
    )


def fit_and_try(
    knowledge: KnowledgeBase, evaluated: int, threads: int | None = None
) -> tuple[ModelVersion, list[Trial]]:
    """Fit on all datasets, and predict each of the first `evaluated` without its own study."""
    schemes = held_out_rounds(knowledge.studies, evaluated)
    folds = [held_out for rounds in schemes.values() for folds in rounds for held_out in folds]
    training_sets = [np.ones(len(knowledge), bool), *(~held_out for held_out in folds)]
    names = [known.name for known in knowledge.datasets[:evaluated]]
    scores = knowledge.scores[:evaluated]
    weights, trials = {}, []
    for name, metamodel in METAMODELS.items():
        fits = iter(metamodel.trained(knowledge, training_sets, threads))
        weights[name] = next(fits)
        inputs = knowledge.metafeatures(metamodel.inputs)[:evaluated]
        for scheme, rounds in schemes.items():
            predicted = np.empty((len(rounds), *scores.shape))
            for predictions, folds in zip(predicted, rounds, strict=True):
                for held_out in folds:
                    rows = held_out[:evaluated]
                    predictions[rows] = metamodel.predict(next(fits), inputs[rows])
            trials.append(Trial(name, scheme, names, predicted, scores))
    return ModelVersion(knowledge, weights), trials
