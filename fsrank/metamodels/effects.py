"""A table of pairs as the sum of selector effects, classifier effects and their interactions."""

from functools import cache

import numpy as np

from fsrank._runtime.arrays import Floats


@cache
def projections(selectors: int, classifiers: int) -> Floats:
    """Three matrices that take each of those parts out of a row of pairs. None keeps the mean."""
    selector_mean, classifier_mean = (np.full((n, n), 1 / n) for n in (selectors, classifiers))
    by_selector = np.eye(selectors) - selector_mean
    by_classifier = np.eye(classifiers) - classifier_mean
    return np.array(
        [
            np.kron(by_selector, classifier_mean),
            np.kron(selector_mean, by_classifier),
            np.kron(by_selector, by_classifier),
        ]
    )


def structured(covariance: Floats, parts: Floats) -> Floats:
    """The nearest covariance that has one variance for each part."""
    variances = np.tensordot(parts, covariance) / np.trace(parts, axis1=1, axis2=2).clip(min=1)
    return np.tensordot(variances, parts, 1)
