"""One fold of the `paper` protocol beside scikit-learn's forest and 1,200 fits, one thread each."""

import warnings
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import geometric_mean

import numpy as np
from corpus import argument_parser, problem_named
from shapes import generated
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import GaussianNB
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import LinearSVC
from timing import print_row, seconds

from fsrank._runtime.arrays import Integers
from fsrank.data.problem import Problem, prepare
from fsrank.methods.selectors.ranking import best_features
from fsrank.model_selection.pairs import FoldScorer, methods_of
from fsrank.model_selection.protocols import PAPER
from fsrank.model_selection.splitters import Split, splits

REAL = (
    *("dataset_bladder_dyrskjot", "dataset_colon_alon", "dataset_prostate_singh"),
    *("dataset_breast_wang", "dataset_leukemia_yeoh", "dma_borovecki", "rnaseq_tb_suscept"),
    *("mlrepo_ravel", "mlrepo_claesson", "metaml_t2d", "mtb_yachida"),
)
GENERATED = ((30, 100, 2), (100, 50_000, 3), (200, 2000, 10), (1000, 2000, 2))
METHODS = methods_of(PAPER)


def inputs(shared: Path) -> Iterator[tuple[str, Problem]]:
    yield from ((name.removeprefix("dataset_"), problem_named(shared, name)) for name in REAL)
    yield from (("generated", prepare(generated(*shape))) for shape in GENERATED)


def scikit_learn_fold(
    problem: Problem, split: Split, rankings: list[Integers], predictions: list[Integers]
) -> None:
    """It is handed the rankings, so the three filters cost it nothing."""
    scaler, y = MinMaxScaler(), problem.y[split.train]
    X, X_test = (
        scaler.fit_transform(problem.X[split.train]),
        scaler.transform(problem.X[split.test]),
    )
    RandomForestClassifier(1000, max_features=100).fit(X, y)
    logistic = LogisticRegression(solver="liblinear")
    if problem.n_classes > 2:
        logistic = OneVsRestClassifier(logistic)
    for ranking in rankings:
        for classifier in (LinearSVC(), GaussianNB(), logistic):
            for top in (ranking[:size] for size in PAPER.sizes):
                predictions.append(classifier.fit(X[:, top], y).predict(X_test[:, top]))


def compare(problem: Problem) -> tuple[float, float, float]:
    """Our seconds, theirs, and the least share of equal predictions among the classifiers."""
    scorer = FoldScorer.of(problem, PAPER, PAPER.pairs, METHODS)
    split = splits(problem.y, scorer.problem.groups, 5, (0,))[0]
    fold = scorer.fold(split)
    rankings, ours = [], []
    for name in PAPER.selectors:
        selector = METHODS.selectors[name]
        assert selector is not None
        rankings.append(top := best_features(selector(fold.training, 100), 100, fold.training))
        for classifier in PAPER.classifiers:
            model = METHODS.classifiers[classifier](
                fold.training.columns(top), np.array(PAPER.sizes)
            )
            ours.append(model.scores(fold.X_test[:, top]).argmax(axis=-1))
    theirs: list[Integers] = []
    slow = seconds(partial(scikit_learn_fold, problem, split, rankings, theirs))
    fast = seconds(partial(scorer, split))
    equal = np.reshape(ours, (4, 3, -1)) == np.reshape(theirs[:1200], (4, 3, -1))
    return fast, slow, equal.mean(axis=(0, 2)).min()


def main(shared: Path) -> None:
    warnings.simplefilter("ignore")
    print_row(("Data", "Shape", "Classes", "fsrank", "scikit-learn", "Ratio", "Equal"), True)
    ratios = []
    for name, problem in inputs(shared):
        fast, slow, equal = compare(problem)
        ratios.append(slow / fast)
        times = (f"{1000 * fast:.1f} ms", f"{slow:.1f} s", f"{slow / fast:.0f}", f"{equal:.2%}")
        print_row((name, "{} x {:,}".format(*problem.X.shape), problem.n_classes, *times))
    print(f"\nGeometric mean: {geometric_mean(ratios):.0f}")


if __name__ == "__main__":
    main(argument_parser(__doc__).parse_args().shared)
