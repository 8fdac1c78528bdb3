"""Find key features on all samples, and judge the search by redoing it inside each outer fold."""

from dataclasses import replace
from functools import partial

import numpy as np

from fsrank._runtime.arrays import Floats, Integers
from fsrank._runtime.threads import Progress
from fsrank.analysis.key_feature_result import KeyFeatures
from fsrank.analysis.key_feature_tables import Tables
from fsrank.analysis.signal import SignalTest, signal_test
from fsrank.data.problem import Problem
from fsrank.model_selection.cross_validation import cross_validate
from fsrank.model_selection.folds import Fold, prepare_all, prepare_fold
from fsrank.model_selection.intervals import outer_repeats
from fsrank.model_selection.pairs import score_pairs
from fsrank.model_selection.protocols import protocol_for
from fsrank.model_selection.splitters import Split, StratifiedFolds, seed_for
from fsrank.wrapper import profiles
from fsrank.wrapper.judging import ClassJudge, NumericJudge, judge_for
from fsrank.wrapper.reduction import cross_predict, held_out_scores, method_named
from fsrank.wrapper.selection import Selection, select
from fsrank.wrapper.settings import Settings
from fsrank.wrapper.stability import selection_shares, stability_index

_PAPER_REPEATS = 200  # of five folds each


def find_key_features(
    problem: Problem,
    settings: Settings,
    threads: int | None = None,
    progress: Progress | None = None,
    test: SignalTest | None = None,
) -> KeyFeatures:
    seed, n_samples = seed_for(problem, "key features", settings.seed), len(problem.y)
    test = test or signal_test(problem, settings.seed, threads)
    splitter = StratifiedFolds(range(outer_repeats(n_samples)), seed)
    run = partial(_run_outer_fold, problem, settings)
    outer = cross_validate(problem, splitter, run, threads, progress)
    all_features = _without_selection(problem, settings, threads)
    fold = prepare_all(problem, seed)
    selection = select(fold.training, settings, is_final=True)
    by_classifier = np.moveaxis(outer.predictions, -1, 0)
    judge = judge_for(fold.training)
    nested, recalls = zip(*(judge.nested(problem, each) for each in by_classifier), strict=True)
    shares = [
        selection_shares(list(sets), len(problem.features))
        for sets in zip(*outer.fits, strict=True)
    ]
    apparent = _apparent(problem, fold, selection, settings, threads)
    figures = {"apparent": apparent, "all_features": all_features}
    figures["stability"] = np.array([stability_index(each, len(outer.fits)) for each in shares])
    tables = Tables(problem, fold, selection)
    by_class = profiles.by_class(problem, fold, tables.chosen)
    found = KeyFeatures(
        test=test,
        metric=judge.metric,
        features=tables.features(shares, by_class),
        by_class=by_class,
        accuracy=tables.accuracy(nested, figures),
        recalls=tables.recalls(recalls),
        curves=tables.curves(),
        n_confirmed=int(selection.verdict.confirmed.sum()),
        kind=problem.kind,
        settings=settings,
        evidence=tables.evidence(),
    )
    return found.as_the_test_allows()


def _run_outer_fold(
    problem: Problem, settings: Settings, split: Split
) -> tuple[Integers, list[Integers]]:
    fold = prepare_fold(problem, split, problem.kind)
    sets, predicted = [], []
    for name, wrapped in select(fold.training, settings).wrapped.items():
        training, X_test = fold.training.columns(wrapped.features), fold.X_test[:, wrapped.features]
        fit, sizes = method_named(name, training), np.array([len(wrapped.features)])
        predicted.append(held_out_scores(training, X_test, fit, sizes))
        sets.append(fold.preprocessor.kept[wrapped.features])
    return judge_for(fold.training).read(np.hstack(predicted), fold.classes), sets


def _repeats(problem: Problem, settings: Settings) -> range:
    return range(_PAPER_REPEATS if settings.paper_budget else outer_repeats(len(problem.y)))


def _apparent(
    problem: Problem, fold: Fold, selection: Selection, settings: Settings, threads: int | None
) -> Floats:
    """The paper's figure, with the set that all samples chose."""
    folds = StratifiedFolds(_repeats(problem, settings), (*fold.training.seed, 1, 1))
    judge, apparent = judge_for(fold.training), []
    for name, wrapped in selection.wrapped.items():
        training, sizes = fold.training.columns(wrapped.features), np.array([len(wrapped.features)])
        predicted = cross_predict(training, method_named(name, training), folds, sizes, threads)
        apparent.append(judge.scores(predicted, problem.weights).mean())
    return np.array(apparent)


def _without_selection(problem: Problem, settings: Settings, threads: int | None) -> Floats:
    protocol = protocol_for(problem.outcome.kind)
    judge = NumericJudge if problem.numeric else ClassJudge
    protocol = replace(protocol, selectors=("none",), classifiers=judge.wrapped)
    comparable = problem.unadjusted() if problem.coincidence else problem
    repeats = _repeats(problem, settings)
    scores = score_pairs(comparable, protocol, repeats, seed=settings.seed, threads=threads)
    return scores.repeat_scores(protocol.metric if problem.numeric else ClassJudge.metric).mean(
        axis=0
    )
