"""The methods for a number and for survival, by the names that tables show."""

from functools import partial

from fsrank.data.options import CONTINUOUS, SURVIVAL
from fsrank.methods.classifiers.model import Classifier
from fsrank.methods.regressors.elastic_net import elastic_net, entry_order
from fsrank.methods.regressors.forest import forest, forest_importance
from fsrank.methods.regressors.ridge import ridge
from fsrank.methods.selectors.boruta import boruta
from fsrank.methods.selectors.ranking import Selector
from fsrank.methods.selectors.score_test import rank_score_test, score_test

REGRESSORS: dict[str, Classifier] = {
    "ridge": ridge,
    "strong_ridge": partial(ridge, spread=0.3),
    "weak_ridge": partial(ridge, spread=30),
    "elastic_net": elastic_net,
    "forest": forest,
}

_EITHER: dict[str, Selector | None] = {
    "elastic_net": entry_order,
    "forest": forest_importance,
    "boruta": boruta,
    "none": None,
}
NUMERIC_SELECTORS = {
    CONTINUOUS: {"correlation": score_test, "rank_correlation": rank_score_test, **_EITHER},
    SURVIVAL: {"cox_score": score_test, "rank_cox_score": rank_score_test, **_EITHER},
}
