"""Run a probe on a problem."""

from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.threads import Progress, parallel_map
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.metamodels import near_misses
from fsrank.metamodels.posterior import Prior
from fsrank.metamodels.probe import Plan, race
from fsrank.metamodels.probe_result import ProbeResult
from fsrank.model_selection.cross_validation import HeldOut, each_repeat
from fsrank.model_selection.pairs import FoldScorer, methods_of
from fsrank.model_selection.protocols import Protocol
from fsrank.model_selection.result import Evaluation
from fsrank.model_selection.splitters import Split, StratifiedFolds, seed_for

# A probe's repeats are none of those that `evaluate` runs, which is thus a fair check of it.
_FIRST_REPEAT = 1_000_000

_Scored = tuple[Floats, dict[str, Floats]]
"""A repeat's curves as the probe reads them, and those of each of the protocol's metrics."""


def run_probe(
    problem: Problem,
    protocol: Protocol,
    prior: Prior,
    plan: Plan,
    seed: int = 0,
    threads: int | None = None,
    progress: Progress | None = None,
) -> tuple[ProbeResult, Evaluation]:
    """The result, and the plain scores of the repeats in which every pair ran."""
    runner = Runner.of(problem, protocol, seed, threads, progress)
    scorer = runner.scorer
    scored = [runner.one_fold()] if plan.one_fold else runner.repeats(range(plan.repeats), scorer)
    curves, metrics = zip(*scored, strict=True)
    sizes = scorer.sizes_by_pair()
    plain = {name: np.array([each[name] for each in metrics]) for name in metrics[0]}
    first = ProbeResult(protocol, np.array(curves), sizes, plan.one_fold)
    result = race(prior, first, runner.contenders, plan)
    return result, Evaluation(protocol, seed, protocol.pairs, sizes, plain)


@dataclass(frozen=True)
class Runner:
    scorer: FoldScorer
    seed: int
    threads: int | None
    progress: Progress | None

    @classmethod
    def of(
        cls,
        problem: Problem,
        protocol: Protocol,
        seed: int = 0,
        threads: int | None = None,
        progress: Progress | None = None,
    ) -> Runner:
        scorer = FoldScorer.of(problem, protocol, protocol.pairs, methods_of(protocol))
        if scorer.problem.coincidence:
            raise InputError(
                f"No pair can be ranked, since {scorer.problem.coincidence}. "
                "If the batches are no such thing, use --batch none."
            )
        return cls(scorer, seed, threads, progress)

    def repeats(self, repeats: range, scorer: FoldScorer) -> list[_Scored]:
        problem, splits = scorer.problem, self._splits(repeats)
        with each_repeat(problem, splits, scorer, self.threads, self.progress) as results:
            return [self._scored(scorer, held_out) for held_out in results]

    def contenders(self, repeat: int, chosen: Mask) -> Floats:
        scorer = replace(self.scorer, pairs=tuple(compress(self.scorer.pairs, chosen)))
        return self.repeats(range(repeat, repeat + 1), scorer)[0][0]

    def one_fold(self) -> _Scored:
        """With no other folds to run beside it, the threads take a selector each."""
        scorer, split = self.scorer, self._splits(range(1))[0][0]
        tested = replace(scorer, problem=scorer.problem.subset(split.test))

        def of_selector(selector: str) -> _Scored:
            pairs = tuple(pair for pair in scorer.pairs if pair.selector == selector)
            predictions, fit = replace(scorer, pairs=pairs)(split)
            return self._scored(replace(tested, pairs=pairs), HeldOut(predictions[None], [fit]))

        scored = parallel_map(of_selector, scorer.protocol.selectors, self.threads, self.progress)
        curves, metrics = zip(*scored, strict=True)
        joined = {name: np.vstack([each[name] for each in metrics]) for name in metrics[0]}
        return np.vstack(curves), joined

    def _splits(self, repeats: range) -> list[list[Split]]:
        problem, protocol = self.scorer.problem, self.scorer.protocol
        fresh = range(_FIRST_REPEAT + repeats.start, _FIRST_REPEAT + repeats.stop)
        seed = seed_for(problem, protocol.name, self.seed)
        return StratifiedFolds(fresh, seed, protocol.folds).split(problem)

    def _scored(self, scorer: FoldScorer, held_out: HeldOut) -> _Scored:
        problem, metrics = scorer.problem, scorer.summarise(held_out)
        if problem.numeric or not scorer.protocol.pooled:
            return metrics[scorer.protocol.metric], metrics
        margins = near_misses.margins(held_out.predictions[0], problem.y)
        chances = near_misses.hit_chances(margins, len(self.scorer.problem.y))
        return near_misses.expected_gmean(chances, problem.y, problem.weights), metrics
