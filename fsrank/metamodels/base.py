"""What a metamodel is, and the arithmetic that several of them share."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank._runtime.numerics import centred_ranks
from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.metafeatures.columns import filled
from fsrank.metamodels.metafeatures.paper import PAPER_NAMES
from fsrank.model_selection.protocols import Pair, Protocol

Weights = dict[str, NDArray[Any]]
"""All that a fitted metamodel is: named arrays."""

_FARTHEST = 3.0


@dataclass(frozen=True, eq=False)
class TrainingSet:
    """The datasets that one fit may learn from, a row each. A metamodel sees nothing else."""

    protocol: Protocol
    metafeatures: Floats
    scores: Floats
    studies: Integers

    def subset(self, rows: Mask) -> TrainingSet:
        return TrainingSet(
            self.protocol, self.metafeatures[rows], self.scores[rows], self.studies[rows]
        )


@dataclass(frozen=True)
class Metamodel:
    name: str
    inputs: Callable[[Protocol], tuple[str, ...]]
    """The metafeatures that it reads."""
    fit: Callable[[Sequence[TrainingSet], int | None], list[Weights]]
    """Fits each training set, on so many threads. Taking all at once lets it share work."""
    predict: Callable[[Weights, Floats], Floats]
    """From datasets by inputs to datasets by pairs. Higher is better."""
    slow: bool = False
    """Whether fitting takes seconds, and a heavy library."""

    def trained(
        self, knowledge: KnowledgeBase, training_sets: Sequence[Mask], threads: int | None = None
    ) -> list[Weights]:
        inputs = knowledge.metafeatures(self.inputs(knowledge.protocol))
        examples = TrainingSet(knowledge.protocol, inputs, knowledge.scores, knowledge.studies)
        return self.fit([examples.subset(rows) for rows in training_sets], threads)


def paper_inputs(_: Protocol) -> tuple[str, ...]:
    return PAPER_NAMES


def one_by_one(
    fit: Callable[[TrainingSet], Weights],
) -> Callable[[Sequence[TrainingSet], int | None], list[Weights]]:
    """For a fit that is too quick to be worth a thread."""
    return lambda training_sets, _: [fit(examples) for examples in training_sets]


def pair_parts(pairs: Sequence[Pair]) -> Floats:
    """A row a pair, with a column for each selector and each classifier: 1 for the two in it."""
    columns = [
        np.array(names)[:, None] == list(dict.fromkeys(names)) for names in zip(*pairs, strict=True)
    ]
    return np.hstack(columns).astype(np.float64)


def ranks(scores: Floats) -> Floats:
    """Along the last axis, from 0 for the lowest to 1 for the highest. Ties share their mean."""
    return centred_ranks(scores) + 0.5


def fit_scaling(metafeatures: Floats) -> Weights:
    """Median and quartiles, since some metafeatures explode on centred data."""
    present = filled(metafeatures)
    low, centre, high = np.quantile(present, [0.25, 0.5, 0.75], axis=0)
    spread = np.where(high > low, (high - low) / 1.35, present.std(axis=0))
    return {"centre": centre, "spread": np.where(spread > 0, spread, np.inf)}


def scaled(scaling: Weights, metafeatures: Floats) -> Floats:
    """Robust z-scores, held within bounds so that no model extrapolates far."""
    scores = np.nan_to_num((metafeatures - scaling["centre"]) / scaling["spread"])
    return scores.clip(-_FARTHEST, _FARTHEST)
