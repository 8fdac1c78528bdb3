"""Bring each kind of data to a log scale. Counts and compositions lose their depth on the way."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.stored import stored
from fsrank.data.kinds import LARGEST_VALUE, Kind, is_library, most_odd_columns, some_columns
from fsrank.errors import counted
from fsrank.preprocessing.depth import (
    Anchors,
    count_anchors,
    follows_strata,
    hidden_depths,
    library_sizes,
    shallow,
)
from fsrank.preprocessing.step import Context, Step, percent

# With fewer reads than this, whether a feature is seen at all depends on the depth.
_READS_AT_LIMIT = 3
_SPARSE = 0.4


@stored(
    "Transform",
    kind="kind",
    floor="floor",
    kept="kept",
    by_sample="by_sample",
    anchors="anchors",
    limit="limit",
    signed="signed",
    centred="centred",
)
@dataclass(frozen=True)
class Transform(Step):
    """`floor` stands for zero, on the scale at which the logarithm is taken."""

    kind: Kind
    floor: float
    kept: Integers
    """The features that come out. All of them count towards a sample's total."""
    by_sample: bool = True
    """Whether counts and compositions are divided by their sample's size."""
    anchors: Anchors | None = None
    limit: float = 0.0
    """Counts per million below this are raised to it."""
    signed: Integers | None = None
    """Odd columns among intensities that have negative values, and so are left as they are."""
    centred: bool = True
    """Whether compositions lose their mean log. In sparse ones that would part equal zeros."""

    def __call__(self, X: Floats) -> Floats:
        kept = X if len(self.kept) == X.shape[1] else X.take(self.kept, axis=1)
        if self.kind == Kind.LOG:
            return kept
        if self.kind == Kind.INTENSITIES:
            values = np.maximum(kept, self.floor)
            np.log2(values, out=values)
            if self.signed is not None:
                values[:, self.signed] = kept[:, self.signed]
            return values
        values = np.clip(kept, 0, LARGEST_VALUE)
        if self.by_sample:
            values *= 1e6 / library_sizes(X, self.anchors)[:, None]
        if self.limit:
            np.maximum(values, self.limit, out=values)
        values += self.floor
        np.log2(values, out=values)
        if self.kind == Kind.COMPOSITIONS and self.by_sample and self.centred:
            measured = np.maximum((~np.isnan(values)).sum(axis=1), 1)
            values -= (np.nansum(values, axis=1) / measured)[:, None]
        return values

    def columns(self, given: Integers) -> Integers:
        return given[self.kept]

    def fits(self, n_features: int) -> bool:
        return self.anchors is None or self.anchors.fits(n_features)

    def sentences(self, X: Floats) -> list[str]:
        said = [self._what_is_done()]
        if dropped := 1 - len(self.kept) / X.shape[1]:
            said.append(f"Rarely detected features ({percent(dropped)} of all) were left out.")
        if self.limit:
            said.append(
                "Sequencing depth differs with the outcome, so values that a shallow sample could "
                f"have missed (under {self.limit:,.3g} per million) were all treated alike."
            )
        if self.signed is not None:
            said.append(
                f"Left {counted(len(self.signed), 'feature')} with negative values unlogged."
            )
        return said

    def _what_is_done(self) -> str:
        if self.kind == Kind.LOG:
            return (
                "The values were used without a log transform, as they appeared to be logged, "
                "bounded or centred already."
            )
        if self.kind == Kind.INTENSITIES:
            return "The values were taken as intensities, and log2-transformed."
        start = f"The values were taken as {self.kind}, and"
        if not self.by_sample:
            return f"{start} log2-transformed without dividing by each sample's total."
        if self.kind == Kind.COMPOSITIONS:
            return (
                f"{start} converted to {'centred log-ratios' if self.centred else 'log2 shares'}."
            )
        size = "total" if self.anchors is None else "median ratio to the mean of steady features"
        return (
            f"{start} converted to log2 counts per million, with each sample's depth taken from "
            f"its {size}."
        )


def fit_transform(X: Floats, context: Context) -> Transform:
    """Counts become log counts per million, compositions centred log-ratios, intensities logs."""
    kind, everything = context.kind, np.arange(X.shape[1])
    if kind is Kind.LOG:
        return Transform(kind, 0.0, everything)
    if kind is Kind.INTENSITIES:
        return _for_intensities(X)
    detected, are_counts = X > 0, kind is Kind.COUNTS
    common = _is_common(detected, context.strata)
    kept = everything[common] if common.any() else everything
    # One read, or half the least that each sample detects.
    least = np.ones(len(X)) if are_counts else np.min(X, axis=1, where=detected, initial=np.inf) / 2
    has_total = not are_counts or context.has_references or is_library(X)
    if not (context.normalise and has_total):
        return Transform(kind, _typical(least), kept, by_sample=False)
    anchors = count_anchors(X) if are_counts and not context.has_references else None
    sizes = library_sizes(X, anchors)
    floor = _typical(np.minimum(least, LARGEST_VALUE / 2) * 1e6 / sizes)
    # A panel's total says as much about its markers as about the depth.
    depths = None if context.has_references else np.log2(sizes) if are_counts else hidden_depths(X)
    if depths is None or not follows_strata(depths, context.strata):
        return Transform(kind, floor, kept, anchors=anchors, centred=not is_sparse(detected))
    reads = depths if are_counts else depths + np.log2(sizes)
    limit = _READS_AT_LIMIT * 1e6 / 2 ** shallow(reads)
    above = (limit * sizes / 1e6)[:, None] < X
    common = _is_common(above, context.strata)
    kept = everything[common] if common.any() else kept
    return Transform(
        kind, floor, kept, anchors=anchors, limit=limit, centred=not is_sparse(detected)
    )


def is_sparse(detected: Mask) -> bool:
    return bool(np.count_nonzero(detected) < _SPARSE * detected.size)


def _is_common(detected: Mask, y: Integers) -> Mask:
    """A feature of the smallest class alone must not count as rare, nor a usual one among taxa."""
    smallest_class = np.unique(y, return_counts=True)[1].min()
    share = 0.02 if is_sparse(detected) else 0.1
    return np.asarray(detected.sum(axis=0) >= max(2, min(share * len(y), smallest_class / 2)))


def _typical(floors: Floats) -> float:
    usual = floors[floors < LARGEST_VALUE / 2]
    return max(float(np.median(usual)), 1 / LARGEST_VALUE) if len(usual) else 1.0


def _for_intensities(X: Floats) -> Transform:
    """Negative intensities are noise, and show its size; without them, half the least detected."""
    everything, least = np.arange(X.shape[1]), np.fmin.reduce(X)
    signed = np.flatnonzero(least < 0)
    are_odd = 0 < len(signed) <= most_odd_columns(X.shape[1])
    if are_odd:
        # A stray negative value in a raw intensity does not make its column another sort.
        signed = signed[np.fmax.reduce(X[:, signed]) / 10 < -least[signed]]
    values = some_columns(X)
    negative = values[values < 0] if len(signed) and not are_odd else ()
    if len(negative) > values.size / 1000:
        floor = float(-np.median(np.maximum(negative, -LARGEST_VALUE)))
    else:
        floor = float(np.min(values, where=values > 1 / LARGEST_VALUE, initial=np.inf)) / 2
    floor = max(floor, 1 / LARGEST_VALUE) if np.isfinite(floor) else 1.0
    return Transform(
        Kind.INTENSITIES, floor, everything, signed=signed if are_odd and len(signed) else None
    )
