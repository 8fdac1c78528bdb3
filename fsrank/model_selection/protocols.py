"""A protocol says which pairs are scored, and how."""

from dataclasses import dataclass, replace
from itertools import product
from typing import NamedTuple

from fsrank.data.options import CLASSES, CONTINUOUS, SURVIVAL
from fsrank.errors import InputError, look_up

METRIC_WORDS = {
    "gmean": "Gmean",
    "balanced_accuracy": "balanced accuracy",
    "auc": "AUC",
    "r2": "R²",
    "concordance": "concordance",
}


class Pair(NamedTuple):
    selector: str
    classifier: str


@dataclass(frozen=True)
class Protocol:
    """Scores are comparable only between runs whose protocols are equal in all but `repeats`."""

    name: str
    selectors: tuple[str, ...]
    classifiers: tuple[str, ...]
    sizes: tuple[int, ...]
    """The numbers of top features on which each classifier is fitted."""
    repeats: int
    folds: int = 5
    by_kind: bool = False
    """Whether the data is first brought to a log scale, as its kind requires."""
    standardised: bool = False
    """Whether classifiers get standardised features, and the stronger penalties that suit them."""
    balanced: bool = False
    """Whether classifiers weigh all classes equally."""
    pooled: bool = False
    """Whether a repeat's predictions are scored together, rather than fold by fold."""
    outcome: str = CLASSES
    metric: str = "gmean"
    """What ranks the pairs."""

    @property
    def pairs(self) -> tuple[Pair, ...]:
        return tuple(Pair(*names) for names in product(self.selectors, self.classifiers))


PAPER = Protocol(
    name="paper",
    selectors=("chi2", "fisher", "relieff", "forest"),
    classifiers=("svm", "naive_bayes", "logistic"),
    sizes=tuple(range(1, 101)),
    repeats=30,
)
STANDARD = Protocol(
    name="standard",
    selectors=(
        *PAPER.selectors,
        *("moderated", "kruskal", "mutual_information", "mrmr", "elastic_net", "svm_rfe", "none"),
    ),
    classifiers=("logistic", "svm", "naive_bayes", "lda", "centroids", "knn", "forest"),
    sizes=(2, 5, 20, 50, 200),
    repeats=8,
    by_kind=True,
    standardised=True,
    balanced=True,
    pooled=True,
)
PROTOCOLS = {protocol.name: protocol for protocol in (STANDARD, PAPER)}
"""Those for classes, which alone have metamodels."""

_FOR_A_NUMBER = Protocol(
    name=CONTINUOUS,
    selectors=("correlation", "rank_correlation", "elastic_net", "forest", "none"),
    classifiers=("ridge", "strong_ridge", "weak_ridge", "elastic_net", "forest"),
    sizes=STANDARD.sizes,
    repeats=4,
    by_kind=True,
    standardised=True,
    pooled=True,
    outcome=CONTINUOUS,
    metric="r2",
)
_FOR_SURVIVAL = replace(
    _FOR_A_NUMBER,
    name=SURVIVAL,
    selectors=("cox_score", "rank_cox_score", "elastic_net", "forest", "none"),
    classifiers=("ridge", "strong_ridge", "elastic_net", "forest"),
    outcome=SURVIVAL,
    metric="concordance",
)
_EVERY = PROTOCOLS | {protocol.name: protocol for protocol in (_FOR_A_NUMBER, _FOR_SURVIVAL)}


def protocol_named(name: str | None = None) -> Protocol:
    """The protocol of this name, or the default one."""
    return look_up(_EVERY, name or STANDARD.name, "protocol")


def protocol_for(outcome: str, name: str | None = None) -> Protocol:
    """A number and survival each have one protocol, which is their standard one."""
    protocol = protocol_named(name)
    if protocol is STANDARD and outcome != CLASSES:
        return _EVERY[outcome]
    if protocol.outcome != outcome:
        raise InputError(
            f"The {protocol.name} protocol is not for this type of outcome ({outcome}). "
            "Leave the protocol out, and the right one is taken."
        )
    return protocol
