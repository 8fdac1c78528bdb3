"""What the wrapper reads from a model's scores, and how it judges that, by type of outcome."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.problem import Problem
from fsrank.methods.training import Training
from fsrank.model_selection.intervals import effective_size
from fsrank.model_selection.metrics import balanced_accuracy
from fsrank.model_selection.numeric_scoring import numeric_scorer
from fsrank.model_selection.scoring import Scorer


@dataclass(frozen=True)
class ClassJudge:
    training: Training
    metric = "balanced_accuracy"
    wrapped = ("naive_bayes", "lda", "forest")
    """The classifiers that each get a set of their own."""

    @property
    def n_subjects(self) -> float:
        training = self.training
        return effective_size(1 / training.class_sizes[training.y], training.groups)

    def read(self, scores: Floats, classes: Integers) -> Any:
        """The likeliest of the `classes` that the model was fitted on."""
        return classes[scores.argmax(axis=-1)]

    def scores(self, predicted: Any, weights: Floats | float = 1.0) -> Floats:
        return balanced_accuracy(self.training.y, predicted, weights)

    def nested(
        self, problem: Problem, predicted: Any
    ) -> tuple[list[float | None], dict[str, float]]:
        """The score with its interval, chance, accuracy and Gmean; and each class's recall."""
        each = Scorer.of(problem).estimate(predicted)
        figures = (
            each.balanced_accuracy,
            each.low,
            each.high,
            each.chance,
            each.accuracy,
            each.gmean,
        )
        return list(figures), dict(zip(problem.classes, each.recalls, strict=True))


class NumericJudge:
    wrapped = ("ridge", "forest")

    def __init__(self, training: Training) -> None:
        assert training.outcome is not None
        self._scorer = numeric_scorer(training.outcome, training.groups, training.batch_codes)
        self.metric = self._scorer.metric
        self.n_subjects = effective_size(np.ones(len(training.y)), training.groups)

    def read(self, scores: Floats, _classes: Integers) -> Any:
        return scores[..., 0]

    def scores(self, predicted: Any, _weights: Floats | float = 1.0) -> Floats:
        """Where no two samples can be compared, every prediction is as good as chance."""
        if not self._scorer.can_compare:
            return np.full(predicted.shape[:-1], self._scorer.chance)
        return self._scorer.metrics(predicted)[self.metric]

    def nested(
        self, _problem: Problem, predicted: Any
    ) -> tuple[list[float | None], dict[str, float]]:
        scorer = self._scorer
        score = scorer.score(predicted) if scorer.can_compare else [None] * 3
        return [*score, scorer.chance, None, None], {}


def judge_for(training: Training) -> ClassJudge | NumericJudge:
    return ClassJudge(training) if training.outcome is None else NumericJudge(training)
