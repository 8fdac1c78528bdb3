"""What is known about datasets that have been scored, and which of them share a study."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from fsrank._runtime.arrays import Floats, Integers, Mask
from fsrank.model_selection.protocols import Protocol
from fsrank.model_selection.result import Evaluation

# A sample has up to two hashes, and two 32-bit hashes now and then agree by chance.
_HASHES_IN_COMMON = 3


@dataclass(frozen=True, eq=False)
class DatasetIdentity:
    """What a dataset is recognised by. One that names no study is a study of its own name."""

    name: str
    study: str | None
    fingerprint: str
    sample_hashes: Integers
    aliases: tuple[str, ...] = field(default=(), kw_only=True)
    """Further studies, names or fingerprints that count as its own."""

    @cached_property
    def keys(self) -> frozenset[str]:
        names = (self.study or self.name, self.name, self.fingerprint, *self.aliases)
        return frozenset(str(name).strip().casefold() for name in names)


@dataclass(frozen=True, eq=False)
class ScoredDataset(DatasetIdentity):
    """A scored dataset. `scores` follow the protocol's pairs."""

    metafeatures: dict[str, float]
    scores: Floats
    starter: bool = False
    """Whether it ships with fsrank, rather than being the lab's own."""
    evaluation: Evaluation | None = None
    """The repeats behind the scores, on which the probe is replayed. Model files leave them out."""


@dataclass(frozen=True, eq=False)
class KnowledgeBase:
    """Datasets scored under one protocol."""

    protocol: Protocol
    datasets: tuple[ScoredDataset, ...]

    def __len__(self) -> int:
        return len(self.datasets)

    @cached_property
    def scores(self) -> Floats:
        """Datasets by pairs."""
        return np.array([known.scores for known in self.datasets], dtype=np.float64)

    def metafeatures(self, names: Sequence[str]) -> Floats:
        """Datasets by names, with NaN where a dataset was described without that metafeature."""
        columns, table = self._described
        return table[:, [columns.get(name, -1) for name in names]]

    @cached_property
    def _described(self) -> tuple[dict[str, int], Floats]:
        """Where each metafeature stands in a table of all of them, whose last column is empty."""
        names = [*dict.fromkeys(name for known in self.datasets for name in known.metafeatures), ""]
        table = [
            [known.metafeatures.get(name, np.nan) for name in names] for known in self.datasets
        ]
        return {name: column for column, name in enumerate(names)}, np.array(table)

    def joined(self, own: Iterable[ScoredDataset]) -> KnowledgeBase:
        """`own`, followed by those of these datasets that `own` holds no copy of.

        A copy stays in the study of its original, whatever the lab calls it.
        """
        originals = {content: known for known in self.datasets for content in _contents(known)}
        copies, replaced = [], set()
        for known in own:
            found = {originals[content] for content in _contents(known) if content in originals}
            aliases = sorted(key for original in found for key in original.keys)
            copies.append(replace(known, aliases=(*known.aliases, *aliases)))
            replaced |= found
        others = (known for known in self.datasets if known not in replaced)
        return KnowledgeBase(self.protocol, (*copies, *others))

    @cached_property
    def studies(self) -> Integers:
        """A number a dataset, shared by those that a study name or common samples connect."""
        studies = np.arange(len(self))
        for row, known in enumerate(self.datasets):
            if len(relatives := self._relatives(known)) > 1:
                studies[np.isin(studies, studies[relatives])] = studies[row]
        return studies

    def same_study(self, dataset: DatasetIdentity) -> Mask:
        """The datasets that no recommendation for `dataset` may learn from."""
        return np.isin(self.studies, self.studies[self._relatives(dataset)])

    def _relatives(self, dataset: DatasetIdentity) -> list[int]:
        holders, hashes = self._holders, dataset.sample_hashes.tolist()
        shared = Counter(row for digest in hashes for row in holders.get(digest, ()))
        by_samples = {row for row, count in shared.items() if count >= _HASHES_IN_COMMON}
        return sorted(by_samples.union(*(holders.get(key, ()) for key in dataset.keys)))

    @cached_property
    def _holders(self) -> dict[int | str, list[int]]:
        holders = defaultdict(list)
        for row, known in enumerate(self.datasets):
            for key in (*known.keys, *known.sample_hashes.tolist()):
                holders[key].append(row)
        return holders


def _contents(known: ScoredDataset) -> list[str | bytes]:
    """A copy has the same fingerprint or, if its rows were reordered, the same hashes."""
    return list(filter(None, [known.fingerprint, known.sample_hashes.tobytes()]))
