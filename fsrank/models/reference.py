"""What the training samples looked like, to tell whether new ones are like them, or are them."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask, Texts
from fsrank._runtime.blocks import by_blocks
from fsrank._runtime.numerics import ratio
from fsrank._runtime.stored import stored
from fsrank.data.batches import within_batch_weights
from fsrank.data.numeric_outcomes import Numeric
from fsrank.data.problem import Problem
from fsrank.methods.regressors.losses import loss_of, null_residuals
from fsrank.preprocessing.pipeline import Preprocessor

_MANY_FEATURES = 20
_PROJECTIONS = 48
_QUANTILES = 11
_CELLS_AT_ONCE = 1_000_000
_nothing: Any = partial(np.empty, 0)


@stored(
    "Reference",
    preprocessor="preprocessor",
    means="means",
    deviations="deviations",
    contrasts="contrasts",
    most_missing="most_missing",
    signatures="projections",
    subjects="subjects",
    labels="labels",
    class_effects="class_effects",
    missing_shares="missing_shares",
    zero_shares="zero_shares",
    quantiles="quantiles",
)
@dataclass(frozen=True)
class Reference:
    """Model files of format 1 lack the fields that have a default."""

    preprocessor: Preprocessor
    # Of the features that the preprocessor keeps, on its scale from 0 to 1:
    means: Floats
    deviations: Floats
    contrasts: Floats
    """The least and the greatest spread that one sample had between its features."""
    most_missing: float
    projections: Floats
    subjects: tuple[str, ...]
    """Hashed. With `labels`, there is one for each training sample."""
    labels: Integers = field(default_factory=_nothing)
    class_effects: Floats = field(default_factory=_nothing)
    # Of every feature's raw values:
    missing_shares: Floats = field(default_factory=_nothing)
    zero_shares: Floats = field(default_factory=_nothing)
    quantiles: Floats = field(default_factory=_nothing)
    """Evenly spaced, in the largest batch."""

    @cached_property
    def importances(self) -> Floats:
        """Each feature's share of what told the classes apart. In a panel, every feature counts."""
        n_features = self.preprocessor.n_features
        strengths = np.zeros(n_features)
        if self.class_effects.size:
            by_chance = 2 * (len(self.class_effects) - 1) / len(self.labels)
            excess = np.mean(self.class_effects**2, axis=0) - by_chance
            strengths[self.preprocessor.kept] = np.maximum(excess, 0) ** 2
        shares = 0.9 * ratio(strengths, strengths.sum()) + 0.1 / n_features
        return shares / shares.sum()

    def off_scale(self, X: Floats, scaled: Floats) -> Mask:
        """Samples with most values outside the training range, or with quite another contrast."""
        scaled = scaled[:, self.deviations > 0]
        # One or two features can be that far out in a real sample.
        margin = 0.1 if scaled.shape[1] >= _MANY_FEATURES else 0.75
        is_off = (np.abs(scaled - 0.5) > 0.5 + margin).sum(axis=1) > scaled.shape[1] / 2
        if scaled.shape[1] < _MANY_FEATURES:
            return is_off
        contrasts, (least, most) = _contrasts(X, self.preprocessor), self.contrasts
        return is_off | (contrasts < least / 2.5) | (contrasts > most * 2.5)

    def mostly_missing(self, X: Floats) -> Mask:
        """Samples that lack most of their values, or most of what the model rests on."""
        gaps = np.isnan(X)
        return (gaps.mean(axis=1) > (1 + self.most_missing) / 2) | (gaps @ self.reliance > 0.75)

    @cached_property
    def reliance(self) -> Floats:
        """The importances, but none for a feature that training samples often lacked too."""
        return self.importances * (self.missing_shares < 0.2 if self.missing_shares.size else 1)

    def shifts(self, scaled: Floats) -> Floats:
        """How far each feature's mean has moved, in training standard deviations."""
        return ratio(scaled.mean(axis=0) - self.means, self.deviations)

    def was_trained_on(self, scaled: Floats, subjects: Texts | None) -> tuple[Mask, Mask]:
        """The samples that the model has seen, or whose subjects it has; and those with a known id.

        A sample is known by its values, so that neither a new name nor rounding hides it. An id is
        no proof, since any study may count P1, P2, P3: its samples must resemble their namesakes.
        """
        projections = _projections(scaled, self.projections.shape[1])
        distances = np.array([np.linalg.norm(self.projections - p, axis=1) for p in projections])
        tolerance = 0.02 if np.count_nonzero(self.deviations) >= _MANY_FEATURES else 1e-4
        is_copy = distances.min(axis=1) <= tolerance * np.linalg.norm(self.projections.std(axis=0))
        if tolerance < 0.02 and len(np.unique(self.projections[:, 0])) < 0.9 * len(
            self.projections
        ):
            is_copy[:] = False  # a few whole numbers are equal by chance
        hashes = np.array(_hashed(subjects, len(scaled)))
        has_known_id = np.isin(hashes, [each for each in self.subjects if each])
        are_the_same = (is_copy & has_known_id).any() or (
            self.labels.size > 0 and self._resemble(distances[has_known_id], hashes[has_known_id])
        )
        return is_copy | (has_known_id & are_the_same), has_known_id

    def _resemble(self, distances: Floats, hashes: Texts) -> bool:
        """Whether samples lie nearer their namesakes than other subjects of the same class."""
        subjects, places, is_twin = np.array(self.subjects), [], []
        for to_each, subject in zip(distances, hashes, strict=True):
            own = np.argmax(subjects == subject)
            others = to_each[(self.labels == self.labels[own]) & (subjects != subject)]
            if len(others):
                places.append((np.sum(others < to_each[own]) + 0.5) / (len(others) + 1))
                is_twin.append(to_each[own] < min(others.min(), 0.6 * np.median(others)))
        n_subjects = len(set(hashes))
        return bool(places) and bool(
            np.mean(places) < 0.5 - 3 / np.sqrt(12 * n_subjects) or np.mean(is_twin) > 0.5
        )


