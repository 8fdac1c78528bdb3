"""The random forest on a number.

For survival the number is each sample's log-rank score: its event, less the events expected of it
in its batch. A split on those is close to a split by the log-rank test, at the cost of a mean.
"""

import math
from dataclasses import dataclass, replace

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.stored import stored
from fsrank.methods.forest.gini import gini_importance
from fsrank.methods.forest.growing import ForestSettings
from fsrank.methods.forest.ranks import values_by_rank
from fsrank.methods.forest.splitting import LEVELS
from fsrank.methods.forest.voting import Forest, fit_forest
from fsrank.methods.regressors.losses import slopes_at
from fsrank.methods.training import Training

_FEW_CANDIDATES = 16


@stored("NumericForests", forests="forests", origin="origin", unit="unit")
@dataclass(frozen=True)
class NumericForests:
    forests: tuple[Forest, ...]
    origin: float
    unit: float
    """A leaf holds a level, which stands for `origin + unit * level`."""

    def is_sound(self, n_features: int) -> bool:
        return all(forest.is_sound(n_features, LEVELS) for forest in self.forests)

    def scores(self, X: Floats) -> Floats:
        levels = np.array([forest.means(X) for forest in self.forests])
        return self.origin + self.unit * levels[..., None]


def forest(training: Training, sizes: Integers, trees: int = 100) -> NumericForests:
    cases, rng = training.cases.ungrouped(), training.rng("forest regressor")
    values, forests = values_by_rank(training.X, cases.ranks), []
    for size in sizes:
        leading = cases._replace(ranks=np.ascontiguousarray(cases.ranks[:, :size]))
        forests.append(fit_forest(leading, values, _settings(training, size, trees), rng))
    loss = training.loss
    residuals, weights, *_ = slopes_at(loss)[1]
    # Divided by the expected events, a log-rank score is one Newton step to a log hazard ratio.
    unit = loss.unit / (float(weights.mean()) or 1.0)
    origin = loss.origin + unit * float(residuals.min())
    return NumericForests(tuple(forests), origin, unit * float(np.ptp(residuals)) / (LEVELS - 1))


def forest_importance(training: Training, _count: int) -> Floats:
    """The forest as a selector: how much of the squared error each feature removes."""
    n_samples, n_features = training.X.shape
    # On many samples, each tree has more splits and says more.
    trees = min(max(50_000 // n_samples, 100), 500)
    settings = replace(_settings(training, n_features, trees), candidates=64)
    return gini_importance(training.cases.ungrouped(), settings, training.rng("forest selector"))


def _settings(training: Training, n_features: int, trees: int) -> ForestSettings:
    """One sample says little of its hazard, so survival gets larger leaves."""
    share = 10 if training.loss.is_cox else 50
    candidates = max(math.isqrt(n_features), min(-(-n_features // 3), _FEW_CANDIDATES))
    return ForestSettings(trees, candidates, smallest_split=max(6, len(training.X) // share))
