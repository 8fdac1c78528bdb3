"""`fsrank.recommend`."""

from pathlib import Path
from typing import Any

from fsrank._runtime.threads import Progress
from fsrank.api.inputs import as_problem
from fsrank.metamodels.recommendation import Recommendation, chosen_model, recommend_pairs
from fsrank.metamodels.starter import starter
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Protocol, protocol_named


def recommend(
    X: Any,
    y: Any = None,
    *,
    protocol: str | None = None,
    model: str | None = None,
    probe_repeats: int | None = None,
    subjects: Any = None,
    kind: str | None = None,
    study: str | None = None,
    home: Path | str | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Recommendation:
    """Rank the selector and classifier pairs for a dataset; see `.ranking`.

    By default, what other datasets showed is combined with a short cross-validation of this one.
    `probe_repeats` sets how often that tries every pair, and 0 gives the instant answer. `model`
    names another metamodel, such as "network" or "lambdarank". With `home`, that repository's
    datasets are learned from too. Datasets of this one's `study` never are.
    """
    model = chosen_model(model, probe_repeats)
    version = model_version(protocol_named(protocol), model, home)
    problem = as_problem(X, y, subjects, kind, study)
    return recommend_pairs(
        problem, version, model, probe_repeats, seed=seed, threads=threads, progress=progress
    )


def model_version(protocol: Protocol, model: str, home: Path | str | None) -> ModelVersion:
    """The starter, or what the repository has added to it."""
    shipped = starter(protocol)
    if home is None:
        return shipped
    from fsrank.repository.store.snapshot import known_datasets, latest_model

    if model not in shipped.weights:
        # It fits in milliseconds, and so need not wait for the flow to retrain.
        own = known_datasets(home, protocol)
        return ModelVersion(shipped.knowledge.joined(own)) if own else shipped
    stored = latest_model(home, protocol)
    latest = shipped if stored is None else ModelVersion.from_bytes(stored)
    return latest if model in latest.weights else shipped
