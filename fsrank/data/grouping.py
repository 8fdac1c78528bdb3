"""Which samples belong together: those of one subject, and replicates that nobody named."""

import hashlib
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Texts
from fsrank.data.dataset import Dataset
from fsrank.data.likeness import Neighbours, neighbours
from fsrank.data.options import is_none
from fsrank.errors import counted, listing

_COLUMNS_GLIMPSED = 256
_FALSE_SETS = 0.05
Pairs = list[tuple[int, int]]


@dataclass(frozen=True)
class Rule:
    """When a few samples that are one another's nearest are replicates.

    They lie within `gap` times the distance to the next sample, and a sample has so wide a gap by
    at most this `chance`. There are at least `n_sets` such sets, of at most `size` samples each,
    and they hold this `share` of all samples.
    """

    gap: float
    chance: float
    size: int
    n_sets: int = 1
    share: float = 0.0


# One tight set of many samples may be a rare subtype, but dozens of small ones are the design.
_NEAR_COPIES = Rule(gap=0.4, chance=1e-4, size=4)
_REPLICATED_DESIGNS = (
    Rule(gap=0.45, chance=0.02, size=16, n_sets=6, share=0.5),
    Rule(gap=0.65, chance=0.01, size=6, n_sets=8, share=0.25),
    Rule(gap=0.9, chance=0.15, size=6, n_sets=8, share=0.5),
)


def sample_groups(data: Dataset) -> tuple[Integers, list[str]]:
    """Number the samples so that those which no split may separate share a number."""
    named = _pairs_within(data.subjects)
    groups = _joined(np.arange(len(data.X)), named)
    copies, notes = _identical_samples(data.X), []
    if copies:
        groups = _joined(groups, copies)
        notes.append(
            f"Found {counted(len(copies), 'sample')} equal to another in every value; no split "
            "separates them."
        )
    largest = max(rule.size for rule in _REPLICATED_DESIGNS)
    near = None if is_none(data.options.subject) else neighbours(data.X, _partitions(data), largest)
    if near is None:
        return numbered_by_first_appearance(groups), notes
    if not named and (column := _column_of_subjects(data, near)):
        named = _pairs_within(data.texts(column))
        groups = _joined(groups, named)
        notes.append(
            f"Samples that share a value of {column!r} are far more alike than others, so they "
            "count as one subject, and no split separates them. --subject none turns this off."
        )
    rules = (_NEAR_COPIES, *(() if named else _REPLICATED_DESIGNS))
    found = [pair for rule in rules for pair in _replicates(near, rule)]
    if new := [(one, other) for one, other in found if groups[one] != groups[other]]:
        groups = _joined(groups, new)
        sets = _sets(len(groups), new)
        examples = listing((" + ".join(data.samples[row] for row in rows) for rows in sets), 3)
        notes.append(
            f"{sum(map(len, sets))} samples, in {counted(len(sets), 'set')}, are as alike as "
            f"replicates: {examples}. Each set counts as one subject, and no split separates it. "
            "Name the subjects with --subject, or turn this off with --subject none."
        )
    return numbered_by_first_appearance(groups), notes


def _replicates(near: Neighbours, rule: Rule) -> Pairs:
    sets = _close_sets(near, rule)
    if len(sets) < rule.n_sets or sum(map(len, sets)) < rule.share * len(near.rows):
        return []
    if rule.n_sets > 1:  # The design is known now, so its noisier samples need less proof.
        sets += _close_sets(near, replace(rule, gap=0.65, chance=0.2))
    return [(rows[0], row) for rows in sets for row in rows[1:]]


