"""From a file to a `Dataset`."""

import gzip
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl

from fsrank.dataset import Dataset
from fsrank.options import InputOptions
from fsrank.readers.arrays import as_texts
from fsrank.readers.folder import dataset_name


def read_file(
    path: Path,
    options: InputOptions,
    *,
    need_labels: bool = True,
    known_features: Sequence[str] | None = None,
) -> Dataset:
    name = dataset_name(path)
    if path.name.endswith((".txt", ".txt.gz")):
        with gzip.open(path, "rt") if path.suffix == ".gz" else path.open() as text:
            samples = text.readline().replace('"', "").split()
            y = as_texts(text.readline().split(), "labels", len(samples))
            X = np.ascontiguousarray(np.loadtxt(text, ndmin=2).T)
        features = [f"feature_{row + 1}" for row in range(X.shape[1])]
        return Dataset(X, y, samples, features, name, options=options)
    if path.suffix == ".parquet":
        frame = pl.read_parquet(path)
    else:
        frame = pl.read_csv(path, separator="\t" if ".tsv" in path.suffixes else ",")
    named = [options.label or "label", options.subject or "subject", options.batch or "batch"]
    labels, subjects, batches = (
        as_texts(frame[column], column, len(frame)) if column in frame else None for column in named
    )
    values = frame.drop(named, strict=False).select(pl.selectors.numeric())
    samples = [str(row + 1) for row in range(len(frame))]
    X = values.to_numpy(order="c").astype(np.float64)
    return Dataset(X, labels, samples, values.columns, name, subjects, batches, options)
