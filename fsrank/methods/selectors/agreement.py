"""How far a feature's differences between the classes agree from one batch to another.

The score is the mean product of its standardised differences in two different batches, so a large
difference in one batch alone counts for nothing. With one batch it is Fisher's score.
"""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.numerics import ratio
from fsrank.data.batches import class_counts
from fsrank.methods.selectors.fisher import fisher
from fsrank.methods.training import Training


def agreement(training: Training, count: int) -> Floats:
    counts = class_counts(training.y, training.batch_codes)
    telling = np.flatnonzero((counts > 0).sum(axis=1) > 1)
    if len(telling) < 2:
        return fisher(training, count)
    total = np.zeros((counts.shape[1], training.X.shape[1]))
    own = np.zeros(training.X.shape[1])
    for batch in telling:
        rows = training.batch_codes == batch
        X = training.X[rows] - training.X[rows].mean(axis=0)
        members = training.y[rows] == np.arange(counts.shape[1])[:, None]
        sums = ratio(members.astype(X.dtype) @ X, np.sqrt(counts[batch, :, None]))
        scores = sums / (X.std(axis=0) + 1e-3)
        total += scores
        own += np.sum(scores**2, axis=0)
    return np.sum(total**2, axis=0) - own
