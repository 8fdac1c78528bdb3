"""The outcome as it is, and as it might have been if the features had nothing to do with it."""

import math
from collections import Counter
from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import centred_ranks, orthonormal_basis
from fsrank.analysis.units import Units
from fsrank.data.batches import class_counts
from fsrank.data.numeric_outcomes import Continuous, Survival
from fsrank.data.problem import Problem
from fsrank.methods.regressors.losses import Loss, Slopes, loss_of, slopes_at
from fsrank.methods.regressors.ridge import ridge_path


@dataclass(frozen=True)
class Permutations:
    """Units trade outcomes within their blocks."""

    outcome: Floats
    """Units by columns: class indicators, or ranks."""
    units: Units

    @property
    def least_p_value(self) -> float:
        """Classes that are equally common in every block can trade names unnoticed."""
        codes = np.unique(-self.outcome, axis=0, return_inverse=True)[1].ravel()
        counts = class_counts(codes, self.units.blocks)
        counts = counts[(counts > 0).sum(axis=1) > 1]
        log_orders = sum(
            math.lgamma(block.sum() + 1) - sum(math.lgamma(count + 1) for count in block)
            for block in counts
        )
        if self.outcome.shape[1] == 1:  # only the reverse order of numbers looks the same
            return math.exp(math.log(2) - log_orders)
        twins = Counter(column.tobytes() for column in counts.T if column.any())
        return math.exp(sum(math.lgamma(count + 1) for count in twins.values()) - log_orders)

    def drawn(self, count: int, rng: np.random.Generator) -> Floats:
        """Draws by units by columns, each of length 1. The first is the outcome as it is."""
        draws = rng.random((count, len(self.outcome)))
        draws[0] = np.arange(len(self.outcome)) / len(self.outcome)
        free = orthonormal_basis(self.units.residuals(self.outcome))
        permuted = free[np.argsort(self.units.blocks + draws, axis=1)]
        if (nuisance := self.units.nuisance).size:
            permuted -= nuisance @ (nuisance.T @ permuted)
            permuted = np.linalg.qr(permuted)[0]
        return permuted


@dataclass(frozen=True)
class SignChanges:
    """Each subject's part in the evidence keeps its size, and gets a random sign.

    This serves where subjects cannot trade outcomes: each has a series of its own, or is followed
    for a time that may go with the features. A subject's part in survival is its event, less the
    chance that each unit then at risk had of being the one (Lin, Wei and Ying, 1993).
    """

    outcome: Floats
    units: Units
    subjects: Integers
    survival: tuple[Loss, Slopes] | None = None

    @property
    def least_p_value(self) -> float:
        counted = self.subjects[self.survival[0].targets > 0] if self.survival else self.subjects
        return 0.5 ** (len(np.unique(counted)) - 1)

    def drawn(self, count: int, rng: np.random.Generator) -> Floats:
        sides: Floats = np.array([-1.0, 1.0])
        signs = rng.choice(sides, (self.subjects.max() + 1, count))[self.subjects]
        signs[:, 0] = 1
        if self.survival:
            changed = _signed_residuals(*self.survival, signs)
        else:
            changed = signs * self.units.residuals(self.outcome)
        changed = self.units.residuals(changed)
        return (changed / np.maximum(np.linalg.norm(changed, axis=0), 1e-30)).T[..., None]


def rearrangements(problem: Problem, units: Units) -> Permutations | SignChanges:
    outcome, subjects = problem.outcome, problem.groups[units.firsts]
    if isinstance(outcome, Survival):
        loss = loss_of(outcome.subset(units.firsts), units.blocks)
        plain = slopes_at(loss)[1].residuals[:, None]
        return SignChanges(plain, units, subjects, (loss, given_nuisance(loss, units)[1]))
    if not isinstance(outcome, Continuous):
        return Permutations(outcome.indicators[units.firsts], units)
    # Covariates are allowed for along the values' own scale, on which they may add up.
    values = outcome.values[units.firsts]
    column = (values / values.std() if units.nuisance.size else centred_ranks(values))[:, None]
    if len(np.unique(subjects)) < len(subjects):
        return SignChanges(column, units, subjects)
    return Permutations(column, units)


def given_nuisance(loss: Loss, units: Units) -> tuple[Floats, Slopes]:
    """The predictor of a model of the covariates alone, and the loss's slopes there."""
    terms = units.nuisance * np.sqrt(len(units.nuisance))
    predictor = np.zeros(len(terms))
    if terms.size:  # the slight penalty keeps a rare category's coefficient finite
        predictor = terms @ ridge_path(terms, loss, np.array([terms.shape[1]]), np.ones(1))[0]
    return predictor, slopes_at(loss, predictor)[1]


def _signed_residuals(loss: Loss, slopes: Slopes, signs: Floats) -> Floats:
    """Units by draws: martingale residuals, had each event counted with its sign."""
    residuals = signs * loss.targets[:, None]
    for first, end in zip(loss.starts[:-1], loss.starts[1:], strict=True):
        units = loss.order[first:end]
        ends = np.flatnonzero(loss.counts[first:end])
        jumps = np.zeros((len(units), signs.shape[1]))
        events = np.diff(residuals[units].cumsum(axis=0)[ends], axis=0, prepend=0)
        jumps[ends] = events / slopes.totals[first + ends, None]
        residuals[units] -= slopes.hazards[units, None] * jumps[::-1].cumsum(axis=0)[::-1]
    return residuals
