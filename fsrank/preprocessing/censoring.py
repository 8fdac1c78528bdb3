"""What stands in for a value that is known only to be too low, or too high, to measure."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE, Kind
from fsrank.preprocessing.step import Context, Step


@stored("Censored", lows="lows", highs="highs")
@dataclass(frozen=True)
class Censored(Step):
    """Replaces minus and plus infinity."""

    lows: Floats
    highs: Floats

    def __call__(self, X: Floats) -> Floats:
        if not np.isinf(X).any():
            return X
        return np.where(np.isneginf(X), self.lows, np.where(np.isposinf(X), self.highs, X))

    def fits(self, n_features: int) -> bool:
        return self.lows.shape == self.highs.shape == (n_features,)

    def sentences(self, X: Floats) -> list[str]:
        sides = (("low", "below", np.isneginf(X)), ("high", "above", np.isposinf(X)))
        return [
            f"Values marked as too {word} to measure were set just {side} their feature's range."
            for word, side, cells in sides
            if cells.any()
        ]


def fit_censored(X: Floats, context: Context) -> Censored | None:
    if not context.may_have_gaps:
        return None
    least, greatest = np.fmin.reduce(X), np.fmax.reduce(X)
    if np.any(np.isinf(least) | np.isinf(greatest)):
        measured = np.where(np.isinf(X), np.nan, X)
        least, greatest = np.fmin.reduce(measured), np.fmax.reduce(measured)
    least, greatest = np.clip([least, greatest], -LARGEST_VALUE, LARGEST_VALUE)
    # A feature that was never measured takes the range of all.
    least[np.isnan(least)] = np.nan_to_num(np.fmin.reduce(least))
    greatest[np.isnan(greatest)] = np.nan_to_num(np.fmax.reduce(greatest))
    lows, highs = just_beyond(least, greatest)
    if context.kind is not Kind.LOG:
        # The margin is taken on the log scale that these values are about to be put on.
        positive = least > 1 / LARGEST_VALUE
        logs = just_beyond(np.log2(least[positive]), np.log2(greatest[positive]))
        lows[least == 0] = 0
        lows[positive], highs[positive] = np.exp2(logs)
    return Censored(lows, highs)


def just_beyond(least: Floats, greatest: Floats) -> tuple[Floats, Floats]:
    """A tenth of the range outside it, or 1 where there is no range."""
    margin = np.where(greatest > least, (greatest - least) / 10, 1)
    return least - margin, greatest + margin
