"""From a selection's column numbers to tables with names."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.analysis.key_feature_result import Evidence
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import Fold
from fsrank.wrapper import profiles
from fsrank.wrapper.selection import Selection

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
            for classifier, features, share in zip(
                self.selection.wrapped, self.sets, shares, strict=True
            )
            for rank, feature in enumerate(features, start=1)
        ]
        classes = profiles.class_summaries(by_class)
        stand_ins = profiles.stand_ins(self.problem, self.fold, self.chosen)
        return (
            pl.DataFrame(rows, schema=_FEATURE_COLUMNS, orient="row")
            .join(classes, on="feature", maintain_order="left")
            .join(stand_ins, on="feature", maintain_order="left")
        )

    def accuracy(self, nested: Sequence[Any], figures: dict[str, Floats]) -> pl.DataFrame:
        names = ("nested", "nested_low", "nested_high", "chance", "nested_accuracy", "nested_gmean")
        columns = pl.DataFrame(nested, dict.fromkeys(names, float), orient="row")
        return pl.DataFrame(
            {
                "classifier": list(self.selection.wrapped),
                **columns[:, :4].to_dict(),
                **figures,
                **columns[:, 4:].to_dict(),
                "n_features": [len(features) for features in self.sets],
                "reached_threshold": [w.reached_threshold for w in self.selection.wrapped.values()],
            }
        )

    def recalls(self, recalls: Sequence[dict[str, float]]) -> pl.DataFrame:
        rows = [
            (classifier, name, recall)
            for classifier, by_class in zip(self.selection.wrapped, recalls, strict=True)
            for name, recall in by_class.items()
        ]
        return pl.DataFrame(rows, {"classifier": str, "class": str, "recall": float}, orient="row")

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
            values=profiles.standardised_within_batches(self.fold.training.columns(self.chosen)).X,
            labels=[self.problem.outcome.names[label] for label in self.problem.y],
        )
