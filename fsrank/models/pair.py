"""One selector and one classifier as a model, fitted as a protocol fits them in a fold."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.problem import Problem
from fsrank.methods.classifiers.model import Model, log_probabilities
from fsrank.methods.registry import Methods
from fsrank.model_selection.pairs import FoldScorer, View
from fsrank.model_selection.protocols import Protocol
from fsrank.model_selection.splitters import no_split, seed_for
from fsrank.models.fitted import Fitted
from fsrank.preprocessing.pipeline import Preprocessor


@dataclass(frozen=True)
class PairModel:
    preprocessor: Preprocessor
    view: View
    model: Model

    @property
    def selected(self) -> Integers:
        return self.view.of(self.preprocessor.kept)

    def predict(self, X: Floats) -> Floats:
        values = self.view(self.preprocessor(X)).astype(np.float64)
        scores = self.model.scores(values)[0].astype(np.float64)
        return scores if scores.shape[1] == 1 else np.exp(log_probabilities(scores))


def fit_pair(problem: Problem, protocol: Protocol, methods: Methods, seed: int) -> Fitted:
    """The protocol has one pair and one size."""
    (pair,) = protocol.pairs
    scorer = FoldScorer.of(problem, protocol, protocol.pairs, methods)
    fold = scorer.fold(no_split(problem, seed_for(problem, protocol.name, seed)))
    training, view, sizes = scorer.selected(fold, pair.selector)
    model = PairModel(
        fold.preprocessor, view, methods.classifiers[pair.classifier](training, sizes)
    )
    no_repeats = np.empty((0, len(problem.y), problem.n_scores))
    return Fitted(model, np.arange(problem.X.shape[1]), no_repeats)
