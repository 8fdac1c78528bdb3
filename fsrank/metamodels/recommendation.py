"""Rank the pairs for one problem, from other studies and, by default, from a short probe."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.threads import Progress, serial_blas
from fsrank.data.problem import Problem
from fsrank.errors import InputError, look_up
from fsrank.metamodels import instant, probe
from fsrank.metamodels.base import Metamodel, fit_scaling, scaled
from fsrank.metamodels.knowledge import DatasetIdentity, KnowledgeBase
from fsrank.metamodels.measures import best_first
from fsrank.metamodels.metafeatures.describe import describe
from fsrank.metamodels.metafeatures.sample_hashes import hash_samples
from fsrank.metamodels.metafeatures.subsample import MOST_SAMPLES
from fsrank.metamodels.pick import Pick, pick_from
from fsrank.metamodels.posterior import Prior, posterior, vague_prior
from fsrank.metamodels.registry import METAMODELS
from fsrank.metamodels.starter import starter
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Pair, Protocol, protocol_for
from fsrank.model_selection.result import Evaluation, pair_table

_EFFORT_INSIDE_A_FOLD = 0.35
_FEW_ENOUGH_FEATURES = 5000
_SIMILAR = 5
_SIMILAR_COLUMNS = {
    "dataset": str,
    "starter": bool,
    "distance": float,
    "best_selector": str,
    "best_classifier": str,
}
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
    pick: Pick | None
    evaluation: Evaluation | None
    method: str
    is_far_above_chance: bool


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
    """The problem's own study is left out. Whether there is signal is the caller's to ask."""
    model = chosen_model(model, probe_repeats)
    knowledge, protocol = version.knowledge, version.knowledge.protocol
    if problem.numeric and model != probe.NAME:
        raise InputError(
            f"The {model} metamodel has learned only from classes. For a {protocol.outcome} "
            "outcome, the probe alone ranks the pairs: leave out the model and the repeats."
        )
    evaluation, method, level = None, f"the {model} metamodel", 0.0
    others, similar = np.zeros(0, bool), pl.DataFrame(schema=_SIMILAR_COLUMNS)
    with serial_blas():
        if not problem.numeric:
            others, inputs = _other_studies(problem, knowledge), _instant_inputs(problem, protocol)
            similar, level = _similar(knowledge, others, inputs), instant.level(inputs)
        if model == probe.NAME:
            from fsrank.metamodels.probe_runner import run_probe  # only a probe imports numba

            prior = (
                vague_prior(protocol, problem.n_subjects)
                if problem.numeric
                else _prior(knowledge, others, inputs)
            )
            plan = probe.plan_for(protocol, problem, probe_repeats)
            result, evaluation = run_probe(problem, protocol, prior, plan, seed, threads, progress)
            updated, method = posterior(prior, result), result.description
            seen = {"n_features": result.best_sizes(), "repeats": result.whole_repeats}
            ranking = _ranking(protocol, updated.mean, updated.gaps() | seen)
        elif model == instant.NAME:
            prior = _prior(knowledge, others, inputs)
            ranking = _ranking(protocol, prior.mean, posterior(prior).gaps())
        else:
            merit = _merit(METAMODELS[model], problem, version, others, threads)
            ranking = _ranking(protocol, merit, {})
    learned_from = list(compress(knowledge.datasets, others))
    return Ranking(
        ranking=ranking,
        similar=similar,
        protocol=protocol.name,
        model=model,
        learned_from=len(learned_from),
        own_datasets=sum(not known.starter for known in learned_from),
        left_out=[known.name for known in compress(knowledge.datasets, ~others)],
        pick=pick_from(ranking, protocol),
        evaluation=evaluation,
        method=method,
        is_far_above_chance=_is_far_above_chance(problem, level),
    )


def probed_ranking(
    problem: Problem,
    knowledge: KnowledgeBase | None,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Ranking:
    """What `recommend` gives at its defaults. Only classes need the `knowledge`."""
    if problem.numeric or knowledge is None:
        knowledge = starter(protocol_for(problem.outcome.kind)).knowledge
    version = ModelVersion(knowledge)
    return recommend_pairs(problem, version, seed=seed, threads=threads, progress=progress)


def instant_order(
    problem: Problem, knowledge: KnowledgeBase, leave_out: tuple[str, ...] = ()
) -> list[Pair]:
    """Best first. The study of any name or fingerprint in `leave_out` is left out too."""
    others = _other_studies(problem, knowledge, leave_out)
    with serial_blas():
        inputs = _instant_inputs(problem, knowledge.protocol, _EFFORT_INSIDE_A_FOLD)
        merit = _prior(knowledge, others, inputs).mean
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


def _instant_inputs(problem: Problem, protocol: Protocol, effort: float = 1) -> Floats:
    names = instant.INSTANT.inputs(protocol)
    described = describe(problem, names, effort)
    return np.array([described[name] for name in names])


def _prior(knowledge: KnowledgeBase, others: Mask, inputs: Floats) -> Prior:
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


def _is_far_above_chance(problem: Problem, level: float) -> bool:
    """Whether the landmarks' mean Gmean is more than luck could give.

    Their features are screened on all samples, which among very many features finds luck too.
    """
    if problem.numeric or problem.X.shape[1] > _FEW_ENOUGH_FEATURES:
        return False
    chance, subjects = 1 / problem.n_classes, min(probe.effective_size(problem), MOST_SAMPLES)
    return level > chance + 3.5 * (chance * (1 - chance) / subjects) ** 0.5


def _ranking(protocol: Protocol, merit: Floats, figures: dict) -> pl.DataFrame:
    pairs = pair_table(protocol.pairs).with_columns(
        pl.lit(figures.get(name), dtype).alias(name) for name, dtype in _FIGURES.items()
    )
    return pairs[best_first(merit)].with_row_index("rank", 1).cast({"rank": pl.Int64})


def _similar(knowledge: KnowledgeBase, others: Mask, inputs: Floats) -> pl.DataFrame:
    """By the root mean square difference of the robustly scaled traits."""
    names = instant.INSTANT.inputs(knowledge.protocol)
    known = instant.traits(knowledge.metafeatures(names)[others])
    this = instant.traits(inputs[None])
    scaling = fit_scaling(known)
    distances = np.sqrt(np.mean((scaled(scaling, known) - scaled(scaling, this)) ** 2, axis=1))
    rows = []
    for nearest in best_first(-distances)[:_SIMILAR]:
        dataset = knowledge.datasets[np.flatnonzero(others)[nearest]]
        best = knowledge.protocol.pairs[dataset.scores.argmax()]
        rows.append((dataset.name, dataset.starter, float(distances[nearest]), *best))
    return pl.DataFrame(rows, _SIMILAR_COLUMNS, orient="row")
