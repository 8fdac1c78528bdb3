"""A short cross-validation: every pair a few times, then the pairs that are still in contention."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank.metamodels.instant import Prior
from fsrank.metamodels.posterior import posterior
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.model_selection.protocols import Pair, Protocol
from fsrank.model_selection.result import Evaluation

NAME = "probe"

Run = Callable[[range, list[Pair]], Evaluation]
"""Cross-validates these repeats of these pairs."""

_LEAST_CHANCE = 0.02
# In fits of one ordinary classifier. They are constants so that no result depends on a clock.
_FOLD_COST = 1
_SELECTOR_COSTS = {"forest": 22, "elastic_net": 15, "svm_rfe": 13}
_CLASSIFIER_COSTS = {"forest": 5}


@dataclass(frozen=True)
class Plan:
    repeats: int
    """Of every pair."""
    effort: float
    """What the contenders may then cost, in repeats of every pair."""
    rounds: int
    """The most repeats that they get."""


# Under `paper`, a probe costs under an eighth of the 30 repeats.
PLANS = {"paper": Plan(3, 0.2, 4), "standard": Plan(2, 1.0, 2)}


def plan_for(protocol: Protocol, repeats: int | None = None) -> Plan:
    plan = PLANS.get(protocol.name, PLANS["standard"])
    scale = (repeats or plan.repeats) / plan.repeats
    return Plan(repeats or plan.repeats, scale * plan.effort, plan.rounds)


def probe(prior: Prior, protocol: Protocol, run: Run, plan: Plan) -> ProbeResult:
    pairs = protocol.pairs
    result = ProbeResult.of(run(range(plan.repeats), list(pairs)))
    effort = plan.effort * cost(pairs, np.ones(len(pairs), bool))
    for repeat in range(plan.repeats, plan.repeats + plan.rounds):
        chosen = _contenders(pairs, posterior(prior, result).chances(), effort)
        if chosen.sum() < 2:
            break
        effort -= cost(pairs, chosen)
        later = run(range(repeat, repeat + 1), [pairs[index] for index in np.flatnonzero(chosen)])
        result = result.extended(later)
    return result


def replay(prior: Prior, evaluation: Evaluation, start: int = 0) -> tuple[ProbeResult, Floats]:
    """Probe on at most half of the stored repeats, and score the pairs on the repeats left over.

    Each `start` begins at other repeats.
    """
    protocol, half = evaluation.protocol, evaluation.repeats // 2
    plan = plan_for(protocol, min(half, plan_for(protocol).repeats))
    plan = replace(plan, rounds=min(plan.rounds, half - plan.repeats))
    curves = np.roll(evaluation.curves["gmean"], -start * plan.repeats, axis=0)

    def run(repeats: range, pairs: list[Pair]) -> Evaluation:
        rows = [evaluation.pairs.index(pair) for pair in pairs]
        kept = {"gmean": curves[repeats][:, rows]}
        return Evaluation(protocol, evaluation.seed, tuple(pairs), evaluation.sizes[rows], kept)

    result = probe(prior, protocol, run, plan)
    return result, curves[len(result.curves) :].mean(axis=0).max(axis=1)


def cost(pairs: tuple[Pair, ...], chosen: Mask) -> int:
    """Of one repeat of the chosen pairs. A selector is paid for once."""
    running = [pairs[index] for index in np.flatnonzero(chosen)]
    selecting = sum(_SELECTOR_COSTS.get(name, 0) for name in {pair.selector for pair in running})
    fitting = sum(_CLASSIFIER_COSTS.get(pair.classifier, 1) for pair in running)
    return _FOLD_COST + selecting + fitting


def _contenders(pairs: tuple[Pair, ...], chances: Floats, effort: float) -> Mask:
    """The likeliest first. A pair joins if its chance is above its share of a repeat's cost."""
    full_repeat = cost(pairs, np.ones(len(pairs), bool))
    chosen, spent = np.zeros(len(pairs), bool), _FOLD_COST
    for index in np.argsort(-chances, kind="stable")[: np.sum(chances >= _LEAST_CHANCE)]:
        chosen[index] = True
        total = cost(pairs, chosen)
        if total <= effort and chances[index] >= (total - spent) / full_repeat:
            spent = total
        else:
            chosen[index] = False
    return chosen
