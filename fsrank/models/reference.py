"""What the training samples looked like, to tell whether new ones are like them, or are them."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Mask
from fsrank._runtime.stored import stored
from fsrank.preprocessing.pipeline import Preprocessor

_MANY_FEATURES = 20
_SIGNATURE_LENGTH = 16


@stored(
    "Reference",
    means="means",
    deviations="deviations",
    contrasts="contrasts",
    most_missing="most_missing",
    signatures="signatures",
    subjects="subjects",
)
@dataclass(frozen=True)
class Reference:
    """All on the preprocessor's scale, where the training values run from 0 to 1."""

    means: Floats
    deviations: Floats
    contrasts: Floats
    """The least and the greatest spread that one sample had between its features."""
    most_missing: float
    signatures: Floats
    subjects: tuple[str, ...]
    """Hashed."""

    def off_scale(self, X: Floats, preprocessor: Preprocessor) -> Mask:
        """Samples with most values outside the training range, or with quite another contrast."""
        scaled = preprocessor(X)[:, self.deviations > 0]
        # One or two features can be that far out in a real sample.
        margin = 0.1 if scaled.shape[1] >= _MANY_FEATURES else 0.75
        is_off = (np.abs(scaled - 0.5) > 0.5 + margin).sum(axis=1) > scaled.shape[1] / 2
        if scaled.shape[1] < _MANY_FEATURES:
            return is_off
        contrasts = _contrasts(X, preprocessor)
        return (
            is_off | (contrasts < self.contrasts[0] / 2.5) | (contrasts > self.contrasts[1] * 2.5)
        )

    def mostly_missing(self, X: Floats) -> Mask:
        return np.isnan(X).mean(axis=1) > (1 + self.most_missing) / 2

    def shifts(self, scaled: Floats) -> Floats:
        """How far each feature's mean has moved, in training standard deviations."""
        return (scaled.mean(axis=0) - self.means) / np.where(
            self.deviations > 0, self.deviations, np.inf
        )

    def was_trained_on(self, scaled: Floats) -> Mask:
        """By the values, so that neither a new name nor rounding hides a training sample."""
        tolerance = 0.02 if np.count_nonzero(self.deviations) >= _MANY_FEATURES else 1e-4
        reach = tolerance * np.linalg.norm(self.signatures.std(axis=0))
        nearest = [
            np.linalg.norm(self.signatures - each, axis=1).min() for each in _signatures(scaled)
        ]
        return np.array(nearest) <= reach

    def knows_subject(self, subjects: Iterable[str | None]) -> Mask:
        known = set(self.subjects)
        return np.array([name is not None and _hashed(name) in known for name in subjects], bool)


def fit_reference(X: Floats, preprocessor: Preprocessor, subjects: Iterable[str]) -> Reference:
    scaled, contrasts = preprocessor(X), _contrasts(X, preprocessor)
    return Reference(
        means=scaled.mean(axis=0),
        deviations=scaled.std(axis=0),
        contrasts=np.array([contrasts.min(), contrasts.max()]),
        most_missing=float(np.isnan(X).mean(axis=1).max()),
        signatures=_signatures(scaled),
        subjects=tuple(sorted(map(_hashed, subjects))),
    )


def _contrasts(X: Floats, preprocessor: Preprocessor) -> Floats:
    """Taking a logarithm once too often, or too seldom, changes this many times over."""
    return np.ma.masked_invalid(preprocessor.logged(X)).std(axis=1).filled(0)


def _signatures(scaled: Floats) -> Floats:
    """Projections on directions that look random, but that no library's generator can change."""
    features, axes = np.ogrid[1 : scaled.shape[1] + 1, 1 : _SIGNATURE_LENGTH + 1]
    return scaled @ np.cos(features**2 * axes % 1_000_003)


def _hashed(subject: str) -> str:
    return hashlib.sha256(subject.strip().casefold().encode()).hexdigest()[:16]