def fit_reference(problem: Problem, preprocessor: Preprocessor) -> Reference:
    X, batches = problem.marked(), problem.batch_codes
    scaled, contrasts = preprocessor(X), _contrasts(X, preprocessor)
    gaps, largest = np.isnan(X), batches == np.bincount(batches).argmax()
    return Reference(
        preprocessor=preprocessor,
        means=scaled.mean(axis=0),
        deviations=scaled.std(axis=0),
        contrasts=np.array([contrasts.min(), contrasts.max()]),
        most_missing=float(gaps.mean(axis=1).max()),
        projections=_projections(scaled, _PROJECTIONS),
        subjects=tuple(_hashed(problem.subjects, len(X))),
        labels=problem.y,
        class_effects=outcome_effects(scaled, problem.numeric or problem.y, batches),
        missing_shares=gaps.mean(axis=0, dtype=np.float32),
        zero_shares=np.mean(X == 0, axis=0, dtype=np.float32),
        quantiles=by_blocks(lambda block: _quantiles(block[largest]), problem.X),
    )


def outcome_effects(values: Floats, outcome: Numeric | Integers, batches: Integers) -> Floats:
    """As `class_effects`. Another outcome has two rows: minus and plus each correlation with it."""
    if isinstance(outcome, np.ndarray):
        return class_effects(values, outcome, batches)
    residuals = null_residuals(loss_of(outcome, batches))
    shares = ratio(residuals, len(residuals) * float(residuals.std())).astype(values.dtype)
    return np.outer([-1, 1], ratio(shares @ values, values.std(axis=0)))


def class_effects(values: Floats, y: Integers, batches: Integers) -> Floats:
    """Classes by features: the class's mean less that of the classes, in standard deviations."""
    members = (y == np.unique(y)[:, None]) * within_batch_weights(y, batches)
    means = (len(members) * members).astype(values.dtype) @ values
    return ratio(means - means.mean(axis=0), values.std(axis=0))


def _quantiles(X: Floats) -> Floats:
    """NaN for a feature that has no values."""
    last = np.maximum(len(X) - np.isnan(X).sum(axis=0) - 1, 0)
    rows = np.rint(np.linspace(0, 1, _QUANTILES)[:, None] * last).astype(int)
    with np.errstate(over="ignore"):
        return np.take_along_axis(np.sort(X, axis=0), rows, axis=0).astype(np.float32)


def _contrasts(X: Floats, preprocessor: Preprocessor) -> Floats:
    """Taking a logarithm once too often, or too seldom, changes this many times over."""
    parts = np.array_split(X, min(1 + X.size // _CELLS_AT_ONCE, len(X)))
    spreads = [np.ma.masked_invalid(preprocessor.logged(part)).std(axis=1) for part in parts]
    return np.concatenate([each.filled(0) for each in spreads])


def _projections(scaled: Floats, count: int) -> Floats:
    """On directions that look random, but that no library's generator can change."""
    result, axes = np.zeros((len(scaled), count)), np.arange(1, count + 1)
    for start in range(0, scaled.shape[1], 10_000):
        block = scaled[:, start : start + 10_000]
        features = np.arange(start + 1, start + block.shape[1] + 1)[:, None]
        result += block @ np.cos(features**2 * axes % 1_000_003)
    return result


def _hashed(subjects: Texts | None, n_samples: int) -> list[str]:
    return [
        hashlib.sha256(name.strip().casefold().encode()).hexdigest()[:16] if name else ""
        for name in ([None] * n_samples if subjects is None else subjects)
    ]
