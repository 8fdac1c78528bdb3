"""Zeros that stand for "not quantified" become gaps."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.data.kinds import Kind, is_far_above_zero, most_odd_columns, some_columns
from fsrank.preprocessing.step import Context, Step, percent

_CELLS_SAMPLED = 30_000


@stored("ZerosAsGaps")
@dataclass(frozen=True)
class ZerosAsGaps(Step):
    def __call__(self, X: Floats) -> Floats:
        is_zero = X == 0
        return np.where(is_zero, np.nan, X) if is_zero.any() else X

    @property
    def opens_gaps(self) -> bool:
        return True

    def sentences(self, X: Floats) -> list[str]:
        if not (share := np.mean(X == 0)):
            return []
        return [
            f"Zeros ({percent(share)} of the values) lie far below the other values, so they were "
            "taken as not quantified, like blanks."
        ]


def fit_zeros(X: Floats, context: Context) -> ZerosAsGaps | None:
    applies = context.kind is Kind.INTENSITIES or (context.kind is Kind.LOG and context.logs_too)
    if not applies or not (context.may_have_gaps or not X.all()):
        return None
    return ZerosAsGaps() if zeros_are_gaps(X, context.kind) else None


def zeros_are_gaps(X: Floats, kind: Kind) -> bool:
    """No other value comes near zero or, in raw values, zeros turn up in bright features too."""
    values = some_columns(X, _CELLS_SAMPLED)
    odd = most_odd_columns(values.shape[1])
    if np.any(values < 0, axis=0).sum() > odd:
        return False
    is_near_zero = np.any((values > 0) & (values < 5), axis=0)
    if is_far_above_zero(values[:, ~is_near_zero] if is_near_zero.sum() <= odd else values):
        return True
    if kind is Kind.LOG:
        return False
    least = np.min(values, axis=0, where=values > 0, initial=np.inf)
    has_zeros = np.any(values == 0, axis=0) & np.isfinite(least)
    return bool(has_zeros.sum() > odd and np.median(least[has_zeros]) / 32 > np.sort(least)[odd])
