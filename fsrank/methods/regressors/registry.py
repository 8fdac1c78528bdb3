"""The regressors, by the names that tables show. Each serves a number and a survival time."""

from functools import partial

from fsrank.methods.classifiers.model import Classifier
from fsrank.methods.regressors.elastic_net import elastic_net
from fsrank.methods.regressors.forest import forest
from fsrank.methods.regressors.ridge import ridge

REGRESSORS: dict[str, Classifier] = {
    "ridge": ridge,
    "strong_ridge": partial(ridge, spread=0.3),
    "weak_ridge": partial(ridge, spread=30),
    "elastic_net": elastic_net,
    "forest": forest,
}
