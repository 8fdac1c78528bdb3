"""How well a method does on new samples, from predictions of samples that it never saw."""

from dataclasses import dataclass

import numpy as np

from fsrank._runtime.arrays import Integers
from fsrank.model_selection.metrics import gmean, recalls

_Z_90 = 1.6449
# Cross-validated predictions share their training samples, so they vary more than independent
# ones would. benchmarks/intervals.py measures how often the widened interval holds the truth.
_VARIANCE_FROM_TRAINING = 1.5


@dataclass(frozen=True)
class Estimate:
    """`low` and `high` bound a 90% interval for the balanced accuracy."""

    balanced_accuracy: float
    low: float
    high: float
    chance: float
    accuracy: float
    gmean: float
    recalls: tuple[float, ...]

    def __str__(self) -> str:
        return f"{self.balanced_accuracy:.0%} (90% interval {self.low:.0%} to {self.high:.0%})"


def estimate(y: Integers, groups: Integers, predicted: Integers) -> Estimate:
    """`predicted` is repeats by samples. Repeats steady the figure, but do not narrow its range."""
    by_class = recalls(y, predicted).mean(axis=0)
    balanced = float(by_class.mean())
    return Estimate(
        balanced,
        *interval(balanced, y, groups),
        chance=1 / len(by_class),
        accuracy=float((predicted == y).mean()),
        gmean=float(gmean(y, predicted).mean()),
        recalls=tuple(by_class.tolist()),
    )


def effective_subjects(y: Integers, groups: Integers) -> float:
    """Kish's effective number of subjects, each weighted by its part in the balanced accuracy."""
    weights = np.bincount(groups, 1 / np.bincount(y)[y])
    return float(weights.sum() ** 2 / (weights**2).sum())


def outer_repeats(n_samples: int) -> int:
    """Rounds of outer cross-validation. Few samples make each round both cheap and noisy."""
    return 1 if n_samples > 500 else min(max(round(150 / n_samples), 2), 4)


def interval(share: float, y: Integers, groups: Integers) -> tuple[float, float]:
    """Wilson's 90% interval for a mean of class recalls, with the subject as its unit."""
    pull = _Z_90**2 * _VARIANCE_FROM_TRAINING / effective_subjects(y, groups)
    centre = (share + pull / 2) / (1 + pull)
    reach = np.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(share, max(0.0, float(centre - reach))), max(share, min(1.0, float(centre + reach)))
