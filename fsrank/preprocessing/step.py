"""What a step of preprocessing is."""

from collections.abc import Callable
from dataclasses import dataclass

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.kinds import Kind


@dataclass(frozen=True)
class Context:
    """What a step may know of the training samples, besides their values."""

    kind: Kind
    strata: Integers
    """Each sample's class."""
    may_have_gaps: bool
    normalise: bool = True


class Step:
    """Fitted, and stored as arrays. What it does to a sample depends on no other sample."""

    def __call__(self, X: Floats) -> Floats:
        raise NotImplementedError

    def columns(self, given: Integers) -> Integers:
        """Those of the columns that went in which come out."""
        return given

    def fits(self, n_features: int) -> bool:
        """Whether its arrays suit this many features. Kernels check no bounds."""
        return True


Fit = Callable[[Floats, Context], Step | None]
"""Learns a step from training samples, or gives None where it has nothing to do."""
