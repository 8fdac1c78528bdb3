"""Loops that kernels share, over values of either precision and of any length."""

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.compiled import step


@step
def inner_product(first: Floats, second: Floats) -> float:
    total = 0.0
    for index in range(len(first)):
        total += first[index] * second[index]
    return total


@step
def squared_length(values: Floats) -> float:
    return inner_product(values, values)


@step
def add_scaled(target: Floats, factor: float | np.float32, values: Floats) -> None:
    for index in range(len(target)):
        target[index] += factor * values[index]
