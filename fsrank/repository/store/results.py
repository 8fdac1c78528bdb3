"""Commit what was computed: each result whole, with its arrays on disk before its rows."""

import json
import math
from collections.abc import Callable
from itertools import compress
from typing import TYPE_CHECKING, Any

import polars as pl

from fsrank._runtime.arrays import Integers
from fsrank.model_selection.intervals import LEVEL
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation, pair_table
from fsrank.repository.store import arrays, bulk
from fsrank.repository.store.failures import Work, is_still_wanted
from fsrank.repository.store.forms import protocol_keys, search_form
from fsrank.repository.store.repository import Repository
from fsrank.repository.store.session import Session
from fsrank.repository.store.versions import VERSIONS

if TYPE_CHECKING:
    from fsrank.analysis.key_feature_result import KeyFeatures
    from fsrank.analysis.pooling import Pool
    from fsrank.analysis.record import Results
    from fsrank.analysis.signal import SignalTest
    from fsrank.metamodels.retraining import Retraining

_EFFECTS = (
    "effect",
    "low",
    "high",
    "p",
    "fdr",
    "standardised",
    "standardised_se",
    "selection_share",
)
_TERMS = ("feature", "symbol", "role", "class", "coefficient", "selection_share")


def save_description(
    repository: Repository, work: Work, metafeatures: dict[str, float], hashes: Integers
) -> None:
    row = {"names": [[*metafeatures]], "values": [[*metafeatures.values()]], "marks": [hashes]}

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
        repeat_scores=pl.Series(evaluation.repeat_scores().T.tolist()),
        sizes=pl.Series(evaluation.sizes.tolist()),
        mean_curve=pl.Series(evaluation.mean_curves.tolist()),
    )
    metric = evaluation.protocol.metric
    scores = (
        evaluation.scores.rename({metric: "score", f"{metric}_sd": "score_sd"})
        .drop("mae", strict=False)
        .with_columns(metric=pl.lit(metric))
        .join(curves, on=Pair._fields, maintain_order="left")
    )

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


def save_key_features(repository: Repository, work: Work, found: KeyFeatures) -> None:
    from fsrank.repository.store.analyses import save_search

    def write(session: Session) -> None:
        session.run(
            "add_key_features",
            dataset_id=work.dataset_id,
            file=save_search(repository, found),
            method_version=VERSIONS["key features"],
            settings=json.dumps(search_form(found.settings)),
            new_features=found.features.fill_nan(None),
            new_accuracy=found.accuracy.fill_nan(None),
            **_verdict(found.test),
        )

    _commit(repository, work, write)


def save_analysis(repository: Repository, work: Work, found: Results) -> None:
    from fsrank.repository.store.analyses import save_record

    features = found.features.fill_nan(None)
    symbol = pl.col("symbol") if "symbol" in features else pl.lit(None)
    effects = features.select(
        pl.lit(work.dataset_id, pl.Int32).alias("dataset_id"),
        "feature",
        symbol.cast(pl.String).alias("symbol"),
        pl.coalesce(symbol.cast(pl.String), "feature").alias("gene"),
        *_EFFECTS,
    )

    def write(session: Session) -> None:
        session.run(
            "add_analysis",
            dataset_id=work.dataset_id,
            positive=found.positive,
            effects=bulk.save_rows(repository, effects, "gene"),
            method_version=VERSIONS["analysis"],
            new_performance=found.performance.fill_nan(None),
            new_signature=found.signature.select(pl.selectors.by_name(_TERMS, require_all=False)),
            **save_record(repository, found.record),
            **_verdict(found.record.test),
        )

    _commit(repository, work, write)


def save_pool(repository: Repository, work: Work, pool: Pool) -> None:
    def write(session: Session) -> None:
        file = None
        if pool.effects is not None:
            rows = pool.effects.select(pl.lit(work.question).alias("question"), pl.all())
            file = bulk.save_rows(repository, rows, "feature")
        session.run(
            "add_pool",
            question=work.question,
            dataset_ids=work.dataset_ids,
            pooled_ids=list(compress(work.dataset_ids, pool.included)),
            positive=pool.positive,
            effects=file,
            method_version=VERSIONS["pooling"],
        )

    _commit(repository, work, write)


def save_transfer(repository: Repository, work: Work, figures: pl.DataFrame) -> None:
    def write(session: Session) -> None:
        session.run(
            "add_transfer",
            question=work.question,
            training_ids=work.dataset_ids[:-1],
            tested_id=work.dataset_ids[-1],
            method_version=VERSIONS["transfers"],
            new_figures=figures.fill_nan(None),
        )

    _commit(repository, work, write)


def save_training(
    repository: Repository, work: Work, protocol: Protocol, training: Retraining | None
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


def _verdict(test: SignalTest) -> dict[str, Any]:
    p_value = None if math.isnan(test.p_value) else test.p_value
    return {
        "verdict": test.verdict,
        "reason": test.reason or None,
        "p_value": p_value,
        "level": LEVEL,
    }


def _commit(repository: Repository, work: Work, write: Callable[[Session], None]) -> None:
    """Write a result, unless one of its datasets was removed while it was computed."""
    with repository.transaction() as session:
        if is_still_wanted(session, work):
            write(session)
            session.run("clear_failure", subject=work.subject, step=work.step)
