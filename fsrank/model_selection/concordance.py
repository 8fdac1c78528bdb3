"""How often, of two samples in one batch, the one with the higher risk has the earlier event."""

from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.compiled import kernel
from fsrank.methods.regressors.curves import uncensored_share


class Concordance(NamedTuple):
    estimate: float
    """NaN if no two samples can be compared."""
    influences: Floats
    """By sample, how far it moves the estimate. Those of two models subtract, for a difference."""

    def variance(self, groups: Integers) -> float:
        """The infinitesimal jackknife over subjects."""
        return float((np.bincount(groups, self.influences) ** 2).sum())


def harrell(time: Floats, event: Mask, risks: Floats, batches: Integers) -> Concordance:
    return _concordance(time, event, event.astype(float), risks, batches)


def uno(time: Floats, event: Mask, risks: Floats, batches: Integers, until: float) -> Concordance:
    """Of events up to a time, weighted so that the result does not depend on the censoring."""
    weights = (event & (time <= until)) / _followed(time, event, batches, time) ** 2
    return _concordance(time, event, weights, risks, batches)


def auc_at(time: Floats, event: Mask, risks: Floats, batches: Integers, at: float) -> Concordance:
    """Between those with an event by a time and those known to outlast it, weighted as by Uno."""
    is_case = event & (time <= at)
    is_known, just_after = is_case | (time > at), np.full(len(time), np.nextafter(at, np.inf))
    followed = _followed(time, event, batches, time) * _followed(time, event, batches, just_after)
    # In a batch of their own, where there is no case, those censored early are in no pair.
    batches = np.where(is_known, batches, -1)
    return _concordance(1.0 - is_case, is_case, is_case / followed, risks, batches)


def _followed(time: Floats, event: Mask, batches: Integers, before: Floats) -> Floats:
    """Each batch has a follow-up of its own. Infinite where none is left, for a weight of 0."""
    shares = np.empty(len(time))
    for batch in np.unique(batches):
        rows = batches == batch
        shares[rows] = uncensored_share(time[rows], event[rows], before[rows])
    return np.where(shares > 0, shares, np.inf)


def _concordance(
    time: Floats, event: Mask, weights: Floats, risks: Floats, batches: Integers
) -> Concordance:
    """A pair counts by the weight of its earlier sample. Censoring at a tie comes later."""
    order = np.lexsort((~event, time, batches))
    keys = np.array([batches, time, event], float)[:, order]
    levels = np.append(0, np.cumsum((keys[:, 1:] != keys[:, :-1]).any(axis=0)))
    ranks, weights = np.unique(risks, return_inverse=True)[1][order], weights[order]
    batches, ones = batches[order].astype(np.int64), np.ones(len(time))
    as_later = _count_before(batches, levels, ranks.max() - ranks, weights)
    backwards = (np.ascontiguousarray(each[::-1]) for each in (batches, levels, ranks, ones))
    as_earlier = _count_before(*backwards)[:, ::-1] * weights
    agreeing, pairs = as_earlier.sum(axis=1)
    if pairs == 0:
        return Concordance(np.nan, np.zeros(len(time)))
    influences = np.empty(len(time))
    influences[order] = np.array([1, -agreeing / pairs]) @ (as_earlier + as_later) / pairs
    return Concordance(float(agreeing / pairs), influences)


@kernel
def _count_before(batches: Integers, levels: Integers, ranks: Integers, weights: Floats) -> Floats:
    """For each sample, the weight of its batch's earlier levels: of lower rank, and in all.

    An equal rank counts half. Fenwick's tree holds the weights by rank, so the time is n log n.
    """
    counts, by_rank = np.zeros((2, len(ranks))), np.zeros(len(ranks))
    tree, added, total = np.zeros(len(ranks) + 1), 0, 0.0
    for sample in range(len(ranks)):
        if batches[sample] != batches[added]:
            tree[:], by_rank[:], added, total = 0, 0, sample, 0.0
        while levels[added] != levels[sample]:
            node = ranks[added] + 1
            while node < len(tree):
                tree[node] += weights[added]
                node += node & -node
            by_rank[ranks[added]] += weights[added]
            added, total = added + 1, total + weights[added]
        node, lower = ranks[sample], by_rank[ranks[sample]] / 2
        while node > 0:
            lower += tree[node]
            node -= node & -node
        counts[0, sample], counts[1, sample] = lower, total
    return counts
