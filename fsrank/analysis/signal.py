"""The one verdict on signal: a permutation test of whether the features follow the outcome.

Each feature's ranks are correlated with the outcome, given blocks and covariates. Sums of rising
powers of these correlations, and their largest, suit ever sparser signal. The least of their
p-values is judged under the same permutations. Ranks are computed once, without the outcome, so
with no covariate the test is exact.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
import polars as pl

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import centred_ranks, lowest_ranks, ratio
from fsrank._runtime.threads import parallel_map
from fsrank.analysis.rearrangements import rearrangements
from fsrank.analysis.units import Units, units_of
from fsrank.data.batches import within_batches
from fsrank.data.covariates import fit_coding
from fsrank.data.problem import Problem
from fsrank.methods.forest.ranks import averaged, rank_columns
from fsrank.model_selection.folds import prepare_all
from fsrank.model_selection.splitters import Seed, seed_for
from fsrank.preprocessing.adjusting import lasting_depths
from fsrank.preprocessing.depth import log_depths

SIGNAL, NO_SIGNAL, CANNOT_TELL = "signal", "no signal", "cannot tell"
ALPHA = 0.05
PERMUTATIONS = 999

_FEWEST_FREEDOM = 3
_LEAST_FREE_SHARE = 0.1
"""With less of the outcome left once all else is allowed for, finding nothing says nothing."""
_SEPARATED = 0.9
_LEAST_FOLD = 1.4
_STEADYING_FEATURES = 30
_CELLS_AT_ONCE = 500_000


@dataclass(frozen=True)
class SignalTest:
    verdict: str
    p_value: float
    """NaN where the design allows no test."""
    n_subjects: int
    reason: str = ""
    """Why the data cannot tell."""
    is_confounded: bool = False
    """Whether any accuracy might be that of the batch or the depth, so that none is given."""
    given: tuple[str, ...] = ()
    """What the test allowed for."""
    permutations: int = PERMUTATIONS

    @property
    def signal(self) -> bool:
        return self.verdict == SIGNAL

    @property
    def headline(self) -> str:
        if self.verdict == CANNOT_TELL:
            return f"{CANNOT_TELL}: {self.reason}"
        given = f", allowing for {' and '.join(self.given)}" if self.given else ""
        return (
            f"{self.verdict} detected in {self.n_subjects} subjects "
            f"(permutation p = {self.p_value:.2g}{given})"
        )


class WithVerdict:
    """A result that rests on the test."""

    test: SignalTest

    @property
    def verdict(self) -> str:
        return self.test.verdict

    @property
    def signal(self) -> bool:
        return self.test.signal

    @property
    def headline(self) -> str:
        return self.test.headline


def signal_test(problem: Problem, seed: int = 0, threads: int | None = None) -> SignalTest:
    result = partial(SignalTest, n_subjects=problem.n_subjects)
    if reason := problem.coincidence or _depth_coincidence(problem):
        return result(CANNOT_TELL, math.nan, reason=reason, is_confounded=True)
    depths = lasting_depths(problem.X, problem.kind) if problem.normalise else None
    curve = None if depths is None else pl.DataFrame({"depth": depths})
    units = units_of(problem, None if curve is None else fit_coding(curve)(curve))
    null = rearrangements(problem, units)
    outcome = null.outcome
    free = units.residuals(outcome)
    free_share = np.sum(free**2) / (np.sum((outcome - outcome.mean(axis=0)) ** 2) + 1e-300)
    allowed_for = {
        "batches": problem.batch_codes.any(),
        ", ".join(problem.roles.covariates): problem.covariates is not None,
        "depth" if problem.kind.is_by_total else "loading": depths is not None,
    }
    given = tuple(name for name, is_allowed in allowed_for.items() if is_allowed)
    subject = "outcome all but follows" if problem.numeric else "classes all but follow"
    explained = f"the {subject} from {' and '.join(given) or 'the subjects'}"
    if free_share < 1e-6:
        return result(CANNOT_TELL, math.nan, reason=explained, is_confounded=True)
    least = null.least_p_value
    if least > ALPHA or units.freedom < _FEWEST_FREEDOM:
        reason = f"{problem.n_subjects} subjects are too few, since in this design no p-value " + (
            f"could fall below {least:.2g}" if least > ALPHA else "can be computed"
        )
        return result(CANNOT_TELL, math.nan, reason=reason)
    base = seed_for(problem, "signal", seed)
    drawn = null.drawn(PERMUTATIONS + 1, np.random.default_rng(base))
    p_value = _p_value(_evidence(problem, units, base), drawn, threads)
    if p_value > ALPHA and free_share < _LEAST_FREE_SHARE:
        return result(CANNOT_TELL, p_value, reason=explained, given=given)
    return result(SIGNAL if p_value <= ALPHA else NO_SIGNAL, p_value, given=given)


def _depth_coincidence(problem: Problem) -> str | None:
    depths = log_depths(problem.X, problem.kind) if problem.normalise else None
    if (
        depths is None
        or not problem.y.any()
        or _separation(within_batches(depths, problem.batch_codes), problem.y) < _SEPARATED
    ):
        return None
    levels = np.bincount(problem.y, depths) / np.bincount(problem.y)
    if (fold := 2 ** np.ptp(levels)) < _LEAST_FOLD:
        return None
    names, what = problem.outcome.names, "outcome" if problem.numeric else "class"
    return (
        f"{what} and depth coincide: the samples of {names[levels.argmax()]} have "
        f"{fold:.1f} times the depth or loading of {names[levels.argmin()]}, with "
        "hardly any overlap. If that difference is biological, use --no-normalise"
    )


def _separation(values: Floats, y: Integers) -> float:
    """The ranks' spread between the classes, as a share of what it would be with no overlap."""
    sizes = np.bincount(y)
    between, most = (
        np.sum(np.bincount(codes, ranks) ** 2 / sizes)
        for codes, ranks in (
            (y, centred_ranks(values)),
            (np.sort(y), np.linspace(-0.5, 0.5, len(y))),
        )
    )
    return float(between / most)


