"""Find key features on all samples, and judge the search by redoing it inside each outer fold."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress, parallel_map
from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.analysis.key_feature_tables import Tables
from fsrank.analysis.signal import signal_test
from fsrank.data.problem import Problem
from fsrank.model_selection.folds import Fold, prepare_all, prepare_fold
from fsrank.model_selection.intervals import estimate, outer_repeats
from fsrank.model_selection.metrics import balanced_accuracy
from fsrank.model_selection.pairs import cross_validate
from fsrank.model_selection.protocols import STANDARD
from fsrank.model_selection.splitters import Split, pooled, repeated_splits, seed_for
from fsrank.wrapper import profiles
from fsrank.wrapper.reduction import cross_predict, predict
from fsrank.wrapper.selection import Selection, select
from fsrank.wrapper.settings import WRAPPED, Settings
from fsrank.wrapper.stability import selection_shares, stability_index

_PAPER_REPEATS = 200  # of five folds each


class _Outcome(NamedTuple):
    """One outer fold, with an entry for each classifier."""

    sets: list[Integers]
    predicted: Integers


def find_key_features(
    problem: Problem,
    settings: Settings,
    threads: int | None = None,
    progress: Progress | None = None,
) -> KeyFeatures:
    seed, n_samples = seed_for(problem, "key features", settings.seed), len(problem.y)
    outer = repeated_splits(problem.y, problem.groups, outer_repeats(n_samples), seed)
    fold = prepare_all(problem, seed)
    jobs: list[Callable[[], Any]] = [partial(select, fold.training, settings)]
    jobs += [partial(_run_outer_fold, problem, settings, split) for split in outer]
    jobs.append(partial(signal_test, problem, settings.seed))
    selection, *outcomes, test = parallel_map(lambda job: job(), jobs, threads, progress)

    predicted = pooled([outcome.predicted for outcome in outcomes], outer, n_samples)
    nested = [estimate(problem.y, problem.groups, each) for each in np.moveaxis(predicted, -1, 0)]
    signal = test.finds_signal(fmean(e.balanced_accuracy for e in nested), nested[0].chance)
    shares = [
        selection_shares(list(sets), len(problem.features))
        for sets in zip(*(outcome.sets for outcome in outcomes), strict=True)
    ]
    figures = _other_accuracies(problem, fold, selection, settings, threads)
    figures["stability"] = np.array([stability_index(each, len(outer)) for each in shares])
    tables = Tables(problem, fold, selection)
    by_class = profiles.by_class(problem, fold, tables.chosen)
    found = KeyFeatures(
        signal=True,
        test=test,
        features=tables.features(shares, by_class),
        by_class=by_class,
        accuracy=tables.accuracy(nested, figures),
        recalls=tables.recalls(nested),
        curves=tables.curves(),
        n_confirmed=int(selection.verdict.confirmed.sum()),
        kind=problem.kind,
        settings=settings,
        evidence=tables.evidence(),
    )
    return found if signal else found.without_signal()


def _run_outer_fold(problem: Problem, settings: Settings, split: Split) -> _Outcome:
    fold = prepare_fold(problem, split, problem.kind)
    sets, predicted = [], []
    for name, wrapped in select(fold.training, settings).wrapped.items():
        training, X_test = fold.training.columns(wrapped.features), fold.X_test[:, wrapped.features]
        predicted.append(predict(training, X_test, name, np.array([len(wrapped.features)])))
        sets.append(fold.preprocessor.transform.kept[wrapped.features])
    return _Outcome(sets, fold.classes[np.hstack(predicted)])


def _other_accuracies(
    problem: Problem, fold: Fold, selection: Selection, settings: Settings, threads: int | None
) -> dict[str, Floats]:
    """The paper's two figures: with the set that all samples chose, and with no selection."""
    repeats = _PAPER_REPEATS if settings.paper_budget else outer_repeats(len(problem.y))
    folds = repeated_splits(problem.y, problem.groups, repeats, (*fold.training.seed, 1, 1))
    apparent = []
    for name, wrapped in selection.wrapped.items():
        training, sizes = fold.training.columns(wrapped.features), np.array([len(wrapped.features)])
        predicted = cross_predict(training, name, folds, sizes, threads)
        apparent.append(balanced_accuracy(problem.y, predicted).mean())
    protocol = replace(STANDARD, selectors=("none",), classifiers=WRAPPED)
    unselected = cross_validate(
        problem, protocol, range(repeats), seed=settings.seed, threads=threads
    )
    return {
        "apparent": np.array(apparent),
        "all_features": unselected.repeat_scores("balanced_accuracy").mean(axis=0),
    }
