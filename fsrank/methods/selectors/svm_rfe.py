"""Recursive feature elimination (Guyon and others, 2002): refit an SVM, drop the lighter half."""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.methods.classifiers.linear import svm
from fsrank.methods.selectors.ranking import best_features
from fsrank.methods.training import Training

LAST_ROUND = 8
"""This many features, or fewer, are ranked by their weights alone."""


def svm_rfe(training: Training, _count: int) -> Floats:
    remaining = training.standardised
    features = np.arange(training.X.shape[1])
    scores = np.zeros(len(features))
    while True:
        weights = np.square(svm(remaining, np.array([len(features)])).weights[0]).sum(axis=0)
        # Survivors start each round above all who fell before them.
        scores[features] = scores.max() + 1 + weights / (weights.max() + 1e-30)
        if len(features) <= LAST_ROUND:
            return scores
        survivors = best_features(weights, len(features) // 2, training)
        features, remaining = features[survivors], remaining.columns(survivors)