def _evidence(problem: Problem, units: Units, seed: Seed) -> Floats:
    """Units by features: residual ranks. Each feature has length 1, and no unit stands out."""
    X, batches = prepare_all(problem, seed, adjust=False).training.X, problem.batch_codes
    for batch in range(batches.max() + 1 if batches.any() else 0):
        X[batches == batch] -= X[batches == batch].mean(axis=0)
    ranks = units.residuals(units.means(averaged(rank_columns(X))))
    # Sums over many features would otherwise follow a few noisy units.
    squares = ratio(np.einsum("uf,uf->u", ranks, ranks), np.maximum(1 - units.leverages(), 0.05))
    lengths = np.sqrt(squares + _STEADYING_FEATURES * squares.mean() / X.shape[1] + 1e-12)
    ranks *= (lengths.mean() / lengths).astype(np.float32)[:, None]
    ranks = units.residuals(ranks)
    lengths = np.sqrt(np.einsum("uf,uf->f", ranks, ranks))
    ranks /= np.where(lengths > 1e-4, lengths, np.inf)
    return ranks


def _p_value(X: Floats, draws: Floats, threads: int | None) -> float:
    directions = np.ascontiguousarray(draws.transpose(2, 0, 1), np.float32)
    width = _CELLS_AT_ONCE // len(draws)
    parts = parallel_map(
        lambda start: _statistics(directions, X[:, start : start + width]),
        range(0, X.shape[1], width),
        threads,
    )
    statistics = np.vstack([np.sum(parts, axis=0)[:-1], np.max(parts, axis=0)[-1:]])
    # Orders that are the same but for rounding must tie.
    rounded = np.rint(1e4 * ratio(statistics, statistics[:, :1]))
    as_large = len(draws) - lowest_ranks(rounded)
    combined = as_large.min(axis=0) + np.log(as_large).sum(axis=0) / 100
    return float(np.mean(combined <= combined[0]))


def _statistics(directions: Floats, X: Floats) -> Floats:
    """By permutation: the sums of the correlations' 2nd, 4th and 8th powers, and the largest."""
    squares = np.square(directions[0] @ X)
    for direction in directions[1:]:
        squares += np.square(direction @ X)
    fourths = np.square(squares)
    sums = (squares.sum(axis=1), fourths.sum(axis=1), np.einsum("pf,pf->p", fourths, fourths))
    return np.array([*sums, squares.max(axis=1)], np.float64)
