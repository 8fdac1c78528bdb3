"""The demo's datasets, and what the flows made of them."""

from pathlib import Path
from typing import Any

import polars as pl

from fsrank._runtime import durable
from fsrank.data.dataset import Dataset
from fsrank.data.options import InputOptions
from fsrank.errors import InputError
from fsrank.io.sidecar import write_sidecar
from fsrank.repository.store.queries import query
from fsrank.repository.store.repository import Repository
from fsrank.synthetic import PLANTED, cohorts, planted

# Over 60 samples each, since smaller datasets are cross-validated more often, which takes longer.
_DATASETS: dict[str, dict[str, Any]] = {
    "three_subtypes": {"n_samples": 66, "n_classes": 3, "n_planted": 9, "shift": 2.5},
    "rna_counts": {"n_samples": 66, "n_features": 400, "n_planted": 8, "kind": "counts"},
    "pure_noise": {"n_samples": 66, "n_planted": 0},
}
_QUESTION = "tumour_type"
_COHORTS = ("site_north", "site_south", "site_west")


def fill_inbox(repository: Repository) -> int:
    """Write the datasets that are not there yet, and return how many there are."""
    mark = repository.home / ".demo"
    if not mark.exists() and repository.home.exists() and any(repository.home.iterdir()):
        raise InputError(
            f"{repository.home} holds other files, and the demo needs a folder of its own. "
            "Name a new one."
        )
    with repository.explaining_faults():
        repository.inbox.mkdir(parents=True, exist_ok=True)
        mark.touch()
    for seed, (name, design) in enumerate(_DATASETS.items()):
        _write(
            planted(**{"n_features": 300, **design}, seed=seed), repository.inbox / f"{name}.csv"
        )
    sites = cohorts((66, 62, 62), n_features=300, n_planted=8, shift=1.6)
    for name, data in zip(_COHORTS, sites, strict=True):
        _write(data, repository.inbox / f"{name}.csv", _QUESTION)
    return len(_DATASETS) + len(_COHORTS)


def _write(data: Dataset, file: Path, question: str | None = None) -> None:
    if file.exists():
        return
    if question:
        write_sidecar(file, InputOptions(question=question))
    values = pl.DataFrame(data.X, schema=data.features, orient="row", nan_to_null=True)
    with durable.replacing(file) as partial:
        data.obs.hstack(values).write_csv(partial)


def dataset_summary(repository: Repository) -> pl.DataFrame:
    """A row a dataset: its best pair, given signal, and how many key features were planted."""
    best = query(repository, "best_pairs").select(
        "dataset",
        best_pair=pl.when(verdict="signal").then(pl.format("{} + {}", "selector", "classifier")),
    )
    accuracy = query(repository, "optimism").select("dataset", "signal", "nested")
    feature = pl.col("feature").unique()
    genes = (
        query(repository, "FROM key_features")
        .group_by("dataset")
        .agg(key_genes=feature.len(), planted=feature.str.starts_with(PLANTED).sum())
    )
    joined = best.join(accuracy, "dataset", "left").join(genes, "dataset", "left")
    return joined.with_columns(pl.col("key_genes", "planted").fill_null(0)).sort("dataset")
