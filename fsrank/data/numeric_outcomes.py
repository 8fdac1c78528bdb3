"""Outcomes that are not classes: a number, or a time with an event."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar, Self

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.errors import InputError, counted

FEWEST_SAMPLES = 10
FEWEST_EVENTS = 5
_SMALLEST_STRATUM = 5
_PARTS = {
    1: ["all"],
    2: ["lower half", "upper half"],
    3: ["lowest third", "middle third", "highest third"],
}


@dataclass(frozen=True, eq=False)
class Continuous:
    values: Floats
    kind: ClassVar[str] = CONTINUOUS

    @property
    def is_known(self) -> Mask:
        return ~np.isnan(self.values)

    @property
    def columns(self) -> dict[str, Any]:
        """As tables show it."""
        return {"observed": self.values}

    @cached_property
    def strata(self) -> Integers:
        """Ranges of the outcome. Each fold gets its share of each."""
        return _ranges(self.values, most=3)

    @property
    def names(self) -> list[str]:
        """Of the strata."""
        return _PARTS[self.strata.max() + 1]

    @property
    def counts(self) -> dict[str, int]:
        return {}

    @property
    def summary(self) -> str:
        low, high = self.values.min(), self.values.max()
        return f"{len(self.values):,} samples with values from {low:g} to {high:g}"

    def subset(self, rows: Integers | Mask) -> Self:
        return type(self)(self.values[rows])

    def differs_within(self, batches: Integers) -> bool:
        return len(np.unique(np.column_stack([batches, self.values]), axis=0)) > len(set(batches))

    def check(self, groups: Integers, lenient: bool) -> None:
        if len(self.values) < FEWEST_SAMPLES and not lenient:
            raise InputError(
                f"A continuous outcome needs at least {FEWEST_SAMPLES} samples that have it, and "
                f"there are {len(self.values)}."
            )
        if not np.ptp(self.values):
            raise InputError(
                f"The outcome is {self.values[0]:g} in every sample, so it cannot be predicted."
            )
        if len(np.unique(groups)) < 2:
            raise InputError("All samples are from one subject, so none can be held out.")


@dataclass(frozen=True, eq=False)
class Survival:
    time: Floats
    event: Mask
    """False where the time is censored."""
    kind: ClassVar[str] = SURVIVAL

    @property
    def is_known(self) -> Mask:
        return ~np.isnan(self.time)

    @property
    def columns(self) -> dict[str, Any]:
        return {"time": self.time, "event": self.event}

    @cached_property
    def strata(self) -> Integers:
        """The censored, the late events and the early ones; or fewer, where some are too few."""
        is_apart = self.event | (np.sum(~self.event) < _SMALLEST_STRATUM)
        strata = np.zeros(len(self.time), np.int64)
        if is_apart.any():
            strata[is_apart] = _ranges(-self.time[is_apart], most=2) + (not is_apart.all())
        return strata

    @property
    def names(self) -> list[str]:
        if not self.event[self.strata == 0].any():
            events = ["late event", "early event"] if self.strata.max() > 1 else ["event"]
            return ["censored", *events]
        return ["long time", "short time"] if self.strata.any() else ["all"]

    @property
    def counts(self) -> dict[str, int]:
        return {"event": int(self.event.sum()), "censored": int((~self.event).sum())}

    @property
    def summary(self) -> str:
        return f"{len(self.time):,} samples with {self.event.sum():,} events"

    def subset(self, rows: Integers | Mask) -> Self:
        return type(self)(self.time[rows], self.event[rows])

    def differs_within(self, batches: Integers) -> bool:
        """Whether some sample is known to outlast another of its batch."""
        first = np.full(batches.max() + 1, np.inf)
        np.minimum.at(first, batches[self.event], self.time[self.event])
        is_tied = ~self.event & (self.time == first[batches])
        return bool(np.any((self.time > first[batches]) | is_tied))

    def check(self, groups: Integers, lenient: bool) -> None:
        n_events, fewest = len(np.unique(groups[self.event])), 1 if lenient else FEWEST_EVENTS
        if n_events < fewest:
            raise InputError(
                f"There are too few events: {counted(n_events, 'subject')} had one, and a "
                f"survival analysis needs at least {FEWEST_EVENTS}. If the wrong value was taken "
                "as the event, name "
                "the right one as in --event status=Dead."
            )
        if not np.ptp(self.time):
            raise InputError(
                f"Every time is {self.time[0]:g}, so there is no order to predict. To compare the "
                "samples with and without the event, give its column as --label."
            )


Numeric = Continuous | Survival


def numeric_outcome(y: Any) -> Numeric:
    """From a dataset's `y`."""
    return Survival(y["time"].copy(), y["event"].copy()) if y.dtype.names else Continuous(y)


def _ranges(values: Floats, most: int) -> Integers:
    """Numbered from the lowest. Equal values share a range, and no range is too small to split."""
    for count in range(most, 1, -1):
        edges = np.quantile(values, np.arange(1, count) / count)
        for side in ("left", "right"):
            ranges = np.searchsorted(edges, values, side)
            if np.bincount(ranges, minlength=count).min() >= _SMALLEST_STRATUM:
                return ranges
    return np.zeros(len(values), np.int64)
