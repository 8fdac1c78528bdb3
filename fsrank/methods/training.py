"""Training samples as selectors and classifiers see them, with the statistics that they share."""

import zlib
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.compiled import kernel
from fsrank.data.numeric_outcomes import Numeric
from fsrank.data.options import CLASSES
from fsrank.methods.forest.growing import Cases, levels
from fsrank.methods.forest.ranks import averaged, rank_columns
from fsrank.methods.regressors.losses import Loss, loss_of, null_residuals
from fsrank.preprocessing.scaling import Scaling

MANY_SAMPLES = 500
"""Above this, methods avoid work that grows with the square or cube of the samples."""
_BLOCK = 2048


class Moments(NamedTuple):
    # Classes by features. Variances are population figures.
    means: Floats
    variances: Floats
    # By feature:
    overall: Floats
    """The mean of all samples."""
    between: Floats
    within: Floats


class Axes(NamedTuple):
    """The principal axes: `X @ X.T` equals `coordinates @ coordinates.T`."""

    coordinates: Floats
    squared_lengths: Floats


@dataclass(frozen=True, eq=False)
class Training:
    """`X` is complete and in single precision. `y` and `groups` count from 0, with no gaps."""

    X: Floats
    y: Integers
    groups: Integers
    seed: tuple[int, ...]
    balanced: bool
    """Whether each class counts equally, whatever its size."""
    units: Floats | float = 1.0
    """What 1 in `X` was before scaling."""
    batches: Integers | None = None
    outcome: Numeric | None = None
    """If there is one, `y` holds its strata and not classes."""

    @property
    def strata(self) -> Integers:
        return self.y

    @property
    def outcome_kind(self) -> str:
        return CLASSES if self.outcome is None else self.outcome.kind

    @property
    def batch_codes(self) -> Integers:
        return np.zeros_like(self.y) if self.batches is None else self.batches

    def rng(self, purpose: str) -> np.random.Generator:
        """A stream for one method, which is the same whichever other methods run."""
        return np.random.default_rng([*self.seed, zlib.crc32(purpose.encode())])

    def with_values(self, X: Floats) -> Training:
        return replace(self, X=np.ascontiguousarray(X, dtype=np.float32), units=1.0)

    def rows(self, chosen: Integers, seed: tuple[int, ...]) -> Training:
        """Some of the samples. Classes and groups are numbered anew."""
        y, groups = (np.unique(v[chosen], return_inverse=True)[1] for v in (self.y, self.groups))
        batches = self.batch_codes[chosen]
        part = replace(self, X=self.X[chosen], y=y, groups=groups, seed=seed, batches=batches)
        return replace(part, outcome=self.outcome and self.outcome.subset(chosen))

    def columns(self, chosen: Integers) -> Training:
        return self.with_values(self.X.take(chosen, axis=1))

    @cached_property
    def class_sizes(self) -> Integers:
        return np.bincount(self.y)

    @cached_property
    def priors(self) -> Floats:
        sizes = self.class_sizes
        return np.full(len(sizes), 1 / len(sizes)) if self.balanced else sizes / len(self.y)

    @cached_property
    def sample_weights(self) -> Floats:
        """They average 1."""
        return (self.priors * len(self.y) / self.class_sizes)[self.y]

    @cached_property
    def moments(self) -> Moments:
        sizes, n_features = self.class_sizes, self.X.shape[1]
        moments = Moments(*np.zeros((2, len(sizes), n_features)), *np.zeros((3, n_features)))
        _add_moments(self.X, self.y, sizes, moments)
        return moments

    def scatter(self) -> tuple[Floats, Floats]:
        """Each feature's sum of squares between classes, and within them."""
        return self.moments.between, self.moments.within

    @cached_property
    def standardiser(self) -> Scaling:
        """To unit variance, around the mean of the class means as weighted by the priors."""
        deviations = np.sqrt(np.add(*self.scatter()) / len(self.y))
        centre = self.priors @ self.moments.means
        return Scaling(centre, np.where(deviations > 1e-7, deviations, np.inf))

    @cached_property
    def standardised(self) -> Training:
        return self.with_values(self.standardiser(self.X))

    @cached_property
    def cases(self) -> Cases:
        """The samples as a forest takes them."""
        y = self.y if self.outcome is None else levels(null_residuals(self.loss))
        return Cases(rank_columns(self.X), y, self.groups, self.outcome is not None)

    @cached_property
    def loss(self) -> Loss:
        assert self.outcome is not None
        return loss_of(self.outcome, self.batch_codes)

    @cached_property
    def average_ranks(self) -> Training:
        return self.with_values(averaged(self.cases.ranks))

    @cached_property
    def axes(self) -> Axes:
        squared_lengths, directions = np.linalg.eigh((self.X @ self.X.T).astype(np.float64))
        real = np.flatnonzero(squared_lengths > 1e-6 * squared_lengths[-1])[::-1]
        return Axes(directions[:, real] * np.sqrt(squared_lengths[real]), squared_lengths[real])


@kernel
def _add_moments(X: Floats, y: Integers, sizes: Integers, moments: Moments) -> None:
    """In blocks of features, which the second pass still finds in the processor's cache."""
    means, variances = moments.means, moments.variances
    for start in range(0, X.shape[1], _BLOCK):
        features = range(np.uint64(start), np.uint64(min(start + _BLOCK, X.shape[1])))
        for sample in range(len(X)):
            label = y[sample]
            for feature in features:
                means[label, feature] += X[sample, feature]
        for label in range(len(sizes)):
            for feature in features:
                moments.overall[feature] += means[label, feature] / len(X)
                means[label, feature] /= sizes[label]
        for sample in range(len(X)):
            label, share = y[sample], 1 / sizes[y[sample]]
            for feature in features:
                offset = X[sample, feature] - means[label, feature]
                variances[label, feature] += share * offset**2
        for label in range(len(sizes)):
            for feature in features:
                offset = means[label, feature] - moments.overall[feature]
                moments.between[feature] += sizes[label] * offset**2
                moments.within[feature] += sizes[label] * variances[label, feature]