def _close_sets(near: Neighbours, rule: Rule) -> list[list[int]]:
    gaps = near.distances[:, :-1] / near.distances[:, 1:]
    # In d dimensions, the gap after neighbour k is under g by a chance of g ** (k * d / 2), so
    # the typical gap says how wide one must be to mean something.
    typical = np.median(-np.log(gaps) * np.arange(1, gaps.shape[1] + 1)) / np.log(2)
    # Where one set is enough, thousands of samples would be bound to show one.
    chance = min(rule.chance, _FALSE_SETS / len(gaps)) if rule.n_sets == 1 else rule.chance
    is_wide = gaps[:, : rule.size - 1] < min(rule.gap, chance**typical)
    n_close = (is_wide * np.arange(1, is_wide.shape[1] + 1)).max(axis=1)
    claims = {
        (one, other) for one, n in enumerate(n_close) for other in near.nearest[one, :n].tolist()
    }
    mutual = [(near.rows[one], near.rows[other]) for one, other in claims if (other, one) in claims]
    return _sets(int(near.rows[-1]) + 1, mutual)


def _partitions(data: Dataset) -> list[Texts]:
    return [each for each in (data.labels, data.batches) if each is not None]


def _column_of_subjects(data: Dataset, near: Neighbours) -> str | None:
    """The column of many small groups in which most often a sample's nearest is of its group."""
    best, best_lead = None, 0.0
    for column in data.source.groupings:
        if column not in data.obs.columns or column in vars(data.roles).values():
            continue
        ids = _joined(np.arange(len(data.X)), _pairs_within(data.texts(column)))[near.rows]
        _, codes, sizes = np.unique(ids, return_inverse=True, return_counts=True)
        shared = sizes[codes] > 1
        if (sizes > 1).sum() < 5 or len(sizes) < 1.5 * sizes[codes].mean():
            continue
        share = (ids[near.nearest[:, 0]] == ids)[shared].mean()
        chance = (sizes[codes][shared].mean() - 1) / (len(ids) - 1)
        if share >= max(0.2, 4 * chance, 8 / shared.sum()) and share - chance > best_lead:
            best, best_lead = column, share - chance
    return best


def _pairs_within(levels: Texts | None) -> Pairs:
    """Each sample with the first of its level. A sample with no level stands alone."""
    first: dict[object, int] = {}
    rows = enumerate([] if levels is None else levels)
    pairs = [(first.setdefault(level, row), row) for row, level in rows if level is not None]
    return [(one, other) for one, other in pairs if one != other]


def _joined(groups: Integers, pairs: Iterable[tuple[int, int]]) -> Integers:
    groups = groups.copy()
    for one, other in pairs:
        groups[groups == groups[other]] = groups[one]
    return groups


def _sets(n_samples: int, pairs: Pairs) -> list[list[int]]:
    members: dict[int, list[int]] = {}
    for row, group in enumerate(_joined(np.arange(n_samples), pairs).tolist()):
        members.setdefault(group, []).append(row)
    return [rows for rows in members.values() if len(rows) > 1]


def _identical_samples(X: Floats) -> Pairs:
    # A few columns tell most samples apart, which spares hashing a wide matrix.
    glimpses = [_digest(values) for values in X[:, :: 1 + X.shape[1] // _COLUMNS_GLIMPSED]]
    n_alike = Counter(glimpses)
    first_with_values: dict[bytes, int] = {}
    originals = [
        first_with_values.setdefault(_digest(X[row]), row) if n_alike[glimpse] > 1 else row
        for row, glimpse in enumerate(glimpses)
    ]
    copies = [(row, original) for row, original in enumerate(originals) if row != original]
    return copies if copies and not _matches_by_chance(X) else []


def _digest(values: Floats) -> bytes:
    """Equal for samples with equal values, whatever the sign of a zero or the bits of a NaN."""
    plain = np.where(np.isnan(values), np.inf, values + 0.0).astype("<f8", copy=False)
    return hashlib.sha256(plain.data).digest()


def _matches_by_chance(X: Floats) -> bool:
    """Whether the features take so few values that unrelated samples are bound to be equal."""
    patterns = 1
    for column in X.T:
        patterns *= len(np.unique(column))
        if patterns > len(X) ** 2:
            return False
    return True


def numbered_by_first_appearance(values: Integers) -> Integers:
    _, first, inverse = np.unique(values, return_index=True, return_inverse=True)
    return np.argsort(np.argsort(first))[inverse]
