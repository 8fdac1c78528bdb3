"""Predict each dataset with metamodels that did not see its study."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from fsrank._runtime.threads import serial_blas
from fsrank.metamodels import instant, probe
from fsrank.metamodels.base import Metamodel
from fsrank.metamodels.baselines import RANDOM
from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.posterior import Prior, posterior
from fsrank.metamodels.schemes import LEAVE_ONE_OUT, held_out_rounds
from fsrank.metamodels.tables import Trial
from fsrank.metamodels.version import ModelVersion

# One random order is a poor measure of chance: its mean Spearman over 59 datasets strays by 0.04.
_RANDOM_ORDERS = 50


def fit_and_try(
    knowledge: KnowledgeBase,
    evaluated: int,
    metamodels: Iterable[Metamodel],
    threads: int | None = None,
    ten_fold: bool = True,
) -> tuple[ModelVersion, list[Trial]]:
    """Fit on all datasets, and try each of the first `evaluated` under each scheme."""
    held_out, schemes = held_out_rounds(knowledge.studies, evaluated, ten_fold)
    training_sets = [np.ones(len(knowledge), bool), *(~fold for fold in held_out)]
    names = [known.name for known in knowledge.datasets[:evaluated]]
    scores = knowledge.scores[:evaluated]
    weights, trials = {}, []
    with serial_blas():
        for metamodel in metamodels:
            on_all, *by_fold = metamodel.trained(knowledge, training_sets, threads)
            if metamodel.slow:
                weights[metamodel.name] = on_all
            inputs = knowledge.metafeatures(metamodel.inputs(knowledge.protocol))[:evaluated]
            for scheme, folds in schemes.items():
                predicted = np.empty((len(folds), *scores.shape))
                for fold in np.unique(folds):
                    rounds, rows = np.nonzero(folds == fold)
                    predicted[rounds, rows] = metamodel.predict(by_fold[fold], inputs[rows])
                if metamodel is RANDOM:
                    orders = np.random.default_rng(0).random((_RANDOM_ORDERS, *scores.shape))
                    predicted = np.concatenate([predicted, orders])[:_RANDOM_ORDERS]
                trial = Trial(metamodel.name, scheme, names, predicted, scores[None])
                if metamodel is instant.INSTANT:
                    fits = [[by_fold[fold] for fold in each] for each in folds]
                    priors = [list(map(instant.prior, each, inputs, strict=True)) for each in fits]
                    gaps = np.array([posterior(prior).expected_gaps() for prior in priors[0]])
                    trials.append(replace(trial, expected_gaps=gaps))
                    trials += _probe_trial(knowledge, scheme, priors)
                else:
                    trials.append(trial)
    predictions = {
        trial.metamodel: trial.predicted[0].astype(np.float32)
        for trial in trials
        if trial.scheme == LEAVE_ONE_OUT and trial.metamodel in weights
    }
    return ModelVersion(knowledge, weights, predictions), trials


def _probe_trial(knowledge: KnowledgeBase, scheme: str, priors: list[list[Prior]]) -> list[Trial]:
    """One trial, on the datasets with repeats both to probe and to check against; or none.

    `priors` are rounds by datasets, each from the fit that held the dataset out.
    """
    stored = {
        row: known.evaluation
        for row, known in enumerate(knowledge.datasets[: len(priors[0])])
        if known.evaluation is not None and known.evaluation.repeats > 1
    }
    predicted, scores = np.empty((2, len(priors), len(stored), len(knowledge.protocol.pairs)))
    gaps = np.empty(predicted.shape[1:])
    for number, by_dataset in enumerate(priors):
        for place, (row, evaluation) in enumerate(stored.items()):
            result, scores[number, place] = probe.replay(by_dataset[row], evaluation, start=number)
            updated = posterior(by_dataset[row], result)
            predicted[number, place] = updated.mean
            if number == 0:
                gaps[place] = updated.expected_gaps()
    names = [knowledge.datasets[row].name for row in stored]
    return [Trial(probe.NAME, scheme, names, predicted, scores, gaps)] if stored else []
