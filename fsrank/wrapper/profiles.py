"""Where a key feature is high, where it is detected, and what could stand in for it."""

from collections.abc import Callable

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import Kind
from fsrank.data.problem import Problem
from fsrank.methods.forest.ranks import averaged, rank_columns
from fsrank.methods.selectors.kruskal import kruskal
from fsrank.methods.selectors.score_test import rank_score_test
from fsrank.methods.training import Training
from fsrank.model_selection.folds import Fold

CLOSE_CORRELATION = 0.8
_CORRELATES_NAMED = 5


def by_class(problem: Problem, fold: Fold, chosen: Integers) -> pl.DataFrame:
    """`effect` is the class's mean less the mean of the class means, in standard deviations.

    The strata of another outcome, such as its thirds, stand for classes.
    """
    columns = fold.preprocessor.kept[chosen]
    raw = problem.X[:, columns]
    zero_is_unseen = problem.kind is not Kind.LOG or np.nanmin(problem.X) == 0
    is_detected = raw > 0 if zero_is_unseen else ~np.isnan(raw)
    effects = standardised_within_batches(fold.training.columns(chosen)).moments.means
    rates = np.array([is_detected[problem.y == label].mean(axis=0) for label in fold.classes])
    return pl.DataFrame(
        {
            "feature": [problem.features[column] for column in columns for _ in fold.classes],
            "class": [problem.outcome.names[label] for _ in columns for label in fold.classes],
            "effect": effects.T.ravel(),
            "detection_rate": rates.T.ravel(),
        },
        schema_overrides={"feature": pl.String, "class": pl.String},
    )


def class_summaries(classes: pl.DataFrame) -> pl.DataFrame:
    name, effect = pl.col("class"), pl.col("effect")
    percent = (100 * pl.col("detection_rate")).round().cast(pl.Int64)
    highest, lowest = name.get(effect.arg_max()), name.get(effect.arg_min())
    return classes.group_by("feature", maintain_order=True).agg(
        direction=pl.format("high in {}, low in {}", highest, lowest),
        detection=pl.format("{} {}%", name, percent).str.join(", "),
    )


def stand_ins(problem: Problem, fold: Fold, chosen: Integers) -> pl.DataFrame:
    """Each feature's close correlates, and how many others separate the classes about as well.

    That is: with a rank correlation ratio no more than one standard error below its own. Ranks
    are taken within batches, whose levels would otherwise make all features correlate.
    """
    names = np.array(problem.features, dtype=object)[fold.preprocessor.kept]
    ranked = _within_batches(fold.training, lambda X: averaged(rank_columns(X)) - np.float32(0.5))
    ranks = ranked.X
    ranks = ranks / np.maximum(np.linalg.norm(ranks, axis=0), 1e-30)
    statistic = rank_score_test if problem.numeric else kruskal
    separation = np.sqrt(statistic(ranked, 0) / (len(ranks) - 1))
    rows = []
    for feature, correlations in zip(chosen, ranks[:, chosen].T @ ranks, strict=True):
        correlations[feature] = 0
        close = np.flatnonzero(np.abs(correlations) >= CLOSE_CORRELATION)
        closest = close[np.argsort(-np.abs(correlations[close]))[:_CORRELATES_NAMED]]
        error = (1 - separation[feature] ** 2) / np.sqrt(problem.n_subjects) + 1e-6
        as_good = np.count_nonzero(separation >= separation[feature] - error) - 1
        named = ", ".join(f"{names[other]} ({correlations[other]:.2f})" for other in closest)
        rows.append((names[feature], named, len(close), int(as_good)))
    schema = {"feature": str, "correlates": str, "n_correlates": int, "n_about_as_good": int}
    return pl.DataFrame(rows, schema=schema, orient="row")


def standardised_within_batches(training: Training) -> Training:
    return _within_batches(training, lambda X: X - X.mean(axis=0)).standardised


def _within_batches(training: Training, change: Callable[[Floats], Floats]) -> Training:
    X = np.empty_like(training.X)
    for batch in np.unique(training.batch_codes):
        rows = training.batch_codes == batch
        X[rows] = change(training.X[rows])
    return training.with_values(X)
