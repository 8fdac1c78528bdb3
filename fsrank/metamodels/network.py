"""The paper's network: the sigmoid of a pair's embedding times a dense layer of the metafeatures.

TensorFlow trains it. Predicting is two matrix products, and needs only NumPy.
"""

import os
from collections.abc import Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.threads import thread_count
from fsrank.metamodels.base import (
    Metamodel,
    TrainingSet,
    Weights,
    fit_scaling,
    paper_inputs,
    ranks,
    scaled,
)
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES

_LATENT = 8
_STEPS = 200
_LEARNING_RATE = 0.02
_PENALTY = 0.3
"""On the squared weights, against the squared errors summed over datasets."""


def _fit(training_sets: Sequence[TrainingSet], threads: int | None) -> list[Weights]:
    """Stack the networks of all training sets, padded to one length, and train them as one."""
    scalings = [fit_scaling(examples.metafeatures) for examples in training_sets]
    stack = (len(training_sets), max(len(examples.scores) for examples in training_sets))
    pairs = len(training_sets[0].protocol.pairs)
    inputs, targets, present = (
        np.zeros((*stack, width), np.float32) for width in (len(PAPER_NAMES), pairs, 1)
    )
    for layer, (examples, scaling) in enumerate(zip(training_sets, scalings, strict=True)):
        rows = np.s_[layer, : len(examples.scores)]
        inputs[rows] = scaled(scaling, examples.metafeatures)
        targets[rows] = ranks(examples.scores)
        present[rows] = 1

    generator = np.random.default_rng(0)
    shapes = {
        "dense": (len(PAPER_NAMES), _LATENT),
        "bias": (1, _LATENT),
        "embedding": (pairs, _LATENT),
    }
    start = [
        np.tile(generator.normal(0, 0.1, shape).astype(np.float32), (stack[0], 1, 1))
        for shape in shapes.values()
    ]
    trained = _descend(_tensorflow(threads), start, inputs, targets, present)
    return [
        scaling | dict(zip(shapes, layers, strict=True))
        for scaling, *layers in zip(scalings, *trained, strict=True)
    ]


def _descend(
    tf: ModuleType, start: list[Floats], inputs: Floats, targets: Floats, present: Floats
) -> list[Floats]:
    """Full-batch Adam on the sum of the networks' losses. No weight is shared between networks."""
    with tf.device("CPU"):
        variables = dense, bias, embedding = [tf.Variable(values) for values in start]
        optimiser = tf.compat.v1.train.AdamOptimizer(_LEARNING_RATE)

        @tf.function(autograph=False)
        def step(inputs: Any, targets: Any, present: Any) -> None:
            with tf.GradientTape() as tape:
                latent = tf.tanh(inputs @ dense + bias)
                predicted = tf.sigmoid(tf.matmul(latent, embedding, transpose_b=True))
                error = tf.reduce_sum(present * (predicted - targets) ** 2) / targets.shape[-1]
                size = tf.reduce_sum(dense**2) + tf.reduce_sum(embedding**2) / targets.shape[-1]
                loss = error + _PENALTY * size
            optimiser.apply_gradients(zip(tape.gradient(loss, variables), variables, strict=True))

        batch = [tf.constant(values) for values in (inputs, targets, present)]
        for _ in range(_STEPS):
            step(*batch)
        return [variable.numpy() for variable in variables]


def _tensorflow(threads: int | None) -> ModuleType:
    # Both settings silence notices that TensorFlow prints on import.
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")
    import tensorflow as tf

    with suppress(RuntimeError):  # the count is fixed once TensorFlow has run
        tf.config.threading.set_intra_op_parallelism_threads(thread_count(threads))
    return tf


def _predict(weights: Weights, metafeatures: Floats) -> Floats:
    latent = np.tanh(scaled(weights, metafeatures) @ weights["dense"] + weights["bias"])
    return 1 / (1 + np.exp(-latent @ weights["embedding"].T))


NETWORK = Metamodel("network", paper_inputs, _fit, _predict, slow=True)
