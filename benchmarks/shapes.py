"""Generated inputs of the shapes that users bring."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from fsrank.data.dataset import Dataset
from fsrank.synthetic import planted


def generated(n_samples: int, n_features: int, n_classes: int = 2, missing: float = 0) -> Dataset:
    n_planted = min(10 * n_classes, n_features // 4)
    return planted(
        n_samples, n_features, n_classes, n_planted, 1.2, correlation=0.3, missing=missing
    )


def sparse_counts() -> Dataset:
    data = generated(200, 5000, 3)
    return replace(data, X=np.random.default_rng(0).poisson(np.exp2(data.X - 11)).astype(float))


SHAPES: dict[str, Callable[[], Dataset]] = {
    "40 x 500": partial(generated, 40, 500),
    "100 x 2,000": partial(generated, 100, 2000),
    "100 x 20,000": partial(generated, 100, 20_000),
    "20 classes": partial(generated, 300, 2000, 20),
    "2,000 samples": partial(generated, 2000, 2000),
    "20 features": partial(generated, 200, 20),
    "500,000 features": partial(generated, 60, 500_000),
    "sparse counts": sparse_counts,
    "missing values": partial(generated, 100, 5000, missing=0.2),
}
