"""Columns that track the classes, and so could pass for biology."""

from collections import Counter

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Texts
from fsrank._runtime.numerics import centred_ranks
from fsrank.errors import listing
from fsrank.io.tables.labels import Fields, tidied

# A column is named if chance would rarely give its link, and the link is strong enough to matter.
_LEVEL = 0.01
_WEAKEST_LINK = 0.25
_MOST_CODES = 5


def tracking_note(fields: Fields, y: Texts) -> str | None:
    """Name the fields that track the labels, with the strength of each link from 0 to 1."""
    links = {field: link(tidied(texts)[0], y) for field, texts in fields.items()}
    strong = sorted((field for field in links if links[field]), key=lambda field: -links[field])
    if not strong:
        return None
    named = listing((f"{field} ({links[field]:.2f})" for field in strong), 30)
    return (
        f"These columns go with the classes (strength from 0 to 1): {named}. A model may learn "
        "such a difference in place of the one that you study. If one is a run, site or date, "
        "name it with --batch; if it is a clinical fact, with --covariates."
    )


def link(texts: Texts, y: Texts) -> float:
    """Cramér's V for categories, or eta on ranks for numbers; 0 if it is weak or may be chance."""
    both = np.array([a is not None and b is not None for a, b in zip(texts, y, strict=True)])
    if both.sum() < 4:
        return 0.0
    texts, classes = texts[both].astype(str), np.unique(y[both].astype(str), return_inverse=True)[1]
    levels, codes = np.unique(texts, return_inverse=True)
    if len(levels) < 2 or classes.max() == 0:
        return 0.0
    numbers = _as_numbers(texts)
    if numbers is not None and len(levels) > _MOST_CODES:
        statistic, freedom, strength = _kruskal_wallis(numbers, classes)
    elif 2 * len(levels) <= len(texts):
        statistic, freedom, strength = _chi_square(codes, classes)
    else:
        return 0.0
    if strength < _WEAKEST_LINK:
        return 0.0
    from scipy.special import chdtrc

    # In a small study, even a perfect link cannot reach the usual level.
    return strength if chdtrc(freedom, statistic) < (0.05 if strength > 0.99 else _LEVEL) else 0.0


def _as_numbers(texts: Texts) -> Floats | None:
    try:
        return np.char.replace(texts.astype(str), ",", ".").astype(np.float64)
    except ValueError:
        return None


def _chi_square(codes: Integers, classes: Integers) -> tuple[float, int, float]:
    observed = np.zeros((codes.max() + 1, classes.max() + 1))
    np.add.at(observed, (codes, classes), 1)
    expected = np.outer(observed.sum(axis=1), observed.sum(axis=0)) / len(codes)
    statistic = float(((observed - expected) ** 2 / expected).sum())
    n_levels, n_classes = observed.shape
    strength = np.sqrt(statistic / len(codes) / (min(n_levels, n_classes) - 1))
    return statistic, (n_levels - 1) * (n_classes - 1), float(strength)


def _kruskal_wallis(numbers: Floats, classes: Integers) -> tuple[float, int, float]:
    ranks = centred_ranks(numbers)
    between = (np.bincount(classes, ranks) ** 2 / np.bincount(classes)).sum()
    explained = float(between / max(float(ranks @ ranks), 1e-12))
    return (len(numbers) - 1) * explained, int(classes.max()), explained**0.5


def one_class_note(field: str, batches: Texts, y: Texts) -> str | None:
    """Name the batches of several samples that hold one class only."""
    members: dict[str, Counter[str]] = {}
    for batch, label in zip(batches, y, strict=True):
        if batch is not None and label is not None:
            members.setdefault(batch, Counter())[label] += 1
    pure = [
        f"{batch} ({counts.total()} {next(iter(counts))})"
        for batch, counts in members.items()
        if len(counts) == 1 and counts.total() > 1
    ]
    if not pure or len(set(y.tolist()) - {None}) < 2:
        return None
    return (
        f"In {field!r}, these hold one class only: {listing(pure, 20)}. "
        "There, the batch and the class cannot be told apart."
    )
