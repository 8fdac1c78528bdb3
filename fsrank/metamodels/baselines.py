"""The paper's baselines: a random order, the average rank, and the neighbours' average rank."""

import zlib

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank.metamodels.base import (
    Metamodel,
    TrainingSet,
    Weights,
    fit_scaling,
    one_by_one,
    paper_inputs,
    ranks,
    scaled,
)

_NEIGHBOURS = 15


def _fit_random(examples: TrainingSet) -> Weights:
    return {"pairs": np.array(examples.scores.shape[1])}


def _predict_random(weights: Weights, metafeatures: Floats) -> Floats:
    seeds = (zlib.crc32(row.tobytes()) for row in metafeatures)
    return np.array([np.random.default_rng(seed).random(int(weights["pairs"])) for seed in seeds])


def _fit_average(examples: TrainingSet) -> Weights:
    return {"ranks": ranks(examples.scores).mean(axis=0)}


def _predict_average(weights: Weights, metafeatures: Floats) -> Floats:
    return np.tile(weights["ranks"], (len(metafeatures), 1))


def _fit_neighbours(examples: TrainingSet) -> Weights:
    scaling = fit_scaling(examples.metafeatures)
    return scaling | {
        "places": scaled(scaling, examples.metafeatures).astype(np.float32),
        "ranks": ranks(examples.scores).astype(np.float32),
    }


def _predict_neighbours(weights: Weights, metafeatures: Floats) -> Floats:
    distances = [
        np.abs(weights["places"] - place).sum(axis=1) for place in scaled(weights, metafeatures)
    ]
    nearest = np.argsort(distances, axis=1, kind="stable")[:, :_NEIGHBOURS]
    return weights["ranks"][nearest].mean(axis=1, dtype=np.float64)


RANDOM = Metamodel("random", paper_inputs, one_by_one(_fit_random), _predict_random)
AVERAGE_RANK = Metamodel("average_rank", lambda _: (), one_by_one(_fit_average), _predict_average)
KNN = Metamodel("knn", paper_inputs, one_by_one(_fit_neighbours), _predict_neighbours)
