"""From a selection's column numbers to tables with names."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.analysis.key_feature_result import Evidence
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import Fold
from fsrank.model_selection.scoring import Estimate
from fsrank.wrapper import profiles
from fsrank.wrapper.selection import Selection
from fsrank.wrapper.settings import WRAPPED

_FEATURE_COLUMNS = {
    "classifier": str,
    "rank": int,
    "feature": str,
    "importance": float,
    "confirmed": bool,
    "selection_share": float,
}


@dataclass(frozen=True)
class Tables:
    problem: Problem
    fold: Fold
    selection: Selection

    @property
    def sets(self) -> list[Integers]:
        return [wrapped.features for wrapped in self.selection.wrapped.values()]

    @property
    def chosen(self) -> Integers:
        """The features in any classifier's set, most important first."""
        candidates = self.selection.candidates
        return candidates[np.isin(candidates, np.concatenate(self.sets))]

    def features(self, shares: list[Floats], by_class: pl.DataFrame) -> pl.DataFrame:
        verdict, columns = self.selection.verdict, self.fold.preprocessor.kept
        importances = verdict.importances()
        rows = [
            (
                classifier,
                rank,
                self.problem.features[columns[feature]],
                float(importances[feature]),
                bool(verdict.confirmed[feature]),
                float(share[columns[feature]]),
            )
            for classifier, features, share in zip(WRAPPED, self.sets, shares, strict=True)
            for rank, feature in enumerate(features, start=1)
        ]
        classes = profiles.class_summaries(by_class)
        stand_ins = profiles.stand_ins(self.problem, self.fold, self.chosen)
        return (
            pl.DataFrame(rows, schema=_FEATURE_COLUMNS, orient="row")
            .join(classes, on="feature", maintain_order="left")
            .join(stand_ins, on="feature", maintain_order="left")
        )

    def accuracy(self, nested: list[Estimate], figures: dict[str, Floats]) -> pl.DataFrame:
        return pl.DataFrame(
            {
                "classifier": WRAPPED,
                "nested": [each.balanced_accuracy for each in nested],
                "nested_low": [each.low for each in nested],
                "nested_high": [each.high for each in nested],
                "chance": [each.chance for each in nested],
                **figures,
                "nested_accuracy": [each.accuracy for each in nested],
                "nested_gmean": [each.gmean for each in nested],
                "n_features": [len(features) for features in self.sets],
                "reached_threshold": [w.reached_threshold for w in self.selection.wrapped.values()],
            }
        )

    def recalls(self, nested: list[Estimate]) -> pl.DataFrame:
        rows = [
            (classifier, name, recall)
            for classifier, each in zip(WRAPPED, nested, strict=True)
            for name, recall in zip(self.problem.classes, each.recalls, strict=True)
        ]
        return pl.DataFrame(rows, schema=["classifier", "class", "recall"], orient="row")

    def curves(self) -> pl.DataFrame:
        rows = [
            (classifier, size, accuracy)
            for classifier, wrapped in self.selection.wrapped.items()
            for size, accuracy in enumerate(wrapped.curve.tolist(), start=1)
        ]
        return pl.DataFrame(rows, schema=["classifier", "n_features", "apparent"], orient="row")

    def evidence(self) -> Evidence:
        verdict, candidates = self.selection.verdict, self.selection.candidates
        columns = self.fold.preprocessor.kept[candidates]
        return Evidence(
            candidates=[self.problem.features[column] for column in columns],
            decisions=verdict.decisions()[candidates].tolist(),
            importances=verdict.history(candidates),
            shadows=verdict.shadow_history(),
            values=self.fold.training.columns(self.chosen).standardised().X,
            labels=[self.problem.classes[label] for label in self.problem.y],
        )
