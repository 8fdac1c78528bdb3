"""How good a recommended order is, given the pairs' true scores. Pairs run along the last axis."""

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.numerics import centred_ranks


def best_first(predicted: Floats) -> Integers:
    return np.argsort(-predicted, axis=-1, kind="stable")


def spearman(predicted: Floats, scores: Floats) -> Floats:
    """NaN where all true scores tie, as no order is then right; 0 where all predictions do."""
    # Scores that differ only by the rounding of a mean are ties.
    guessed, true = centred_ranks(predicted), centred_ranks(scores.round(9))
    guessed_norm, true_norm = np.linalg.norm(guessed, axis=-1), np.linalg.norm(true, axis=-1)
    norms = np.where(guessed_norm > 0, guessed_norm, 1) * np.where(true_norm > 0, true_norm, np.nan)
    return np.sum(guessed * true, axis=-1) / norms


def loss_curve(predicted: Floats, scores: Floats) -> Floats:
    """After trying each further pair in the recommended order: the best score less the best met."""
    best_met = np.maximum.accumulate(np.take_along_axis(scores, best_first(predicted), -1), -1)
    return best_met[..., -1:] - best_met


def plc(losses: Floats) -> Floats:
    """The area under a performance loss curve, by the trapezoid rule with unit steps."""
    return np.sum(losses[..., 1:] + losses[..., :-1], axis=-1) / 2
