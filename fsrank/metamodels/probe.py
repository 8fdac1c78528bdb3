"""A short cross-validation: every pair at first, then the pairs that are still in contention."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank.data.problem import Problem
from fsrank.metamodels.posterior import Prior, posterior
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.model_selection.protocols import PAPER, Pair, Protocol
from fsrank.model_selection.result import Evaluation

NAME = "probe"

Run = Callable[[int, Mask], Floats]
"""Cross-validates one repeat of the chosen pairs, and gives their curves."""

# Effective sizes. More subjects make each repeat more precise.
_MANY_SUBJECTS, _ENOUGH_FOR_ONE_FOLD = 250, 1000
_LEAST_GAIN = 0.0001

# In fits of one ordinary classifier. They are constants so that no result depends on a clock.
_FOLD_COST, _USUAL_SELECTOR_COST = 6, 5
_SELECTOR_COSTS = {"forest": 40, "svm_rfe": 18, "chi2": 1, "fisher": 1, "moderated": 1}
_CLASSIFIER_COSTS = {"forest": 10}
_USUAL_FEATURES = 2000


@dataclass(frozen=True)
class Plan:
    repeats: int
    """Of every pair."""
    rounds: tuple[float, ...]
    """What each further repeat of the contenders may cost, as a share of one of every pair."""
    one_fold: bool = False
    """Whether every pair is tried on a single fold, in place of whole repeats."""


_USUAL_PLAN = Plan(1, (0.5, 0.3, 0.2))
_PAPER_PLAN = Plan(2, (0.85, 0.3, 0.3, 0.25))  # under an eighth of the protocol's 30 repeats


def plan_for(
    protocol: Protocol, problem: Problem | None = None, repeats: int | None = None
) -> Plan:
    """Without a problem, it is the plan for a small study."""
    usual = _PAPER_PLAN if protocol.name == PAPER.name else _USUAL_PLAN
    if repeats or problem is None:
        return replace(usual, repeats=repeats or usual.repeats)
    subjects = effective_size(problem)
    if subjects >= _ENOUGH_FOR_ONE_FOLD:
        return Plan(1, usual.rounds[1:2], one_fold=True)
    return Plan(1, usual.rounds[:2]) if subjects >= _MANY_SUBJECTS else usual


def effective_size(problem: Problem) -> float:
    """The subjects in a study of equal classes whose Gmean would be as precise."""
    cells = np.unique(np.column_stack([problem.strata, problem.groups]), axis=0)
    subjects = np.unique(cells[:, 0], return_counts=True)[1]
    return len(subjects) ** 2 / float(np.sum(1 / subjects))


def race(prior: Prior, result: ProbeResult, run: Run, plan: Plan) -> ProbeResult:
    """Add the plan's rounds to the `result` of every pair."""
    pairs, n_features = result.protocol.pairs, int(result.sizes.max())
    for share in plan.rounds:
        chosen = _contenders(pairs, n_features, posterior(prior, result).gains(), share)
        if chosen.sum() < 2:
            break
        result = result.extended(chosen, run(len(result.curves), chosen))
    return result


def replay(prior: Prior, evaluation: Evaluation, start: int = 0) -> tuple[ProbeResult, Floats]:
    """Probe on at most half of the stored repeats, and score the pairs on the repeats left over.

    Each `start` begins at other repeats.
    """
    protocol, half = evaluation.protocol, evaluation.repeats // 2
    plan = plan_for(protocol)
    repeats = min(half, plan.repeats)
    plan = Plan(repeats, plan.rounds[: half - repeats])
    curves = np.roll(evaluation.curves[protocol.metric], -start * repeats, axis=0)
    first = ProbeResult(protocol, curves[:repeats], evaluation.sizes)
    result = race(prior, first, lambda repeat, chosen: curves[repeat, chosen], plan)
    return result, curves[len(result.curves) :].mean(axis=0).max(axis=1)


def cost(pairs: tuple[Pair, ...], chosen: Mask, n_features: int = _USUAL_FEATURES) -> float:
    """Of one repeat of the chosen pairs, as a share of one of every pair."""
    by_pair, by_selector, members = _costs(pairs, n_features)
    spent = by_pair @ chosen + by_selector @ (members @ chosen > 0)
    return float(spent / (by_pair.sum() + by_selector.sum()))


def _costs(pairs: tuple[Pair, ...], n_features: int) -> tuple[Floats, Floats, Floats]:
    """Each pair's own cost; each shared cost; and, shared costs by pairs, who shares it."""
    # What reads every feature grows dearer with their number, though not in proportion.
    width = max(1, n_features / _USUAL_FEATURES) ** 0.7
    selectors = np.array([pair.selector for pair in pairs])
    names = [name for name in dict.fromkeys(selectors) if name != "none"]
    fitting = np.array([_CLASSIFIER_COSTS.get(pair.classifier, 1) for pair in pairs])
    shared = [_FOLD_COST, *(_SELECTOR_COSTS.get(name, _USUAL_SELECTOR_COST) for name in names)]
    members = np.array([np.ones(len(pairs)), *(selectors == name for name in names)])
    return np.where(selectors == "none", 2 * width, 1) * fitting, width * np.array(shared), members


def _contenders(pairs: tuple[Pair, ...], n_features: int, gains: Floats, share: float) -> Mask:
    """While the budget lasts, take the pair that promises most for what it adds to the cost."""
    by_pair, by_selector, members = _costs(pairs, n_features)
    left, chosen = share * (by_pair.sum() + by_selector.sum()), np.zeros(len(pairs), bool)
    while True:
        prices = by_pair + (by_selector * (members @ chosen == 0)) @ members
        eligible = ~chosen & (prices <= left) & (gains >= _LEAST_GAIN)
        if not eligible.any():
            return chosen
        best = np.argmax(eligible * gains**2 / prices)
        chosen[best] = True
        left -= prices[best]
