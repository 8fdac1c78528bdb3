"""The scored datasets of a repository, as the metamodels take them."""

import json
from collections.abc import Iterator
from dataclasses import asdict

import numpy as np

from fsrank.metamodels.knowledge import ScoredDataset
from fsrank.model_selection.protocols import Protocol
from fsrank.repository.store.session import Session


def protocol_keys(protocol: Protocol) -> dict[str, str]:
    """What stored scores must match. Scores under other settings count as missing."""
    settings = {key: value for key, value in asdict(protocol).items() if key != "repeats"}
    return {"protocol": protocol.name, "settings": json.dumps(settings, sort_keys=True)}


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
