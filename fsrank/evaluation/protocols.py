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
PROTOCOLS = {protocol.name: protocol for protocol in (PAPER,)}


def protocol_named(name: str | None = None) -> Protocol:
    """The protocol of this name, or the default one."""
    return look_up(PROTOCOLS, name or "paper", "protocol")
