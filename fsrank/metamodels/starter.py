"""The knowledge that ships with fsrank. `benchmarks/starter.py` makes it; see data/SOURCES.md."""

from functools import cache
from pathlib import Path

from fsrank.metamodels.knowledge import KnowledgeBase
from fsrank.metamodels.version import ModelVersion
from fsrank.model_selection.protocols import Protocol


def starter_path(protocol: Protocol) -> Path:
    return Path(__file__).parent / "data" / f"{protocol.name}.npz"


@cache
def starter(protocol: Protocol) -> ModelVersion:
    """The public datasets under this protocol; none, for a protocol that ships without them."""
    path = starter_path(protocol)
    if not path.is_file():
        return ModelVersion(KnowledgeBase(protocol, ()))
    return ModelVersion.from_bytes(path.read_bytes())
