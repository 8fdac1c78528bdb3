"""Covariates as columns of numbers. They may be text, and may have gaps."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.stored import stored
from fsrank.errors import InputError, listing

_MOST_LEVELS = 30
_MOST_KNOTS = 3
_SAMPLES_A_TERM = 8
_FARTHEST = 5
"""In standard deviations. No model is followed further than this from its training samples."""


@stored("Number", name="name", median="median", deviation="deviation", knots="knots", gaps="gaps")
@dataclass(frozen=True)
class Number:
    """A line that may bend at its `knots`, and a term for being missing if there were `gaps`."""

    name: str
    median: float
    deviation: float
    knots: Floats
    gaps: bool

    def terms(self, column: pl.Series) -> Floats:
        numbers = column.cast(pl.Float64, strict=False)
        if words := column.filter(numbers.is_null()).drop_nulls().to_list():
            raise InputError(f"The covariate {self.name!r} is a number, but has {listing(words)}.")
        values = numbers.to_numpy()
        scores = np.nan_to_num((values - self.median) / self.deviation).clip(-_FARTHEST, _FARTHEST)
        # Halved, so that a penalty holds the bends back more than the line.
        bends = np.maximum(scores[:, None] - self.knots, 0) / 2
        return np.column_stack([scores, bends, *[np.isnan(values)] * self.gaps])


@stored("Category", name="name", levels="levels")
@dataclass(frozen=True)
class Category:
    """A term for each level. A gap, and a level that is rare or new, has none."""

    name: str
    levels: tuple[str, ...]

    def terms(self, column: pl.Series) -> Floats:
        return (np.array(_levels(column), object)[:, None] == np.array(self.levels, object)) * 1.0


@stored("Coding", covariates="covariates")
@dataclass(frozen=True)
class Coding:
    covariates: tuple[Number | Category, ...]

    @property
    def names(self) -> list[str]:
        return [covariate.name for covariate in self.covariates]

    def __call__(self, frame: pl.DataFrame) -> Floats:
        """Samples by terms."""
        return np.hstack([each.terms(frame[each.name]) for each in self.covariates])


def fit_coding(frame: pl.DataFrame, curved: bool = True) -> Coding:
    """If `curved`, numbers bend at as many quantiles as the samples can bear."""
    n_numbers = sum(column.dtype.is_numeric() for column in frame) or 1
    n_knots = min(max(len(frame) // (_SAMPLES_A_TERM * n_numbers) - 1, 0), _MOST_KNOTS) * curved
    return Coding(
        tuple(_number(c, n_knots) if c.dtype.is_numeric() else _category(c) for c in frame)
    )


def is_complete(frame: pl.DataFrame) -> Mask:
    return frame.fill_nan(None).select(pl.all_horizontal(pl.all().is_not_null())).to_numpy()[:, 0]


def _number(column: pl.Series, n_knots: int) -> Number:
    everything = column.cast(pl.Float64).to_numpy()
    values = everything[np.isfinite(everything)]
    has_gaps = len(values) < len(everything)
    if not len(values) or not np.ptp(values):
        return Number(column.name, 0.0, float(np.finfo(float).max), np.empty(0), has_gaps)
    median, deviation = float(np.median(values)), float(values.std())
    knots = np.unique(np.quantile(values, np.arange(1, n_knots + 1) / (n_knots + 1)))
    knots = knots[(values.min() < knots) & (knots < values.max())]
    return Number(column.name, median, deviation, (knots - median) / deviation, has_gaps)


def _category(column: pl.Series) -> Category:
    counts = Counter(filter(None, _levels(column))).most_common(_MOST_LEVELS)
    return Category(column.name, tuple(level for level, count in counts if count > 1))


def _levels(column: pl.Series) -> list[str | None]:
    return column.cast(pl.String).str.strip_chars().str.to_lowercase().to_list()
