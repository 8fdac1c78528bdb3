"""Small generated inputs whose outcome is a number or a survival time."""

import numpy as np

from fsrank.data.numeric_outcomes import numeric_outcome
from fsrank.methods.regressors.losses import cox, least_squares
from fsrank.methods.training import Training

# Sixty samples with 18 distinct times, made without a random generator so that R could make them
# too. The tests' figures from R are those of its package survival, with ties = "breslow".
_I = np.arange(60)
X_R = np.column_stack([np.sin(_I), np.cos(_I**2), _I * 7 % 5 - 2])
TIME = np.round(4 * np.exp(-0.7 * X_R[:, 0] + 0.3 * X_R[:, 2] + np.sin(_I**3)))
EVENT, BATCH, SUBJECT = (_I**2 + _I // 7) % 4 != 0, _I % 3 // 2, _I // 2
RISK = np.round(X_R[:, 0] - 0.3 * X_R[:, 2], 1)


def drawn(kind, n_samples=80, n_features=30, effect=1.0, n_batches=1, seed=0):
    """X, the outcome, and batches. The first three features matter, and times are often tied."""
    rng = np.random.default_rng(seed)
    batches = np.arange(n_samples) % n_batches
    X = rng.normal(size=(n_samples, n_features)) + 0.5 * rng.normal(size=(n_samples, 1))
    predictor = effect * X[:, :3] @ [1.0, -1.0, 0.7] + batches
    if kind == "continuous":
        return X, 50 + 10 * (predictor + rng.normal(size=n_samples)), batches
    time, end = rng.exponential(np.exp(-predictor)), rng.exponential(2, n_samples)
    y = np.rec.fromarrays([time <= end, np.minimum(time, end).round(2)], names="event,time")
    return X, y, batches


def loss_of(y, batches):
    return cox(y["time"], y["event"], batches) if y.dtype.names else least_squares(y, batches)


def plain_gradient(y, batches, predictor):
    """Of the loss, by sample, straight from its definition."""
    same = batches[:, None] == batches
    if y.dtype.names:
        shares = (same & (y["time"] >= y["time"][:, None]))[y["event"]] * np.exp(predictor)
        return (shares / shares.sum(axis=1, keepdims=True)).sum(axis=0) - y["event"]
    centring = np.eye(len(y)) - same / same.sum(axis=1)
    return centring @ (predictor - y / (centring @ y).std())


def numeric_training(X, y, batches):
    alone, outcome = np.arange(len(X)), numeric_outcome(np.asarray(y))
    return Training(X.astype(np.float32), 0 * alone, alone, (0,), False, 1.0, batches, outcome)
