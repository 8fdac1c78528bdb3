"""An outdated dataset whose file is gone, read as nearly as can be in today's way."""

import json
from dataclasses import replace

import numpy as np
import polars as pl

from fsrank.data.dataset import Dataset
from fsrank.data.options import CLASSES, InputOptions
from fsrank.io.arrays import as_dataset
from fsrank.repository.store.forms import as_fields
from fsrank.repository.store.repository import Repository


def as_read_today(repository: Repository, data: Dataset) -> Dataset:
    """Format 1 kept the kind that it had detected, and took clinical columns for features."""
    rows = repository.read("dataset_named", name=data.name)
    if not rows or rows[0]["roles"] is not None:
        return data
    options = InputOptions(**as_fields(json.loads(rows[0]["options"])))
    fresh = as_dataset(
        pl.DataFrame(data.X, schema=data.features, orient="row"), data.y, outcome=CLASSES
    )
    kept = np.isin(data.features, fresh.features)
    notes = [note for note in rows[0]["notes"] if not note.startswith("These look clinical")]
    return replace(
        data,
        X=data.X[:, kept],
        var=data.var.filter(kept),
        options=replace(options, classes=()),
        notes=(*notes, *(() if kept.all() else fresh.notes)),
    )
