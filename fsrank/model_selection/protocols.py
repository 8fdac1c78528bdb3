"""A protocol says which pairs are scored, and how."""

from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

from fsrank.errors import look_up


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


def protocol_named(name: str | None = None) -> Protocol:
    """The protocol of this name, or the default one."""
    return look_up(PROTOCOLS, name or STANDARD.name, "protocol")
