"""Label-aware metafeatures: the sizes of the classes, and the features that part them."""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import ratio
from fsrank.data.problem import Problem
from fsrank.metamodels.metafeatures.columns import centred
from fsrank.metamodels.metafeatures.subsample import Subsample, scatter

SIGNAL_NAMES = (
    "log_samples",
    "log_features",
    "log_classes",
    "log_imbalance",
    "top_strength",
    "top_decay",
    "top_skewness",
    "top_redundancy",
    "top_variance_ratio",
)
_TOP = 30


def signal_metafeatures(problem: Problem, subsample: Subsample) -> dict[str, float]:
    """The top features are those of highest Fisher score, which lead a subsample."""
    sizes = np.unique(problem.y, return_counts=True)[1]
    top = subsample.X[:, :_TOP]
    strengths = ratio(*scatter(top, subsample.members))
    standard = ratio(centred(top), top.std(axis=0))
    averages = subsample.members / subsample.members.sum(axis=1, keepdims=True)
    residuals: Floats = standard - (averages @ standard)[subsample.y]
    variances = averages @ residuals**2 + 1e-3
    residuals = ratio(residuals, residuals.std(axis=0))
    values = (
        *np.log(np.r_[sizes.sum(), problem.X.shape[1], len(sizes), sizes.max() / sizes.min()]),
        strengths.mean(),
        ratio(strengths[-1], strengths[0]),
        np.log1p(np.abs(np.mean(standard**3, axis=0))).mean(),
        np.mean(np.abs(residuals.T @ residuals)) / len(residuals),
        np.log(variances.max(axis=0) / variances.min(axis=0)).mean(),
    )
    return {name: float(value) for name, value in zip(SIGNAL_NAMES, values, strict=True)}
