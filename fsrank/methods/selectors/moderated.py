"""The moderated F statistic of limma (Smyth, 2004). For two classes it is the moderated t, squared.

Each feature's variance is shrunk towards what the other features show.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.methods.selectors.ranking import score_ratio
from fsrank.methods.training import Training


def moderated(training: Training, _count: int) -> Floats:
    n_classes = len(training.class_sizes)
    freedom = max(len(training.y) - n_classes, 1)
    # Variances are comparable between features only on the scale that they had before scaling.
    squared_units = np.nan_to_num(np.square(training.units), posinf=0)
    between, within = (squares * squared_units for squares in training.scatter())
    return score_ratio(between / (n_classes - 1), moderated_variances(within / freedom, freedom)[0])


def moderated_variances(variances: Floats, freedom: int) -> tuple[Floats, float]:
    """Fit a scaled inverse chi-squared prior to the moments of the log variances.

    Gives the variances shrunk towards it, and its degrees of freedom.
    """
    from scipy.special import digamma, zeta  # zeta(2, x) is the trigamma function

    positive = variances[variances > 0]
    if len(positive) < 2:
        return variances, 0
    logs = np.log(np.maximum(positive, 1e-5 * np.median(positive)))
    logs += np.log(freedom / 2) - digamma(freedom / 2)
    excess = logs.var(ddof=1) - zeta(2, freedom / 2)
    if excess <= 1e-6:
        return np.full_like(variances, positive.mean()), np.inf
    half = 0.5 + 1 / excess
    for _ in range(8):  # Newton's method on the reciprocal of the trigamma function
        trigamma, slope = zeta(2, half), -2 * zeta(3, half)
        half += trigamma * (1 - trigamma / excess) / slope
    prior = np.exp(logs.mean() + digamma(half) - np.log(half))
    return (2 * half * prior + freedom * variances) / (2 * half + freedom), 2 * half
