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
    has_references: bool = False
    """A panel that was chosen with steady features, so that its own total shows the depth."""
    logs_too: bool = False
    """Whether values of the kind `log` are treated as intensities where they look like logs of
    such. Otherwise they are only filled in and scaled."""


class Step:
    """Fitted, and stored as arrays. What it does to a sample depends on no other sample."""

    def __call__(self, X: Floats) -> Floats:
        raise NotImplementedError

    @property
    def opens_gaps(self) -> bool:
        return False

    def sentences(self, X: Floats) -> list[str]:
        """What it does to these samples, in plain words."""
        return []

    def columns(self, given: Integers) -> Integers:
        """Those of the columns that went in which come out."""
        return given

    def fits(self, n_features: int) -> bool:
        """Whether its arrays suit this many features. Kernels check no bounds."""
        return True


Fit = Callable[[Floats, Context], Step | None]
"""Learns a step from training samples, or gives None where it has nothing to do."""


def percent(share: float) -> str:
    return "under 1%" if share < 0.01 else f"{share:.0%}"
