"""Rank the pairs for one problem, from other studies and, by default, from a short probe."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.threads import Progress, serial_blas
from fsrank.data.problem import Problem
from fsrank.errors import InputError, look_up
from fsrank.metamodels import instant, probe, probe_alone
from fsrank.metamodels.base import Metamodel, fit_scaling, scaled
from fsrank.metamodels.knowledge import DatasetIdentity, KnowledgeBase
from fsrank.metamodels.measures import best_first
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.sample_hashes import hash_samples
from fsrank.metamodels.posterior import posterior
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation, pair_table

_SIMILAR = 5
_SIMILAR_COLUMNS = {
    "dataset": str,
    "starter": bool,
    "distance": float,
    "best_selector": str,
    "best_classifier": str,
}
# A probe's repeats are none of those that `evaluate` runs, which is thus a fair check of it.
_FIRST_REPEAT = 1_000_000
_FIGURES = {
    "expected_gap": pl.Float64,
    "gap_low": pl.Float64,
    "gap_high": pl.Float64,
    "p_best": pl.Float64,
    "tied": pl.Boolean,
    "n_features": pl.Int64,
    "repeats": pl.Int64,
}


@dataclass(frozen=True, eq=False, repr=False)
class Ranking:
    """The pairs in order. `fsrank.Recommendation` says what the fields hold."""

    ranking: pl.DataFrame
    similar: pl.DataFrame
    protocol: str
    model: str
    learned_from: int
    own_datasets: int
    left_out: list[str]


def chosen_model(model: str | None, probe_repeats: int | None) -> str:
    """The metamodel that the two arguments name between them."""
    if probe_repeats is not None and not (
        isinstance(probe_repeats, int | np.integer) and probe_repeats >= 0
    ):
        raise InputError(f"The probe's repeats must be 0 or more, not {probe_repeats!r}.")
    names = {name: name for name in (probe.NAME, *METAMODELS)}
    name = look_up(names, probe.NAME if model is None else model, "metamodel")
    if name != probe.NAME and probe_repeats:
        raise InputError(f"The {name} metamodel runs no probe. Give a model or repeats, not both.")
    return instant.NAME if name == probe.NAME and probe_repeats == 0 else name


def recommend_pairs(
    problem: Problem,
    version: ModelVersion,
    model: str | None = None,
    probe_repeats: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """The problem's own study is left out."""
    model = chosen_model(model, probe_repeats)
    knowledge, protocol = version.knowledge, version.knowledge.protocol
    others = _other_studies(problem, knowledge)
    with serial_blas():
        described = describe(problem, instant.INSTANT.inputs(protocol))
        if model == probe.NAME:
            prior = _prior(knowledge, others, described)
            run = _runner(problem, protocol, seed, threads, progress)
            result = probe.probe(prior, protocol, run, probe.plan_for(protocol, probe_repeats))
            updated = posterior(prior, result)
            seen = {"n_features": result.best_sizes(), "repeats": result.ran.sum(axis=0)}
            ranking = _ranking(protocol, updated.mean, updated.gaps() | seen)
        elif model == instant.NAME:
            updated = posterior(_prior(knowledge, others, described))
            ranking = _ranking(protocol, updated.mean, updated.gaps())
        else:
            merit = _merit(METAMODELS[model], problem, version, others, threads)
            ranking = _ranking(protocol, merit, {})
    learned_from = [known for known, kept in zip(knowledge.datasets, others, strict=True) if kept]
    return Ranking(
        ranking=ranking,
        similar=_similar(knowledge, others, described),
        protocol=protocol.name,
        model=model,
        learned_from=len(learned_from),
        own_datasets=sum(not known.starter for known in learned_from),
        left_out=[knowledge.datasets[row].name for row in np.flatnonzero(~others)],
    )


