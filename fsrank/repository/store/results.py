"""Commit what was computed: each result whole, with its arrays on disk before its rows."""

import json
import math
from collections.abc import Callable
from typing import TYPE_CHECKING

import polars as pl

from fsrank._runtime.arrays import Integers
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation, pair_table
from fsrank.repository.store import arrays
from fsrank.repository.store.failures import Work
from fsrank.repository.store.forms import protocol_keys, search_form
from fsrank.repository.store.repository import Repository
from fsrank.repository.store.session import Session
from fsrank.repository.store.versions import VERSIONS

if TYPE_CHECKING:
    from fsrank.analysis.key_feature_result import KeyFeatures
    from fsrank.metamodels.retraining import Retraining


def save_description(
    repository: Repository, work: Work, metafeatures: dict[str, float], marks: Integers
) -> None:
    row = {"names": [[*metafeatures]], "values": [[*metafeatures.values()]], "marks": [marks]}

    def write(session: Session) -> None:
        new = pl.DataFrame(row)
        session.run(
            "add_description",
            dataset_id=work.dataset_id,
            new_description=new,
            method_version=VERSIONS["metafeatures"],
        )

    _commit(repository, work, write)


def save_scores(repository: Repository, work: Work, evaluation: Evaluation) -> None:
    curves = pair_table(evaluation.pairs).with_columns(
        repeat_gmeans=pl.Series(evaluation.repeat_scores().T.tolist()),
        sizes=pl.Series(evaluation.sizes.tolist()),
        mean_curve=pl.Series(evaluation.mean_curves.tolist()),
    )
    scores = evaluation.scores.join(curves, on=Pair._fields, maintain_order="left")

    def write(session: Session) -> None:
        session.run(
            "replace_evaluation",
            dataset_id=work.dataset_id,
            new_scores=scores,
            seed=evaluation.seed,
            repeats=evaluation.repeats,
            curves=arrays.save_evaluation(repository, evaluation),
            method_version=VERSIONS[f"scores {evaluation.protocol.name}"],
            **protocol_keys(evaluation.protocol),
        )

    _commit(repository, work, write)


def save_key_features(repository: Repository, work: Work, found: "KeyFeatures") -> None:
    from fsrank.model_selection.intervals import LEVEL

    def write(session: Session) -> None:
        session.run(
            "add_key_features",
            dataset_id=work.dataset_id,
            verdict=found.verdict,
            reason=found.test.reason or None,
            p_value=None if math.isnan(found.p_value) else found.p_value,
            level=LEVEL,
            method_version=VERSIONS["key features"],
            settings=json.dumps(search_form(found.settings)),
            new_features=found.features.fill_nan(None),
            new_accuracy=found.accuracy.fill_nan(None),
        )

    _commit(repository, work, write)


def save_training(
    repository: Repository, work: Work, protocol: Protocol, training: "Retraining | None"
) -> int:
    """Keep a model version and return its number. None records that there were too few datasets."""
    with repository.transaction() as session:
        file = arrays.save_bytes(repository, training.model, ".model") if training else None
        offer = {"protocol": protocol.name, "scored": work.subject, "step": work.step}
        [model] = session.run(
            "add_model", file=file, method_version=VERSIONS["metamodels"], **offer
        )
        if training:
            session.run(
                "add_training",
                model_id=model["id"],
                new_training_set=training.training_set,
                new_recommendations=training.recommendations,
                new_evaluations=training.evaluations,
                new_summary=training.summary,
                new_tests=training.tests,
                new_loss_curves=training.loss_curves,
            )
    return model["version"]


def _commit(repository: Repository, work: Work, write: Callable[[Session], None]) -> None:
    """Write a dataset's result, unless the dataset was removed while it was computed."""
    with repository.transaction() as session:
        if session.run("dataset_exists", dataset_id=work.dataset_id):
            write(session)
            session.run("clear_failure", subject=work.subject, step=work.step)
