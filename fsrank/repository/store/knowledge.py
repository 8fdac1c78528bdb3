"""The scored datasets of a repository, as the metamodels take them."""

from collections.abc import Iterator

import numpy as np

from fsrank.metamodels.knowledge import ScoredDataset
from fsrank.model_selection.protocols import Protocol
from fsrank.repository.store.forms import protocol_keys
from fsrank.repository.store.session import Session


def read_known(session: Session, protocol: Protocol) -> Iterator[tuple[ScoredDataset, str]]:
    """Each dataset in order of name, with the file that holds its curves."""
    alphabetical = sorted(protocol.pairs)
    order = [alphabetical.index(pair) for pair in protocol.pairs]
    for row in session.run("known_datasets", **protocol_keys(protocol)):
        known = ScoredDataset(
            name=row["name"],
            study=row["study"],
            fingerprint=row["fingerprint"],
            sample_hashes=np.array(row["marks"], np.uint32),
            metafeatures=dict(zip(row["names"], row["values"], strict=True)),
            scores=np.array(row["scores"])[order],
        )
        yield known, row["curves"]
