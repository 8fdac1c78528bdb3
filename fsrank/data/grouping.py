"""Which samples belong together: those of one subject, and identical ones."""

import hashlib
from collections import Counter

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank.data.dataset import AnnotatedMatrix

_COLUMNS_GLIMPSED = 256


def sample_groups(data: AnnotatedMatrix) -> tuple[Integers, list[str]]:
    """Number the samples so that those of one subject, and identical ones, share a number."""
    X, subjects = data.X, data.subjects
    groups = np.arange(len(X))
    first_of_subject: dict[object, int] = {}
    for row, subject in enumerate([] if subjects is None else subjects):
        if subject is not None:
            groups[row] = first_of_subject.setdefault(subject, row)
    copies = _identical_samples(X)
    for copy, original in copies:
        groups[groups == groups[copy]] = groups[original]
    note = f"{len(copies)} sample(s) equal another in every value; no split separates them."
    return numbered_by_first_appearance(groups), [note] if copies else []


def _identical_samples(X: Floats) -> list[tuple[int, int]]:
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
