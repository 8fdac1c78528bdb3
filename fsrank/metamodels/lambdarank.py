"""The paper's LightGBM LambdaRank: a dataset is a query, and its pairs are the documents."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from fsrank._runtime.arrays import Floats
from fsrank._runtime.threads import parallel_map
from fsrank.metamodels.base import (
    Metamodel,
    TrainingSet,
    Weights,
    fit_scaling,
    pair_parts,
    paper_inputs,
    ranks,
    scaled,
)
from fsrank.metamodels.trees import sum_of_trees, tree_arrays

if TYPE_CHECKING:
    import lightgbm
    import optuna

# Relevance is exponential in the grade, so longer lists share the grades of the paper's 12 pairs.
_TOP_GRADE = 11
_TRIALS = 12
_RANDOM_TRIALS = 5
_MOST_TREES = 100
_PATIENCE = 10
_SHARE_FOR_TUNING = 2 / 3


@dataclass(frozen=True)
class _Settings:
    """LightGBM's defaults, unless tuned."""

    trees: int = 100
    parameters: dict[str, Any] = field(default_factory=dict)


def _fit_default(training_sets: Sequence[TrainingSet], threads: int | None) -> list[Weights]:
    return parallel_map(lambda examples: _boost(examples, _Settings()), training_sets, threads)


def _fit_tuned(training_sets: Sequence[TrainingSet], threads: int | None) -> list[Weights]:
    groups = _overlapping(training_sets)
    tuned = parallel_map(lambda group: _tune(_common_part(group)), groups, threads)
    jobs = [
        (examples, settings)
        for group, settings in zip(groups, tuned, strict=True)
        for examples in group
    ]
    return parallel_map(lambda job: _boost(*job), jobs, threads)


def _overlapping(training_sets: Sequence[TrainingSet]) -> list[list[TrainingSet]]:
    """Runs of training sets that have most of their studies in common.

    A run is tuned once, on those common studies, so that no set learns from one that it lacks.
    """
    groups: list[list[TrainingSet]] = []
    common = np.zeros(0, int)
    for examples in training_sets:
        studies = np.unique(examples.studies)
        common = np.intersect1d(common, studies)
        if len(common) < _SHARE_FOR_TUNING * len(studies):
            groups.append([])
            common = studies
        groups[-1].append(examples)
    return groups


def _common_part(group: list[TrainingSet]) -> TrainingSet:
    studies = group[0].studies
    return group[0].subset(np.all([np.isin(studies, each.studies) for each in group], axis=0))


def _tune(examples: TrainingSet) -> _Settings:
    """Bayesian search. Every fourth training study is set aside to stop and score each trial."""
    import lightgbm
    import optuna

    aside = np.isin(examples.studies, np.unique(examples.studies)[1::4])
    if not aside.any():
        return _Settings()
    encoding = _encoding(examples)
    training = _queries(encoding, examples.subset(~aside))
    validation = _queries(encoding, examples.subset(aside)).set_reference(training)
    tried = []

    def whole_list_ndcg(trial: optuna.Trial) -> float:
        parameters = {
            # With LightGBM's exponential gains, NDCG stops rising once the first pair is right.
            "label_gain": list(range(_TOP_GRADE + 1)),
            "learning_rate": trial.suggest_float("learning_rate", 0.02, 0.3, log=True),
            "num_leaves": trial.suggest_int("num_leaves", 3, 31, log=True),
            "min_data_in_leaf": trial.suggest_int("min_data_in_leaf", 5, 100, log=True),
            "feature_fraction": trial.suggest_float("feature_fraction", 0.3, 1.0),
            "lambda_l2": trial.suggest_float("lambda_l2", 0.01, 100, log=True),
        }
        booster = lightgbm.train(
            _objective(examples) | parameters,
            training,
            _MOST_TREES,
            valid_sets=[validation],
            callbacks=[lightgbm.early_stopping(_PATIENCE, verbose=False)],
            keep_training_booster=True,
        )
        tried.append(_Settings(booster.best_iteration, parameters))
        (ndcg,) = booster.best_score["valid_0"].values()
        return ndcg

    optuna.logging.set_verbosity(optuna.logging.WARNING)
    sampler = optuna.samplers.TPESampler(n_startup_trials=_RANDOM_TRIALS, seed=0)
    search = optuna.create_study(direction="maximize", sampler=sampler)
    search.optimize(whole_list_ndcg, n_trials=_TRIALS)
    return tried[search.best_trial.number]


def _boost(examples: TrainingSet, settings: _Settings) -> Weights:
    import lightgbm

    encoding = _encoding(examples)
    booster = lightgbm.train(
        _objective(examples) | settings.parameters,
        _queries(encoding, examples),
        settings.trees,
        keep_training_booster=True,
    )
    return encoding | tree_arrays(booster.model_to_string())


def _objective(examples: TrainingSet) -> dict[str, Any]:
    """NDCG over the whole list, on one thread: the folds are what runs in parallel."""
    return {
        "objective": "lambdarank",
        "lambdarank_truncation_level": len(examples.protocol.pairs),
        "eval_at": [len(examples.protocol.pairs)],
        "num_threads": 1,
        "deterministic": True,
        "force_row_wise": True,
        "feature_pre_filter": False,
        "verbosity": -1,
    }


def _encoding(examples: TrainingSet) -> Weights:
    return fit_scaling(examples.metafeatures) | {"parts": pair_parts(examples.protocol.pairs)}


def _queries(encoding: Weights, examples: TrainingSet) -> lightgbm.Dataset:
    import lightgbm

    return lightgbm.Dataset(
        _rows(encoding, examples.metafeatures),
        label=np.rint(_TOP_GRADE * ranks(examples.scores)).ravel(),
        group=[len(examples.protocol.pairs)] * len(examples.scores),
        params=_objective(examples),
        free_raw_data=False,
    )


def _rows(encoding: Weights, metafeatures: Floats) -> Floats:
    """A row for each dataset and pair: the metafeatures, then which selector and classifier."""
    parts = encoding["parts"]
    described = scaled(encoding, metafeatures).repeat(len(parts), axis=0)
    return np.hstack([described, np.tile(parts, (len(metafeatures), 1))])


def _predict(weights: Weights, metafeatures: Floats) -> Floats:
    return sum_of_trees(weights, _rows(weights, metafeatures)).reshape(len(metafeatures), -1)


LAMBDARANK = Metamodel("lambdarank", paper_inputs, _fit_default, _predict, slow=True)
LAMBDARANK_TUNED = replace(LAMBDARANK, name="lambdarank_tuned", fit=_fit_tuned)
