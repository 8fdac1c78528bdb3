"""A model version: a knowledge base with the metamodels fitted on it, as arrays and JSON."""

import io
from dataclasses import dataclass, field

import numpy as np

from fsrank._runtime.archives import DAMAGED, read_archive, write_archive
from fsrank._runtime.arrays import Floats, Mask
from fsrank.errors import RepositoryError
from fsrank.metamodels.base import Weights
from fsrank.metamodels.knowledge import KnowledgeBase, ScoredDataset
from fsrank.model_selection.protocols import protocol_named

# Raise this whenever a metamodel's arrays change their meaning.
FORMAT = 1


@dataclass(frozen=True, eq=False)
class ModelVersion:
    knowledge: KnowledgeBase
    weights: dict[str, Weights] = field(default_factory=dict)
    """By metamodel. The quick ones are absent: the knowledge gives them again in milliseconds."""
    held_out: dict[str, Floats] = field(default_factory=dict)
    """By metamodel: its predictions for the first datasets, each made without that one's study."""

    def stored_prediction(self, metamodel: str, fingerprint: str, others: Mask) -> Floats | None:
        """For a known dataset, if the `others` are exactly the datasets of other studies."""
        studies = self.knowledge.studies
        for row, prediction in enumerate(self.held_out.get(metamodel, ())):
            same = self.knowledge.datasets[row].fingerprint == fingerprint
            if same and np.array_equal(others, studies != studies[row]):
                return prediction
        return None

    def to_bytes(self) -> bytes:
        datasets = self.knowledge.datasets
        names = list(dict.fromkeys(name for known in datasets for name in known.metafeatures))
        header = {
            "format": FORMAT,
            "protocol": self.knowledge.protocol.name,
            "pairs": self.knowledge.protocol.pairs,
            "metafeatures": names,
            "datasets": [
                {
                    "name": known.name,
                    "study": known.study,
                    "fingerprint": known.fingerprint,
                    "aliases": known.aliases,
                    "starter": known.starter,
                }
                for known in datasets
            ],
        }
        arrays: dict = {
            "metafeatures": self.knowledge.metafeatures(names),
            "scores": self.knowledge.scores,
            "marks": np.concatenate([known.sample_hashes for known in datasets]),
            "mark_counts": np.array([len(known.sample_hashes) for known in datasets]),
        }
        for metamodel, weights in self.weights.items():
            arrays |= {f"{metamodel}/{name}": array for name, array in weights.items()}
        arrays |= {f"held_out/{name}": array for name, array in self.held_out.items()}
        archive = io.BytesIO()
        write_archive(archive, header, arrays, compress=True)
        return archive.getvalue()

    @classmethod
    def from_bytes(cls, content: bytes) -> ModelVersion:
        try:
            header, arrays = read_archive(io.BytesIO(content))
        except DAMAGED as fault:
            raise RepositoryError(
                "The metamodels' file is damaged. The next `fsrank sync` that brings a dataset "
                "writes a new one."
            ) from fault
        protocol = protocol_named(header["protocol"])
        if header["format"] > FORMAT or header["pairs"] != [list(pair) for pair in protocol.pairs]:
            raise RepositoryError(
                "These metamodels were trained by a newer release of fsrank. Upgrade fsrank."
            )
        hashes = np.split(arrays["marks"], arrays["mark_counts"].cumsum()[:-1])
        datasets = tuple(
            ScoredDataset(
                name=entry["name"],
                study=entry["study"],
                fingerprint=entry["fingerprint"],
                aliases=tuple(entry["aliases"]),
                starter=entry["starter"],
                sample_hashes=hashes[row],
                metafeatures=dict(
                    zip(header["metafeatures"], arrays["metafeatures"][row].tolist(), strict=True)
                ),
                scores=arrays["scores"][row],
            )
            for row, entry in enumerate(header["datasets"])
        )
        weights: dict[str, Weights] = {}
        for key, array in arrays.items():
            metamodel, _, name = key.partition("/")
            if name:
                weights.setdefault(metamodel, {})[name] = array
        held_out = weights.pop("held_out", {})
        return cls(KnowledgeBase(protocol, datasets), weights, held_out)