def probe_pairs(
    problem: Problem,
    protocol: Protocol,
    model: str,
    repeats: int | None = None,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """For an outcome of which no metamodel knows anything."""
    if model != probe.NAME:
        raise InputError(
            f"The {model} metamodel has learned only from classes. For a {protocol.outcome} "
            "outcome, the probe alone ranks the pairs: leave out the model and the repeats."
        )
    run = _runner(problem, protocol, seed, threads, progress)
    evaluation = run(range(repeats or probe_alone.REPEATS), list(protocol.pairs))
    ranking = _ranking(protocol, *probe_alone.probe_figures(evaluation, seed))
    return Ranking(ranking, pl.DataFrame(schema=_SIMILAR_COLUMNS), protocol.name, model, 0, 0, [])


def instant_order(
    problem: Problem, knowledge: KnowledgeBase, leave_out: tuple[str, ...] = ()
) -> list[Pair]:
    """Best first. The study of any name or fingerprint in `leave_out` is left out too."""
    others = _other_studies(problem, knowledge, leave_out)
    with serial_blas():
        described = describe(problem, instant.INSTANT.inputs(knowledge.protocol))
        merit = _prior(knowledge, others, described).mean
    pairs = knowledge.protocol.pairs
    return [pairs[index] for index in best_first(merit)]


def _other_studies(
    problem: Problem, knowledge: KnowledgeBase, aliases: tuple[str, ...] = ()
) -> Mask:
    identity = DatasetIdentity(
        problem.name, problem.study, problem.fingerprint, hash_samples(problem.X), aliases=aliases
    )
    others = ~knowledge.same_study(identity)
    if not others.any():
        raise InputError(
            f"No dataset of another study has been scored under the {knowledge.protocol.name} "
            "protocol. Run `fsrank sync` on some first, or `fsrank evaluate` on this one."
        )
    return others


def _prior(knowledge: KnowledgeBase, others: Mask, described: dict[str, float]) -> instant.Prior:
    inputs = np.array([described[name] for name in instant.INSTANT.inputs(knowledge.protocol)])
    return instant.prior(instant.INSTANT.trained(knowledge, [others])[0], inputs)


def _merit(
    metamodel: Metamodel, problem: Problem, version: ModelVersion, others: Mask, threads: int | None
) -> Floats:
    """What is stored serves only if it never saw the problem's study; else it is fitted anew."""
    stored = version.stored_prediction(metamodel.name, problem.fingerprint, others)
    if stored is not None:
        return stored
    weights = version.weights.get(metamodel.name) if others.all() else None
    weights = weights or metamodel.trained(version.knowledge, [others], threads)[0]
    inputs = metamodel.inputs(version.knowledge.protocol)
    described = describe(problem, inputs)
    return metamodel.predict(weights, np.array([[described[name] for name in inputs]]))[0]


def _runner(
    problem: Problem, protocol: Protocol, seed: int, threads: int | None, progress: Progress | None
) -> probe.Run:
    from fsrank.model_selection.pairs import score_pairs  # only a probe pays for importing numba

    def run(repeats: range, pairs: list[Pair]) -> Evaluation:
        fresh = range(_FIRST_REPEAT + repeats.start, _FIRST_REPEAT + repeats.stop)
        return score_pairs(
            problem, protocol, fresh, seed=seed, threads=threads, pairs=pairs, progress=progress
        )

    return run


def _ranking(protocol: Protocol, merit: Floats, figures: dict) -> pl.DataFrame:
    pairs = pair_table(protocol.pairs).with_columns(
        pl.lit(figures.get(name), dtype).alias(name) for name, dtype in _FIGURES.items()
    )
    return pairs[best_first(merit)].with_row_index("rank", 1).cast({"rank": pl.Int64})


def _similar(knowledge: KnowledgeBase, others: Mask, described: dict[str, float]) -> pl.DataFrame:
    """By the root mean square difference of the robustly scaled traits."""
    names = instant.INSTANT.inputs(knowledge.protocol)
    known = instant.traits(knowledge.metafeatures(names)[others])
    this = instant.traits(np.array([[described[name] for name in names]]))
    scaling = fit_scaling(known)
    distances = np.sqrt(np.mean((scaled(scaling, known) - scaled(scaling, this)) ** 2, axis=1))
    rows = []
    for nearest in best_first(-distances)[:_SIMILAR]:
        dataset = knowledge.datasets[np.flatnonzero(others)[nearest]]
        best = knowledge.protocol.pairs[dataset.scores.argmax()]
        rows.append((dataset.name, dataset.starter, float(distances[nearest]), *best))
    return pl.DataFrame(rows, _SIMILAR_COLUMNS, orient="row")
