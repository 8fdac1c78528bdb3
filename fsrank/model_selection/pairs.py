"""Cross-validate the pairs of a protocol. A fold is scaled once, and ranked once a selector."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.errors import InputError
from fsrank.methods.registry import METHODS, PAPER_METHODS, Methods
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training
from fsrank.model_selection.cross_validation import HeldOut, each_repeat
from fsrank.model_selection.folds import Fold, prepare_fold
from fsrank.model_selection.metrics import all_metrics, gmean
from fsrank.model_selection.numeric_scoring import numeric_scorer
from fsrank.model_selection.protocols import Pair, Protocol, protocol_for
from fsrank.model_selection.result import Evaluation
from fsrank.model_selection.splitters import (
    Split,
    StratifiedFolds,
    seed_for,
)
from fsrank.preprocessing.scaling import Scaling


def methods_of(protocol: Protocol) -> Methods:
    return METHODS[protocol.outcome] if protocol.standardised else PAPER_METHODS


@dataclass(frozen=True)
class View:
    """The features that a selector kept, or None for all, as its classifiers take them."""

    best: Integers | None
    scaling: Scaling | None

    def of(self, values: Any) -> Any:
        return values if self.best is None else values.take(self.best, axis=-1)

    def __call__(self, X: Floats) -> Floats:
        return self.of(X) if self.scaling is None else self.scaling(self.of(X))


def score_pairs(
    problem: Problem,
    protocol: Protocol,
    repeats: range,
    *,
    seed: int = 0,
    threads: int | None = None,
    pairs: Sequence[Pair] | None = None,
    progress: Progress | None = None,
    methods: Methods | None = None,
) -> Evaluation:
    """A repeat gives the same scores whichever other repeats and pairs run with it."""
    if not repeats:
        raise InputError("The number of repeats must be 1 or more.")
    scorer = FoldScorer.of(
        problem, protocol, tuple(pairs or protocol.pairs), methods or methods_of(protocol)
    )
    problem = scorer.problem
    if problem.coincidence:
        raise InputError(
            f"No pair can be ranked, since {problem.coincidence}. "
            "If the batches are no such thing, use --batch none."
        )
    splitter = StratifiedFolds(repeats, seed_for(problem, protocol.name, seed), protocol.folds)
    with each_repeat(problem, splitter.split(problem), scorer, threads, progress) as results:
        by_repeat = [scorer.summarise(held_out) for held_out in results]
    curves = {name: np.array([each[name] for each in by_repeat]) for name in by_repeat[0]}
    return Evaluation(protocol, seed, scorer.pairs, scorer.sizes_by_pair(), curves)


@dataclass(frozen=True)
class FoldScorer:
    problem: Problem
    protocol: Protocol
    pairs: tuple[Pair, ...]
    methods: Methods

    @classmethod
    def of(
        cls, problem: Problem, protocol: Protocol, pairs: tuple[Pair, ...], methods: Methods
    ) -> FoldScorer:
        """A protocol that takes the values as they are allows for nothing else either."""
        if protocol.outcome != problem.outcome.kind:
            named = protocol_for(problem.outcome.kind).name
            raise InputError(
                f"{problem.name} is scored by the {named} protocol, not {protocol.name}."
            )
        if not protocol.by_kind:
            problem = replace(problem.unadjusted(), groups=problem.stated_groups)
        return cls(problem, protocol, pairs, methods)

    def fold(self, split: Split) -> Fold:
        by_kind = self.protocol.by_kind
        kind = self.problem.kind if by_kind else Kind.LOG
        return prepare_fold(
            self.problem, split, kind, self.protocol.balanced, by_kind, adjust=by_kind
        )

    @cached_property
    def sizes(self) -> Integers:
        return np.unique(np.minimum(self.protocol.sizes, self.problem.X.shape[1]))

    def sizes_by_pair(self) -> Integers:
        selects = [self.methods.selectors[pair.selector] is not None for pair in self.pairs]
        return np.where(np.array(selects)[:, None], self.sizes, self.problem.X.shape[1])

    def __call__(self, split: Split) -> tuple[Floats, Floats | None]:
        """Test samples by pairs by sizes: class scores if pooled, else classes and their Gmean."""
        fold = self.fold(split)
        shape = (len(self.pairs), len(self.sizes), len(split.test), fold.n_scores)
        results = np.empty(shape if self.protocol.pooled else shape[:-1])
        for selector in dict.fromkeys(pair.selector for pair in self.pairs):
            if self.methods.selectors[selector] is None:
                # A new one forgets the selectors' statistics, each as large as the matrix.
                fold = replace(fold, training=replace(fold.training))
            for row, scores in self._class_scores(fold, selector):
                results[row] = scores if self.protocol.pooled else scores.argmax(axis=-1)
        fold_gmean = None if self.protocol.pooled else gmean(self.problem.y[split.test], results)
        return np.moveaxis(results, 2, 0), fold_gmean

    def summarise(self, repeat: HeldOut) -> dict[str, Floats]:
        if not self.protocol.pooled:
            return {"gmean": np.mean(repeat.fits, axis=0)}
        scores = np.ascontiguousarray(np.moveaxis(repeat.predictions[0], 0, 2))
        if outcome := self.problem.numeric:
            scorer = numeric_scorer(outcome, self.problem.groups, self.problem.batch_codes)
            return scorer.metrics(scores[..., 0])
        return all_metrics(self.problem.y, scores, self.problem.batch_codes)

    def selected(self, fold: Fold, selector: str) -> tuple[Training, View, Integers]:
        """What classifiers are fitted on, and at which sizes. Without selection, there is one."""
        training, sizes, best = fold.training, self.sizes, None
        select = self.methods.selectors[selector]
        if select is None or len(fold.classes) == 1 < fold.n_scores:
            sizes = np.array([training.X.shape[1]])
        else:
            best = best_features(select(training, sizes[-1]), sizes[-1], training)
            training, sizes = training.columns(best), np.minimum(sizes, len(best))
        if self.protocol.standardised:
            return training.standardised, View(best, training.standardiser), sizes
        return training, View(best, None), sizes

    def _class_scores(self, fold: Fold, selector: str) -> Iterator[tuple[int, Floats]]:
        """The row and scores of each pair with this selector."""
        training, view, sizes = self.selected(fold, selector)
        X_test = view(fold.X_test)
        for row, pair in enumerate(self.pairs):
            if pair.selector == selector:
                scores = self.methods.classifiers[pair.classifier](training, sizes).scores(X_test)
                yield row, fold.for_all_classes(scores)
