"""Generated datasets whose informative features are known."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.data.dataset import Dataset, Roles, names_frame
from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.errors import look_up

PLANTED = "planted_"
"""How the name of an informative feature starts."""

_FEATURES_A_MODULE = 20


def planted(
    n_samples: int = 60,
    n_features: int = 500,
    n_classes: int = 2,
    n_planted: int = 10,
    shift: float = 2.0,
    kind: str = "log",
    seed: int = 0,
    *,
    imbalance: float = 1.0,
    correlation: float = 0.0,
    missing: float = 0.0,
    name: str = "planted",
) -> Dataset:
    """Noise, in which `n_planted` features are raised by `shift` standard deviations in one class.

    The classes take turns, so `planted_0` is high in `class_0` and `planted_1` in `class_1`; the
    other features are named `gene_N`. The first class is `imbalance` times as large as the last.
    Features correlate by `correlation` within modules, and the share `missing` of values is NaN.
    """
    random = np.random.default_rng(seed)
    shares = np.cumsum(np.geomspace(imbalance, 1, n_classes))
    y = np.searchsorted(shares / shares[-1], (np.arange(n_samples) + 0.5) / n_samples)
    random.shuffle(y)

    scores = random.standard_normal((n_samples, n_features))
    if correlation:
        modules = np.arange(n_features) // _FEATURES_A_MODULE
        common = random.standard_normal((n_samples, modules[-1] + 1))[:, modules]
        scores = np.sqrt(1 - correlation) * scores + np.sqrt(correlation) * common

    features = [f"gene_{column}" for column in range(n_features)]
    for number, column in enumerate(random.choice(n_features, n_planted, replace=False)):
        scores[y == number % n_classes, column] += shift
        features[column] = f"{PLANTED}{number}"

    log_values = scores * random.uniform(0.5, 1, n_features) + random.uniform(4, 10, n_features)
    X = look_up(_MEASUREMENTS, kind, "kind of data")(log_values, random)
    if missing:
        X[random.random(X.shape) < missing] = np.nan
    obs = names_frame("sample", [f"sample_{row}" for row in range(n_samples)])
    labels = np.array([f"class_{label}" for label in y], dtype=object)
    return Dataset(X, obs, names_frame("feature", features), name=name).with_role("label", labels)


def cohorts(
    sizes: Sequence[int] = (40, 40, 40), offset: float = 0.5, seed: int = 0, **design: Any
) -> list[Dataset]:
    """One `planted` study of log values, measured at several sites.

    Each site has a level and a range of its own, and moves each feature by about `offset`.
    """
    whole, random = planted(sum(sizes), seed=seed, **design), np.random.default_rng((seed, 1))
    found = []
    for site, rows in enumerate(np.split(np.arange(sum(sizes)), np.cumsum(sizes)[:-1])):
        moved = whole.X[rows] + random.normal(0, offset, whole.X.shape[1])
        X = random.uniform(0.8, 1.25) * moved + random.uniform(-2, 2)
        found.append(replace(whole, X=X, obs=whole.obs[rows], name=f"cohort_{site + 1}"))
    return found


def continuous(
    n_samples: int = 100,
    n_features: int = 500,
    n_planted: int = 5,
    effect: float = 1.5,
    seed: int = 0,
    *,
    correlation: float = 0.0,
    name: str = "continuous",
) -> Dataset:
    """Logged values and a `level`, in which the planted features' sum is `effect` times noise."""
    data, signal, random = _with_signal(n_samples, n_features, n_planted, seed, correlation, name)
    level = 50 + 10 * (effect * signal + random.standard_normal(n_samples))
    obs = data.obs.with_columns(level=level.round(2))
    return replace(data, obs=obs, roles=Roles("level", outcome=CONTINUOUS))


def survival(
    n_samples: int = 150,
    n_features: int = 500,
    n_planted: int = 5,
    effect: float = 1.0,
    seed: int = 0,
    *,
    follow_up: float = 120.0,
    correlation: float = 0.0,
    name: str = "survival",
) -> Dataset:
    """Logged values, with `months` and `event`. A sample is followed for up to `follow_up` months.

    `effect` is the log hazard ratio for a standard deviation of the planted features' sum.
    """
    data, signal, random = _with_signal(n_samples, n_features, n_planted, seed, correlation, name)
    time = 50 * random.exponential(np.exp(-effect * signal))
    end = random.uniform(0, follow_up, n_samples)
    obs = data.obs.with_columns(months=np.minimum(time, end).round(1), event=1 * (time <= end))
    roles = Roles(time="months", event="event", event_values=("1",), outcome=SURVIVAL)
    return replace(data, obs=obs, roles=roles)


def _with_signal(
    n_samples: int, n_features: int, n_planted: int, seed: int, correlation: float, name: str
) -> tuple[Dataset, Floats, np.random.Generator]:
    """Noise, and the standardised sum of the features in it that are named as planted."""
    data = planted(n_samples, n_features, 2, n_planted, 0, seed=seed, correlation=correlation)
    values = data.X[:, [feature.startswith(PLANTED) for feature in data.features]]
    total = ((values - values.mean(axis=0)) / values.std(axis=0)).sum(axis=1)
    data = replace(data, obs=data.obs[:, :1], name=name)
    return data, total / (total.std() or 1), np.random.default_rng((seed, 1))


def _counts(log_values: Floats, random: np.random.Generator) -> Floats:
    depth = random.uniform(0.1, 0.4, (len(log_values), 1))
    return random.poisson(depth * np.exp2(log_values)).astype(float)


def _compositions(log_values: Floats, _: np.random.Generator) -> Floats:
    parts = np.exp2(log_values)
    return parts / parts.sum(axis=1, keepdims=True)


_MEASUREMENTS = {
    "log": lambda log_values, _: log_values,
    "intensities": lambda log_values, _: np.exp2(log_values),
    "counts": _counts,
    "compositions": _compositions,
}
