"""Names as a page or a figure shows them."""

import re
from collections.abc import Iterable, Mapping

from fsrank.analysis.study import COMBINED, COVARIATES, ENSEMBLE, SIGNATURE
from fsrank.data.problem import Problem
from fsrank.model_selection.intervals import Interval

Symbols = Mapping[str, str]
"""By feature, for those that have one."""

MODELS = {
    COMBINED: "Ensemble with covariates",
    ENSEMBLE: "Ensemble",
    SIGNATURE: "Signature",
    COVARIATES: "Covariates alone",
}
METRICS = {
    "auc": "AUC",
    "balanced_accuracy": "Balanced accuracy",
    "concordance": "Concordance",
    "uno_concordance": "Uno's concordance",
    "auc_at_time": "AUC at that time",
    "r2": "R²",
    "mae": "Mean absolute error",
    "brier": "Brier score",
    "recall": "Recall",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "ppv": "PPV",
    "npv": "NPV",
}
CHANCES = {"auc": 0.5, "concordance": 0.5, "r2": 0.0}
"""What guessing gives, in each figure by which models are compared."""

FDR = 0.05
"""The false discovery rate at which features are counted."""

_METHODS = {
    "chi2": "chi-squared",
    "fisher": "Fisher score",
    "relieff": "ReliefF",
    "moderated": "moderated F",
    "kruskal": "Kruskal-Wallis",
    "squared_relieff": "ReliefF",
    "mrmr": "mRMR",
    "svm_rfe": "SVM-RFE",
    "boruta": "Boruta",
    "cox_score": "Cox score",
    "rank_cox_score": "rank Cox score",
    "logistic": "logistic regression",
    "svm": "SVM",
    "naive_bayes": "naive Bayes",
    "lda": "LDA",
    "knn": "k-NN",
}
_LONGEST = 26
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


def short(name: str, longest: int = _LONGEST) -> str:
    """The middle of a long name goes, since names often differ only at one end."""
    name, half = _CONTROL.sub("?", name), longest // 2
    if len(name) <= longest:
        return name
    return f"{name[:half]}\N{HORIZONTAL ELLIPSIS}{name[1 - half :]}"


def shorts(names: Iterable[str]) -> list[str]:
    return [short(name) for name in names]


def in_words(text: str) -> str:
    """With fsrank's own names of methods, such as `naive_bayes`, as a paper would write them."""
    return re.sub(r"\w+", lambda word: _METHODS.get(word[0], word[0].replace("_", " ")), text)


def figure_text(figure: Interval, spec: str, interval: str) -> str:
    # Rounded first, so that 0.465 is not 46% in a sentence and 0.47 in a table.
    estimate, low, high = (
        None if each is None else format(round(each, 2), spec) for each in figure
    )
    if not interval or low is None:
        return str(estimate)
    title = f"95% {interval} " if interval.strip() else ""
    return f"{estimate} ({title}{low} to {high})"


def symbols_of(problem: Problem) -> Symbols:
    return symbols_by_feature(problem.features, problem.symbols or ())


def symbols_by_feature(features: Iterable[str], symbols: Iterable[str | None]) -> Symbols:
    pairs = zip(features, symbols, strict=False)
    return {name: symbol for name, symbol in pairs if symbol and symbol != name}


def full_name(feature: str, symbols: Symbols) -> str:
    return f"{symbols[feature]} ({feature})" if feature in symbols else feature


def feature_labels(features: Iterable[str], symbols: Symbols) -> list[str]:
    """For a figure: the id follows the symbol where there is room for both."""
    names = ((full_name(name, symbols), symbols.get(name, name)) for name in features)
    return [short(both if len(both) <= _LONGEST else alone) for both, alone in names]
