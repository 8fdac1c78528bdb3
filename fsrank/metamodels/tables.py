"""Held-out predictions, summarised as the tables that a repository keeps."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np
import polars as pl
from scipy import stats

from fsrank._runtime.arrays import Floats
from fsrank.metamodels import measures
from fsrank.model_selection.protocols import Pair
from fsrank.model_selection.result import pair_table


@dataclass(frozen=True, eq=False)
class Trial:
    """One metamodel's predictions for held-out datasets, under one scheme."""

    metamodel: str
    scheme: str
    datasets: list[str]
    predicted: Floats
    """Rounds by datasets by pairs."""
    scores: Floats
    """The truth: one round that stands for all, or each round's own."""
    expected_gaps: Floats | None = None
    """Datasets by pairs, in the first round, if the metamodel gives more than an order."""

    @cached_property
    def losses(self) -> Floats:
        """Datasets by pairs tried."""
        return measures.loss_curve(self.predicted, self.scores).mean(axis=0)

    @cached_property
    def figures(self) -> pl.DataFrame:
        """A row a dataset, with its mean over the rounds."""
        rounds = np.ma.masked_invalid(measures.spearman(self.predicted, self.scores))
        return pl.DataFrame(
            {
                "dataset": self.datasets,
                "metamodel": self.metamodel,
                "scheme": self.scheme,
                "spearman": pl.Series(rounds.mean(axis=0).filled(np.nan), nan_to_null=True),
                "plc": measures.plc(self.losses),
            }
        )


def recommendations(trial: Trial, pairs: tuple[Pair, ...]) -> pl.DataFrame:
    order = measures.best_first(trial.predicted[0])
    gaps = np.full(order.shape, np.nan) if trial.expected_gaps is None else trial.expected_gaps
    return pair_table(pairs)[order.ravel()].select(
        pl.Series("dataset", trial.datasets).gather(np.arange(order.size) // len(pairs)),
        pl.lit(trial.metamodel).alias("metamodel"),
        pl.Series("rank", np.tile(np.arange(1, len(pairs) + 1), len(order))),
        *Pair._fields,
        pl.Series("expected_gap", np.take_along_axis(gaps, order, 1).ravel(), nan_to_null=True),
    )


def loss_curve(trial: Trial) -> pl.DataFrame:
    losses = trial.losses.mean(axis=0)
    return pl.DataFrame(
        {
            "metamodel": trial.metamodel,
            "scheme": trial.scheme,
            "pairs_tried": np.arange(1, len(losses) + 1),
            "loss": losses,
        }
    )


def summary(evaluations: pl.DataFrame) -> pl.DataFrame:
    """Each metamodel's mean figures, with their standard errors over datasets."""
    figures = [
        figure
        for metric in (pl.col("spearman"), pl.col("plc"))
        for figure in (metric.mean(), (metric.std() / metric.count().sqrt()).name.suffix("_se"))
    ]
    return evaluations.group_by("metamodel", "scheme", maintain_order=True).agg(
        pl.len().cast(pl.Int64).alias("n_datasets"), *figures
    )


def paired_tests(trials: list[Trial]) -> pl.DataFrame:
    """The paper's tests between all metamodels. A scheme and metric make one family for Holm."""
    rows = []
    for a, b in combinations(trials, 2):
        if a.scheme != b.scheme:
            continue
        both = a.figures.join(b.figures, on="dataset", maintain_order="left")
        for metric, test in (("spearman", "paired_t"), ("plc", "wilcoxon")):
            differences = (both[metric] - both[f"{metric}_right"]).drop_nulls().to_numpy()
            rows.append(
                {
                    "scheme": a.scheme,
                    "metric": metric,
                    "test": test,
                    "metamodel_a": a.metamodel,
                    "metamodel_b": b.metamodel,
                    "n_datasets": len(differences),
                    "mean_difference": differences.mean() if len(differences) else None,
                    "p_value": _p_value(test, differences.round(12)),
                }
            )
    p_value = pl.col("p_value")
    stepped = (p_value * (pl.len() - pl.int_range(pl.len()))).cum_max().clip(upper_bound=1)
    return pl.DataFrame(rows, schema_overrides={"mean_difference": pl.Float64}).with_columns(
        p_holm=stepped.over("scheme", "metric", order_by=p_value)
    )


def _p_value(test: str, differences: Floats) -> float:
    if len(differences) < 2 or not differences.any():
        return 1.0
    if test == "wilcoxon":
        # Left to choose, SciPy meets ties in a small sample with a slow permutation test.
        unequal = differences[differences != 0]
        method = "exact" if len(unequal) <= 25 else "approx"
        return float(stats.wilcoxon(unequal, method=method).pvalue)
    if np.ptp(differences) == 0:  # t is undefined, so the signs alone speak
        return 0.5 ** (len(differences) - 1)
    return float(stats.ttest_1samp(differences, 0).pvalue)
