"""What to expect in one new batch, from the figures of the batches that were left out in turn."""

from collections.abc import Iterable

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Texts
from fsrank.model_selection.assessment import AnyAssessment, figure_table
from fsrank.model_selection.intervals import LEVEL, Interval, Z

_FEWEST_BATCHES = 3
_SHARES = (lambda x: np.arcsin(np.sqrt(x)), lambda x: np.sin(np.clip(x, 0, np.pi / 2)) ** 2)
_UNEXPLAINED = (lambda x: -np.log(1 + 1e-12 - x), lambda x: 1 - np.exp(-x))


def batch_table(assessments: Iterable[AnyAssessment], batches: Texts) -> pl.DataFrame:
    """Each model's figures in each batch."""
    tables = [
        figure_table([(part, part.figures)]).select(
            "model",
            "tested_on",
            pl.lit(batch).alias("batch"),
            pl.lit(len(part.samples), pl.Int64).alias("n_samples"),
            "metric",
            "estimate",
            "low",
            "high",
        )
        for assessment in assessments
        for batch, part in assessment.by_batch(batches).items()
    ]
    return pl.concat(tables) if tables else pl.DataFrame()


def in_a_new_batch(assessment: AnyAssessment, batches: Texts) -> dict[str, Interval]:
    """By metric: the mean over the batches and, from three, a prediction interval for another."""
    parts = [part.figures for part in assessment.by_batch(batches).values()]
    return {
        metric: prediction_interval(figures, metric)
        for metric in assessment.figures
        if (figures := [part[metric] for part in parts if metric in part])
    }


def prediction_interval(figures: list[Interval], metric: str = "auc") -> Interval:
    """Student's interval for one more batch, on a scale where low and high figures vary alike."""
    from scipy.special import stdtrit

    count, mean = len(figures), float(np.mean([figure.estimate for figure in figures]))
    if count < _FEWEST_BATCHES:
        return Interval(mean, None, None)
    there, back = _UNEXPLAINED if metric == "r2" else _SHARES
    centres, lows, highs = there(np.array(figures, float)).T
    # Batches that happen to agree are no surer than their own samples make them.
    sampling = np.mean(((highs - lows) / (2 * Z)) ** 2)
    spread = np.sqrt(max(centres.var(ddof=1), sampling / 2) * (1 + 1 / count))
    reach = stdtrit(count - 1, (1 + LEVEL) / 2) * spread
    low, high = back(centres.mean() + np.array([-reach, reach]))
    return Interval(mean, min(float(low), mean), max(float(high), mean))
