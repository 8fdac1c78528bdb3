"""Supposed samples whose values are on a wholly different scale from the others'."""

import re
from collections import Counter
from itertools import compress

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.io.tables.blocks import quantity_words
from fsrank.io.tables.table import Table

_FEATURES_SAMPLED = 1000
_FEWEST_VALUES = 4
_SMALLEST_COHORT = 5
# How many times larger or smaller the middle value must be. A failed library or a blank can be a
# hundred times weaker than the rest, but it is named like them.
_FOLD, _FOLD_IF_NAMED_ALIKE = 10, 1000


def spans(table: Table, rows: Integers) -> Floats:
    """The 10th, 50th and 90th percentile of each row's magnitudes, zeros aside, as logarithms."""
    columns = np.flatnonzero(table.columns.kept)
    columns = columns[:: max(1, len(columns) // _FEATURES_SAMPLED)]
    sizes = np.abs(table.values[np.ix_(rows, columns)])
    is_value = np.isfinite(sizes) & (sizes > 0)
    sizes = np.sort(np.where(is_value, sizes, np.nan), axis=1)
    counts = is_value.sum(axis=1, keepdims=True)
    places = np.rint((counts - 1) * np.array([0.1, 0.5, 0.9])).astype(np.int64)
    found = np.log10(np.take_along_axis(sizes, places, axis=1))
    return np.where(counts >= _FEWEST_VALUES, found, np.nan)


def typical(spans: Floats) -> Floats:
    known = spans[~np.isnan(spans[:, 0])]
    return np.median(known, axis=0) if len(known) else np.full(3, np.nan)


def folds_apart(spans: Floats, usual: Floats) -> Floats:
    """The ratio of the middle values where the spans do not even overlap, and else 1."""
    are_apart = (spans[..., 2] < usual[0]) | (spans[..., 0] > usual[2])
    return np.where(are_apart, 10 ** np.minimum(np.abs(spans[..., 1] - usual[1]), 99), 1)


def differ_in_scale(table: Table, groups: list[list[int]]) -> bool:
    middles = np.array([typical(spans(table, np.array(rows, dtype=np.int64))) for rows in groups])
    return any((folds_apart(middles, middle) >= _FOLD).any() for middle in middles)


def off_scale(table: Table) -> list[int]:
    """The rows that stand apart from the rest, less those that together make a cohort."""
    rows = np.flatnonzero(table.rows.kept)
    if len(rows) < 4:
        return []
    found = spans(table, rows)
    shapes = [re.sub(r"[^\W_]*\d[^\W_]*", "9", table.rows.name(row)) for row in rows.tolist()]
    counts = Counter(shapes)
    is_numbered = np.array(["9" in shape for shape in shapes])
    is_alike = np.array([counts[shape] >= 3 for shape in shapes])
    folds = folds_apart(found, typical(found[is_alike] if is_alike.sum() >= 3 else found))
    is_off = folds >= np.where(is_alike, _FOLD_IF_NAMED_ALIKE, _FOLD)
    # Numbered columns of peptide counts beside those of intensities are no cohort.
    if is_off.any() and len(set(map(quantity_words, compress(shapes, is_alike)))) > 1:
        return rows[folds >= _FOLD].tolist()
    peers = found[is_numbered, 1]
    return [
        int(rows[at])
        for at in np.flatnonzero(is_off)
        if not is_numbered[at] or (np.abs(peers - found[at, 1]) < 1).sum() < _SMALLEST_COHORT
    ]
