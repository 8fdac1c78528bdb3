"""Survival over time: Kaplan and Meier's estimate, and Breslow's baseline for a Cox model."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.stored import stored

Z_95 = 1.959964


class KaplanMeier(NamedTuple):
    """By distinct time, whether of an event or of censoring."""

    times: Floats
    at_risk: Integers
    survival: Floats
    low: Floats
    high: Floats
    """A 95% interval, from Greenwood's variance on the scale of log(-log(survival))."""

    def at(self, times: Floats | float) -> Floats:
        """The survival, and the ends of its interval. Unknown after the last sample was seen."""
        steps = np.insert([self.survival, self.low, self.high], 0, 1.0, axis=1)
        values = steps[:, np.searchsorted(self.times, times, side="right")]
        return np.where((times > self.times[-1]) & (self.survival[-1] > 0), np.nan, values)

    def at_risk_at(self, times: Floats) -> Integers:
        return np.append(self.at_risk, 0)[np.searchsorted(self.times, times)]


@stored("Baseline", times="times", cumulative_hazard="cumulative_hazard")
@dataclass(frozen=True)
class Baseline:
    """Of a sample whose risk, a log hazard ratio, is 0. The last time ends the follow-up."""

    times: Floats
    cumulative_hazard: Floats

    def survival(self, risks: Floats, times: Floats) -> Floats:
        """Samples by times. NaN past the end of follow-up, where nothing is known."""
        hazard = np.append(0, self.cumulative_hazard)[np.searchsorted(self.times, times, "right")]
        hazard[np.asarray(times) > self.times[-1]] = np.nan
        return np.exp(-np.exp(np.minimum(risks, 300))[..., None] * hazard)


def kaplan_meier(time: Floats, event: Mask) -> KaplanMeier:
    times, events, at_risk = _risk_table(time, event)
    survival = np.cumprod(1 - events / at_risk)
    with np.errstate(divide="ignore", invalid="ignore"):
        variance = np.cumsum(events / (at_risk * (at_risk - events)))
        widening = np.exp(Z_95 * np.sqrt(variance) / -np.log(survival))
        low, high = survival**widening, survival ** (1 / widening)
    return KaplanMeier(times, at_risk.astype(int), survival, low, high)


def breslow(time: Floats, event: Mask, risks: Floats) -> Baseline:
    times, events, at_risk = _risk_table(time, event, np.exp(risks))
    is_kept = (events > 0) | (times == times[-1])
    return Baseline(times[is_kept], np.cumsum(events / at_risk)[is_kept])


def uncensored_share(time: Floats, event: Mask, before: Floats | float) -> Floats:
    """The chance of being followed until just `before`. At a tie, events precede censoring."""
    times, events, at_risk = _risk_table(time, event)
    censored = at_risk - events - np.append(at_risk[1:], 0)
    shares = np.cumprod(1 - censored / np.maximum(at_risk - events, 1))
    return np.append(1.0, shares)[np.searchsorted(times, before)]


def _risk_table(
    time: Floats, event: Mask, hazards: Floats | None = None
) -> tuple[Floats, Floats, Floats]:
    times, places = np.unique(time, return_inverse=True)
    at_risk = np.bincount(places, hazards)[::-1].cumsum(dtype=float)[::-1]
    return times, np.bincount(places, event).astype(float), at_risk
