"""Rank the pairs for a number or for survival. No other study has a say in that."""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.model_selection.result import Evaluation

NOTE = (
    "The pairs are ranked by a short cross-validation of this dataset alone, since fsrank has "
    "learned only from studies of classes."
)
REPEATS = 2
_DRAWS = 4000
_ASSUMED_SPREAD = 0.02  # between repeats, where there is only one


def probe_figures(evaluation: Evaluation, seed: int) -> tuple[Floats, dict[str, Floats]]:
    """Each pair's merit, and its gap to the best pair over many more repeats."""
    scores = evaluation.repeat_scores()
    (n_repeats, n_pairs), merit = scores.shape, scores.mean(axis=0)
    variances = np.full(n_pairs, _ASSUMED_SPREAD**2)
    if n_repeats > 1:
        # A repeat's luck is shared by all pairs, and a few repeats say little of one pair's own.
        own = (scores - np.median(scores - merit, axis=1, keepdims=True)).var(axis=0, ddof=1)
        variances = (own + own.mean()) / 2
    noise = np.random.default_rng(seed).standard_normal((_DRAWS, n_pairs))
    drawn = merit + noise * np.sqrt(variances / n_repeats)
    gaps, first = drawn.max(axis=1, keepdims=True) - drawn, drawn[:, [merit.argmax()]]
    low, high = np.quantile(gaps, [0.05, 0.95], axis=0)
    return merit, {
        "expected_gap": gaps.mean(axis=0),
        "gap_low": low,
        "gap_high": high,
        "p_best": np.bincount(drawn.argmax(axis=1), minlength=n_pairs) / _DRAWS,
        "tied": np.mean(drawn >= first, axis=0) >= 0.05,
        "n_features": evaluation.sizes[np.arange(n_pairs), evaluation.best_points],
        "repeats": np.full(n_pairs, n_repeats),
    }
